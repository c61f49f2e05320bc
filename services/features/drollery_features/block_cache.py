"""Caches each page's block features, so that retraining a classifier does not rerun DINOv2."""

import asyncio
import io
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from drollery_core.errors import InvalidError
from drollery_core.imaging.pyramid_reader import read_pixels
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.storage.blob_store import build_document_prefix
from drollery_core.stubs.events_pb2 import PageRemoved
from drollery_core.stubs.features_pb2 import Blocks
from drollery_core.stubs.library_pb2 import GetPageRequest
from drollery_core.stubs.records_pb2 import Page
from drollery_features.extractors.page_blocks import MODEL, extract_block_features
from drollery_features.networks.dinov2 import Dinov2
from drollery_features.repository import FeatureRepository

PAGE_SIZE = 800
"""Pixels on the long side at which a page is read: enough for the network's patch grid."""


@dataclass(frozen=True)
class BlockCache:
    context: ServiceContext
    repository: FeatureRepository
    network: Dinov2 | None
    pool: Executor

    async def get_blocks(self, page_id: str) -> Blocks:
        """Return the page's cache entry, computing it if it is missing or outdated."""
        page = await self.context.clients.library.GetPage(GetPageRequest(page=page_id))
        blob_store, cached = self.context.blob_store, await self.repository.find_blocks(page.id)
        if (
            cached
            and (cached.model, cached.pyramid) == (MODEL, page.pyramid)
            and await blob_store.exists(cached.blob)
        ):
            return cached
        await self._evict(page.id)
        npy = await asyncio.get_running_loop().run_in_executor(self.pool, self._extract_npy, page)
        blob = await blob_store.put(
            build_document_prefix(page.museum, page.document, "blocks"), npy
        )
        record = Blocks(id=page.id, model=MODEL, blob=blob, pyramid=page.pyramid)
        await self.repository.blocks.upsert(record)
        # The page may have been removed, and that event handled, during inference.
        await self.handle_page_removed(PageRemoved(page=page.id))
        return record

    async def handle_page_removed(self, event: PageRemoved) -> None:
        # A replayed event can name a page that has since been restored.
        if (await self.context.clients.library.GetPage(GetPageRequest(page=event.page))).removed:
            await self._evict(event.page)

    async def _evict(self, page_id: str) -> None:
        if cached := await self.repository.find_blocks(page_id):
            await self.context.blob_store.delete(cached.blob)
            await self.repository.delete_blocks(page_id)

    def _extract_npy(self, page: Page) -> bytes:
        if not self.network:
            raise InvalidError("The features service is running without its networks.")
        file = io.BytesIO()
        pixels = read_pixels(self.context.blob_store, page, PAGE_SIZE)
        np.save(file, extract_block_features(self.network, pixels))
        return file.getvalue()
