"""Handlers of the ItemQueued and DocumentErased events."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

from drollery_catalog.domain import claims
from drollery_catalog.importing.item_processor import ImportItemProcessor
from drollery_catalog.importing.scheduler import ImportScheduler
from drollery_catalog.publishing.webhooks.delivery import redact_document
from drollery_catalog.repository.files import CatalogueFileRepository
from drollery_catalog.repository.imports import ImportJobRepository
from drollery_catalog.repository.records import RecordRepository
from drollery_catalog.repository.webhooks import WebhookRepository
from drollery_core.auth.context import get_current_caller
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.rpc.clients import ServiceClients
from drollery_core.stubs import imports_pb2 as pb
from drollery_core.stubs.events_pb2 import DocumentErased, ItemQueued
from drollery_core.stubs.upkeep_pb2 import GetInventoryRequest
from drollery_core.stubs.upkeep_pb2_grpc import UpkeepServiceStub


@dataclass(frozen=True)
class ImportItemHandler:
    jobs: ImportJobRepository
    scheduler: ImportScheduler
    processor: ImportItemProcessor

    async def handle_item_queued(self, event: ItemQueued) -> None:
        """Process the item, then queue the job's next item or schedule a retry."""
        item = await self.jobs.find_item(event.item)
        job = item and await self.jobs.find_job_with_current_item(item)
        if not (item and job):
            return
        retry_seconds = 0 if item.erased else await self.processor.attempt_item(item, job)

        async def save_result() -> None:
            # The job may have been cancelled, or advanced by a replica that got the same event.
            if not await self.jobs.find_job_with_current_item(item):
                return
            is_saved = await self.jobs.save_item_unless_erased(item)
            if is_saved and item.state == pb.ITEM_STATE_WAITING:
                job.item = ""
                job.resume_time.CopyFrom(create_timestamp(timedelta(seconds=retry_seconds)))
                await self.jobs.save_job(job)
            else:
                await self.scheduler.advance_job(job)

        await self.jobs.run_transaction(save_result)


@dataclass(frozen=True)
class ErasureHandler:
    jobs: ImportJobRepository
    records: RecordRepository
    files: CatalogueFileRepository
    webhooks: WebhookRepository
    clients: ServiceClients

    async def erase_imports(self, event: DocumentErased) -> None:
        """The source record is replaced last, because a retry needs it to find the other rows."""
        document_id, museum_id = event.document, get_current_caller().museum
        maintenance = UpkeepServiceStub(self.clients.get_channel("library"))
        inventory = await maintenance.GetInventory(GetInventoryRequest(document=document_id))
        await self.records.delete_images([p.id for p in (*inventory.pages, *inventory.removed)])

        stored = await self.records.find_record(document_id) or pb.SourceRecord()
        source = claims.ImportSource(pb.ImportPlan(), "", museum_id)
        stored_claims = await asyncio.to_thread(claims.list_claims, stored, source)
        selection = await self.jobs.select_document_items(document_id, stored_claims, museum_id)
        jobs = await self.jobs.list_jobs_with_items(selection)
        await self.files.delete_document_files(document_id, [j.plan.file for j in jobs], museum_id)
        await self.jobs.run_transaction(lambda: self.jobs.erase_items(document_id, selection, jobs))
        if stored_claims:
            hashes = [claims.hash_claim(claim.source, claim.identifier) for claim in stored_claims]
            tombstone = pb.SourceRecord(id=document_id, museum=museum_id, erased_claims=hashes)
            await self.records.save_record(tombstone)

    async def erase_deliveries(self, event: DocumentErased) -> None:
        for delivery in await self.webhooks.list_undelivered(get_current_caller().museum):
            if body := redact_document(delivery.body, event.document):
                await self.webhooks.replace_body(delivery, body)
