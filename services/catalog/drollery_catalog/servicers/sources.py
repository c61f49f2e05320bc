"""The RPCs of ImportService that manage sources."""

from dataclasses import dataclass

from google.protobuf.empty_pb2 import Empty

from drollery_catalog.domain.import_items import get_display_url
from drollery_catalog.importing.scheduler import ImportScheduler
from drollery_catalog.repository.imports import ImportJobRepository
from drollery_catalog.repository.sources import SourceRepository
from drollery_core.domain.ids import create_id
from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.stubs import imports_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller

MAX_SOURCES = 1000


@dataclass(frozen=True)
class SourceMixin:
    jobs: ImportJobRepository
    sources: SourceRepository
    scheduler: ImportScheduler

    async def CreateSource(
        self, request: pb.CreateSourceRequest, caller: Caller
    ) -> pb.CatalogueSource:
        plan = request.plan
        if plan.file:
            raise InvalidError("A source needs a `url`, not a `file`.")
        if plan.overwrite:
            raise InvalidError(
                "A source cannot have `overwrite`, because it would replace curators' edits at "
                "every harvest. Import its address once with `overwrite` instead."
            )
        get_display_url(plan)  # Validates the plan.

        async def create_source() -> pb.CatalogueSource:
            source = await self.sources.find_by_plan(plan, caller.museum)
            if not source and await self.sources.count_sources(caller.museum) >= MAX_SOURCES:
                raise TooLargeError(f"A museum may have {MAX_SOURCES} sources at most.")
            source = source or pb.CatalogueSource(id=create_id(), museum=caller.museum)
            plan.since, source.every_hours = source.plan.since, request.every_hours
            source.plan.CopyFrom(plan)
            await self.scheduler.start_harvest(source)
            return source

        return await self.jobs.run_transaction(create_source)

    async def ListSources(self, request: Empty, caller: Caller) -> pb.ListSourcesResponse:
        return pb.ListSourcesResponse(sources=await self.sources.list_sources(caller.museum))

    async def HarvestSource(self, request: pb.SourceRequest, caller: Caller) -> pb.ImportJob:
        async def start_harvest() -> pb.ImportJob:
            source = await self.sources.get_source(request.source, museum=caller.museum)
            return await self.scheduler.start_harvest(source)

        return await self.jobs.fill_progress(await self.jobs.run_transaction(start_harvest))

    async def DeleteSource(self, request: pb.SourceRequest, caller: Caller) -> Empty:
        source = await self.sources.get_source(request.source, museum=caller.museum)
        await self.sources.delete_source(source.id)
        return Empty()
