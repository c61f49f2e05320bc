"""Creates the library service's servicers, subscriptions and periodic tasks."""

from drollery_core.messaging.consumer import Subscription
from drollery_core.runtime.concurrency import WORKER_COUNT
from drollery_core.runtime.lifecycle import PeriodicTask, ServiceContext, ServiceDefinition
from drollery_core.storage.migrations import run_migrations
from drollery_core.stubs.events_pb2 import CorrectionsLearnt, DocumentErased, PageAdded, WorkParked
from drollery_library.decoding.process_pool import DecoderPool
from drollery_library.handlers import LibraryHandlers
from drollery_library.migrations import create_erasure_migration, create_reversal_migration
from drollery_library.repository import LibraryRepository
from drollery_library.servicers.corrections import CorrectionServicer
from drollery_library.servicers.hierarchy import HierarchyServicer
from drollery_library.servicers.library import LibraryServicer
from drollery_library.servicers.maintenance import MaintenanceServicer
from drollery_library.servicers.provenance import ProvenanceServicer
from drollery_library.servicers.query_images import QueryImageServicer


async def start(context: ServiceContext) -> ServiceDefinition:
    # Separate pools, so that a request never waits behind the pages of an import.
    interactive, background = DecoderPool(WORKER_COUNT), DecoderPool(WORKER_COUNT, niceness=10)
    for decoders in (interactive, background):
        context.exit_stack.push_async_callback(decoders.close)
    repository = LibraryRepository(context)
    await repository.create_indexes()
    await run_migrations(context.database, [create_reversal_migration(repository)])
    await run_migrations(context.database, [create_erasure_migration(repository)])
    library = LibraryServicer(repository, context.blob_store, interactive)
    handlers = LibraryHandlers(repository, context.blob_store, background)
    return ServiceDefinition(
        [
            library,
            CorrectionServicer(repository),
            HierarchyServicer(repository),
            MaintenanceServicer(repository),
            ProvenanceServicer(repository, library),
            QueryImageServicer(repository, interactive),
        ],
        [
            Subscription("read", PageAdded, handlers.handle_page_added, WORKER_COUNT),
            Subscription("fail", WorkParked, handlers.handle_dead_letter),
            Subscription("redo", CorrectionsLearnt, handlers.handle_classifier_updated),
            Subscription("erase", DocumentErased, handlers.handle_document_erased),
            Subscription("erase-parked", DocumentErased, handlers.erase_dead_letters),
        ],
        [PeriodicTask(handlers.erase_overdue_documents, interval_seconds=3600)],
    )
