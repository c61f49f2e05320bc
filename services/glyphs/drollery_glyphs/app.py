"""Wires the glyphs service."""

from drollery_core.messaging.consumer import Subscription
from drollery_core.runtime.concurrency import WORKER_COUNT
from drollery_core.runtime.lifecycle import PeriodicTask, ServiceContext, ServiceDefinition
from drollery_core.storage.migrations import run_migrations
from drollery_core.stubs.events_pb2 import GlyphsCut, PageQueued, PageRemoved, PicturesChanged
from drollery_glyphs.handlers import SegmentationHandler
from drollery_glyphs.index_sync import GlyphReplica
from drollery_glyphs.process_pool import SegmentationPool
from drollery_glyphs.repository import GlyphRepository
from drollery_glyphs.servicers.glyphs import GlyphServicer

RESEGMENT_INTERVAL_SECONDS = 60


async def start(context: ServiceContext) -> ServiceDefinition:
    pool = SegmentationPool(context.settings.blobs_url)
    context.exit_stack.callback(pool.close)
    handler, replica = SegmentationHandler(context, pool), GlyphReplica(context)
    repository = GlyphRepository(context)
    await repository.create_indexes()
    await run_migrations(context.database, [repository.create_erasure_migration()])
    await replica.load()
    return replica.create_service(
        GlyphsCut,
        [GlyphServicer(context, replica)],
        [
            Subscription("cut", PageQueued, handler.handle_page_changed, WORKER_COUNT + 1),
            Subscription("recut", PicturesChanged, handler.handle_page_changed, WORKER_COUNT + 1),
            Subscription("remove", PageRemoved, handler.handle_page_changed),
            Subscription("report", GlyphsCut, replica.handle_glyphs_cut),
        ],
        [PeriodicTask(handler.resegment_outdated_pages, RESEGMENT_INTERVAL_SECONDS)],
    )
