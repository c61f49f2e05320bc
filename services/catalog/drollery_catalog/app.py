"""Wires the catalog service."""

from drollery_catalog.handlers import ErasureHandler, ImportItemHandler
from drollery_catalog.http_client.client import ExternalHttpClient
from drollery_catalog.importing.catalogue_loader import CatalogueLoader
from drollery_catalog.importing.item_processor import ImportItemProcessor
from drollery_catalog.importing.record_importer import RecordImporter
from drollery_catalog.importing.record_matcher import RecordMatcher
from drollery_catalog.importing.scheduler import ImportScheduler
from drollery_catalog.library_reader import LibraryReader
from drollery_catalog.publishing.webhooks.dispatcher import POLL_INTERVAL, WebhookDispatcher
from drollery_catalog.repository.files import CatalogueFileRepository
from drollery_catalog.repository.imports import ImportJobRepository
from drollery_catalog.repository.migrations import create_succession_migration
from drollery_catalog.repository.records import RecordRepository
from drollery_catalog.repository.sources import SourceRepository
from drollery_catalog.repository.webhooks import WebhookRepository
from drollery_catalog.servicers.annotations import AnnotationServicer
from drollery_catalog.servicers.exports import ExportServicer
from drollery_catalog.servicers.feed import FeedServicer
from drollery_catalog.servicers.imports import ImportServicer
from drollery_catalog.servicers.presentation import PresentationServicer
from drollery_catalog.servicers.webhooks import WebhookServicer
from drollery_core.messaging.consumer import Subscription
from drollery_core.runtime.lifecycle import PeriodicTask, ServiceContext, ServiceDefinition
from drollery_core.storage.migrations import run_migrations
from drollery_core.stubs.events_pb2 import DocumentErased, ItemQueued

MAX_CONCURRENT_IMPORTS = 64


async def start(context: ServiceContext) -> ServiceDefinition:
    database, clients = context.database, context.clients
    jobs, sources = ImportJobRepository(database), SourceRepository(database)
    records, webhooks = RecordRepository(database), WebhookRepository(database)
    files = CatalogueFileRepository(database, context.blob_store)
    for repository in (jobs, sources, records, webhooks):
        await repository.create_indexes()
    await run_migrations(database, [create_succession_migration(database)])

    http_client = await context.exit_stack.enter_async_context(ExternalHttpClient())
    reader = LibraryReader(clients)
    scheduler = ImportScheduler(jobs, sources, context.outbox)
    loader, matcher = CatalogueLoader(files, http_client), RecordMatcher(records, reader)
    importer = RecordImporter(records, matcher, reader, http_client)
    item_handler = ImportItemHandler(
        jobs, scheduler, ImportItemProcessor(jobs, loader, matcher, importer)
    )
    erasure_handler = ErasureHandler(jobs, records, files, webhooks, clients)
    feed = FeedServicer(reader)
    dispatcher = WebhookDispatcher(webhooks, feed, http_client)
    context.exit_stack.push_async_callback(dispatcher.stop)
    return ServiceDefinition(
        servicers=[
            ImportServicer(jobs, sources, scheduler, files, records, loader, matcher, reader),
            AnnotationServicer(reader, clients),
            PresentationServicer(reader, clients),
            ExportServicer(reader, context),
            feed,
            WebhookServicer(webhooks, feed, http_client),
        ],
        subscriptions=[
            Subscription(
                "imports",
                ItemQueued,
                item_handler.handle_item_queued,
                concurrency=MAX_CONCURRENT_IMPORTS,
            ),
            Subscription("erase-imports", DocumentErased, erasure_handler.erase_imports),
            Subscription("erase-deliveries", DocumentErased, erasure_handler.erase_deliveries),
        ],
        periodic_tasks=[
            PeriodicTask(scheduler.resume_due_jobs, 1),
            PeriodicTask(scheduler.harvest_due_sources, 1),
            PeriodicTask(files.delete_expired_files, 3600),
            PeriodicTask(dispatcher.dispatch_due_webhooks, POLL_INTERVAL.total_seconds()),
        ],
    )
