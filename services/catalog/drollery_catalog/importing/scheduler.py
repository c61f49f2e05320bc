"""Starts, advances and resumes import jobs.

A job has at most one current item, and one ItemQueued event for it. So a running job occupies one
worker, and a job that waits for a retry occupies none.
"""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from drollery_catalog.domain.import_items import create_first_item, get_display_url
from drollery_catalog.repository.imports import ImportJobRepository
from drollery_catalog.repository.sources import SourceRepository
from drollery_core.auth.context import use_caller
from drollery_core.domain.ids import create_id
from drollery_core.messaging.outbox import Outbox
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs import imports_pb2 as pb
from drollery_core.stubs.api_pb2 import ROLE_SERVICE, Caller
from drollery_core.stubs.events_pb2 import ItemQueued


@dataclass(frozen=True)
class ImportScheduler:
    """`start_job`, `advance_job` and `start_harvest` must run inside a transaction."""

    jobs: ImportJobRepository
    sources: SourceRepository
    outbox: Outbox

    async def start_job(self, job: pb.ImportJob) -> pb.ImportJob:
        job.id = create_id()
        job.create_time.CopyFrom(create_timestamp())
        await self.jobs.add_items(job, [create_first_item(job.plan)])
        return await self.advance_job(job)

    async def advance_job(self, job: pb.ImportJob) -> pb.ImportJob:
        """Queue the next item of `job`, or finish the job if there is none."""
        job.ClearField("resume_time")
        job.state, job.item = pb.IMPORT_STATE_RUNNING, await self.jobs.find_next_item_id(job)
        if job.item:
            await self.outbox.emit(ItemQueued(item=job.item))
        else:
            has_failed = await self.jobs.find_failed_item(job)
            job.state = pb.IMPORT_STATE_FAILED if has_failed else pb.IMPORT_STATE_DONE
            # The next harvest is incremental unless it could recover a failure of this one.
            # A permanent failure, such as a dead link, must not force full harvests forever.
            is_full_harvest = job.source and job.began and not job.limited
            if is_full_harvest and not await self.jobs.has_recoverable_failure(job):
                await self.sources.set_harvest_start(job.source, job.began)
        await self.jobs.save_job(job)
        return job

    async def start_harvest(self, source: pb.CatalogueSource) -> pb.ImportJob:
        """Return the running job of `source`, or else start one. Schedule the next harvest."""
        job = await self.jobs.find_running_job(source.job)
        if not job:
            name = get_display_url(source.plan)
            job = pb.ImportJob(name=name, plan=source.plan, museum=source.museum, source=source.id)
            await self.start_job(job)
        source.job = job.id
        source.ClearField("next_time")
        if source.every_hours:
            source.next_time.CopyFrom(create_timestamp(timedelta(hours=source.every_hours)))
        await self.sources.save_source(source)
        return job

    async def resume_due_jobs(self) -> None:
        async def resume_if_due(job_id: str) -> None:
            for job in await self.jobs.list_due_jobs(job_id):
                with use_caller(Caller(museum=job.museum, role=ROLE_SERVICE)):
                    await self.advance_job(job)

        for job in await self.jobs.list_due_jobs():
            await self.jobs.run_transaction(partial(resume_if_due, job.id))

    async def harvest_due_sources(self) -> None:
        async def harvest_if_due(source_id: str) -> None:
            for source in await self.sources.list_due_sources(source_id):
                with use_caller(Caller(museum=source.museum, role=ROLE_SERVICE)):
                    await self.start_harvest(source)

        for source in await self.sources.list_due_sources():
            await self.jobs.run_transaction(partial(harvest_if_due, source.id))
