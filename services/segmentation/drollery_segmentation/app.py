"""Wires the segmentation service."""

import asyncio

from drollery_core.messaging.consumer import Subscription
from drollery_core.runtime.concurrency import WORKER_COUNT
from drollery_core.runtime.lifecycle import ServiceContext, ServiceDefinition
from drollery_core.storage.migrations import run_migrations
from drollery_core.stubs.events_pb2 import DocumentCorrected, DocumentErased, PageQueued
from drollery_segmentation.algorithms.engines import ENGINES
from drollery_segmentation.handlers import PageSegmenter
from drollery_segmentation.migrations import create_classifier_migration
from drollery_segmentation.repository import SegmentationRepository
from drollery_segmentation.servicer import SegmentationServicer
from drollery_segmentation.trainer import Trainer


async def start(context: ServiceContext) -> ServiceDefinition:
    engine = await asyncio.to_thread(
        ENGINES["learned" if context.settings.use_models else "classic"]
    )
    repository = SegmentationRepository(context, engine.model)
    await repository.create_indexes()
    await run_migrations(
        context.database, [create_classifier_migration(repository, context.outbox)]
    )
    segmenter = PageSegmenter(context, engine, repository)
    trainer = Trainer(context, engine, repository)
    return ServiceDefinition(
        [SegmentationServicer(repository)],
        [
            Subscription(
                "segment", PageQueued, segmenter.handle_page_queued, concurrency=WORKER_COUNT
            ),
            Subscription(
                "learn", DocumentCorrected, trainer.handle_document_corrected, concurrency=2
            ),
            Subscription("erase", DocumentErased, repository.delete_document),
        ],
    )
