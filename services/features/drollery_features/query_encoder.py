"""Extracts the descriptor of a query that is not a stored picture: text, a box or an upload."""

import asyncio

from cachetools import LRUCache

from drollery_core.errors import InvalidError
from drollery_core.numerics.types import FloatArray
from drollery_core.numerics.vector_encoding import encode_vector
from drollery_core.runtime.concurrency import WORKER_COUNT
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs.features_pb2 import DescribeQueryRequest, PictureDescriptor
from drollery_features.extractors.base import Extractors, FeatureExtractor, TextFeatureExtractor
from drollery_features.extractors.patches import mirror_to_grey
from drollery_features.query_images import QueryImage, resolve_query_image

CACHE_SIZE = 1000
"""Descriptors are cached because every feedback round and every map repeats its query."""


class QueryEncoder:
    def __init__(self, context: ServiceContext, extractors: Extractors) -> None:
        self._context = context
        self._extractors = extractors
        self._cache: LRUCache[object, bytes] = LRUCache(CACHE_SIZE)
        # Separate from the pool that describes pages, so that a query never waits for an import.
        self._semaphore = asyncio.Semaphore(WORKER_COUNT)

    async def encode(self, request: DescribeQueryRequest) -> PictureDescriptor:
        extractor = self._extractors[request.likeness]
        # This authorizes the caller, so it must precede the cache lookup.
        image = None if request.text else await resolve_query_image(self._context, request)
        key = request.SerializeToString(), image and image.pyramid  # A page's scan can be replaced.
        if not (values := self._cache.get(key)):
            async with self._semaphore:
                descriptor = await asyncio.to_thread(_extract_descriptor, extractor, request, image)
            values = self._cache[key] = encode_vector(descriptor)
        return PictureDescriptor(likeness=request.likeness, model=extractor.model, values=values)


def _extract_descriptor(
    extractor: FeatureExtractor, request: DescribeQueryRequest, image: QueryImage | None
) -> FloatArray:
    if image:
        pixels = image.read()
        return extractor.extract(mirror_to_grey(pixels) if request.mirrored_grey else pixels)
    if not isinstance(extractor, TextFeatureExtractor):
        raise InvalidError("Searching by `text` requires the `subject` likeness and its networks.")
    return extractor.embed_text(request.text)
