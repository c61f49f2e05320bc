"""Wires the features service."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from drollery_core.errors import DrolleryError
from drollery_core.messaging.consumer import Subscription
from drollery_core.proto.reflection import get_enum_values
from drollery_core.runtime.concurrency import CPU_COUNT, WORKER_COUNT
from drollery_core.runtime.lifecycle import ServiceContext, ServiceDefinition
from drollery_core.runtime.settings import Settings
from drollery_core.storage.model_download import ModelsUnavailableError, download_weights
from drollery_core.stubs.events_pb2 import (
    DescriptionOutdated,
    PageDescribed,
    PageRemoved,
    PicturesChanged,
)
from drollery_core.stubs.records_pb2 import Likeness
from drollery_features.block_cache import BlockCache
from drollery_features.extractors.base import FeatureExtractor
from drollery_features.extractors.cached_dinov2 import CachedDinov2
from drollery_features.extractors.patches import PatchExtractor
from drollery_features.extractors.registry import create_classical_extractors, create_extractors
from drollery_features.handlers import DescriptionHandler
from drollery_features.near_duplicates import CopyAligner
from drollery_features.networks.dinov2 import Dinov2
from drollery_features.networks.siglip import Siglip
from drollery_features.repository import FeatureRepository
from drollery_features.servicer import FeaturesServicer


async def start(context: ServiceContext) -> ServiceDefinition:
    pool = ThreadPoolExecutor(WORKER_COUNT)
    context.exit_stack.callback(pool.shutdown, wait=False, cancel_futures=True)
    dinov2, by_name = await asyncio.to_thread(_load_extractors, context.settings)
    likenesses = get_enum_values(Likeness.DESCRIPTOR)
    extractors = {Likeness.ValueType(likenesses[name]): by_name[name] for name in by_name}
    repository = FeatureRepository(context.database)
    await repository.create_indexes()
    handler = DescriptionHandler(context, repository, extractors, pool)
    await handler.queue_outdated_pages()
    aligner = CopyAligner(context, repository, PatchExtractor(dinov2) if dinov2 else None, pool)
    block_cache = BlockCache(context, repository, dinov2, pool)
    return ServiceDefinition(
        [FeaturesServicer(context, repository, extractors, aligner, block_cache)],
        [
            Subscription(
                "describe", PicturesChanged, handler.handle_page_changed, WORKER_COUNT + 1
            ),
            Subscription("compose", PageDescribed, aligner.handle_page_described),
            Subscription("forget", PageRemoved, handler.handle_page_changed),
            Subscription("uncache", PageRemoved, block_cache.handle_page_removed),
            Subscription("refresh", DescriptionOutdated, handler.handle_page_changed),
        ],
    )


def _load_extractors(settings: Settings) -> tuple[Dinov2 | None, dict[str, FeatureExtractor]]:
    if not settings.use_models:
        return None, create_classical_extractors()
    try:
        paths = download_weights(settings.models)
    except ModelsUnavailableError as error:
        raise DrolleryError(str(error)) from error
    thread_count = CPU_COUNT // WORKER_COUNT
    dinov2 = CachedDinov2(paths.dinov2, thread_count)
    return dinov2, create_extractors(dinov2, Siglip(paths.siglip, thread_count))
