"""Aligns a query image with candidate pictures, for the `copy` likeness.

A picture's patch descriptor (its `Composition`) is too large for a search index, so this service
stores it. It is extracted after the page becomes searchable, or when a query first needs it.
"""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from drollery_core.errors import InvalidError
from drollery_core.numerics import patch_alignment
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs.events_pb2 import PageDescribed
from drollery_core.stubs.features_pb2 import AlignCopiesRequest, Composition
from drollery_core.stubs.library_pb2 import GetPageRequest
from drollery_core.stubs.records_pb2 import Box, Hit, Match, Page, Picture
from drollery_features.extractors.patches import PatchExtractor
from drollery_features.query_images import create_page_image, resolve_query_image
from drollery_features.repository import FeatureRepository


@dataclass(frozen=True)
class CopyAligner:
    context: ServiceContext
    repository: FeatureRepository
    extractor: PatchExtractor | None
    pool: Executor

    async def handle_page_described(self, event: PageDescribed) -> None:
        if self.extractor:
            page = await self.context.clients.library.GetPage(GetPageRequest(page=event.page))
            await self.repository.delete_outdated_compositions(page)
            pictures = [*page.pictures, *page.objects]
            await self._get_compositions(pictures, self.extractor, self.pool, page)

    async def align(self, request: AlignCopiesRequest) -> list[Hit]:
        """Return a hit for each of `request.pictures` that aligns with `request.query`."""
        if not (extractor := self.extractor):
            raise InvalidError("The features service is running without its networks.")
        image = await resolve_query_image(self.context, request.query)
        compositions = await self._get_compositions(request.pictures, extractor, None)

        def align_pictures() -> list[Hit]:
            views = extractor.extract_views(image.read())
            descriptors = (np.frombuffer(record.values, np.uint8) for record in compositions)
            return [
                _build_hit(picture, alignment, image.box)
                for picture, descriptor in zip(request.pictures, descriptors, strict=True)
                if (alignment := patch_alignment.align_patches(views, descriptor))
            ]

        return await asyncio.to_thread(align_pictures)

    async def _get_compositions(
        self,
        pictures: Sequence[Picture],
        extractor: PatchExtractor,
        pool: Executor | None,
        page: Page | None = None,
    ) -> list[Composition]:
        """Load or extract each picture's descriptor. Pass `page` if all of them are on it."""
        records = await self.repository.find_compositions([p.id for p in pictures], extractor.model)
        stored = {record.id: record for record in records}
        library = self.context.clients.library

        async def get_composition(picture: Picture) -> Composition:
            if picture.id in stored and stored[picture.id].box == picture.box:
                return stored[picture.id]
            source = page or await library.GetPage(GetPageRequest(page=picture.page))
            image = create_page_image(self.context, source, picture.box)
            values = await asyncio.get_running_loop().run_in_executor(
                pool, lambda: extractor.extract(image.read()).tobytes()
            )
            record = Composition(
                id=picture.id,
                page=picture.page,
                box=picture.box,
                model=extractor.model,
                values=values,
                pyramid=image.pyramid,
            )
            await self.repository.compositions.upsert(record)
            return record

        return await asyncio.gather(*map(get_composition, pictures))


def _build_hit(picture: Picture, alignment: patch_alignment.Alignment, query_box: Box) -> Hit:
    match = Match(
        mirrored=alignment.mirrored,
        query_box=_to_pixel_box(alignment.query_box, query_box),
        box=_to_pixel_box(alignment.hit_box, picture.box),
    )
    return Hit(picture=picture, score=alignment.score, confident=alignment.confident, match=match)


def _to_pixel_box(relative_box: tuple[float, float, float, float], parent: Box) -> Box:
    """Convert a box given in fractions of `parent` to the coordinates that `parent` is in."""
    x, y, width, height = relative_box
    left, top = round(x * parent.width), round(y * parent.height)
    right, bottom = round((x + width) * parent.width), round((y + height) * parent.height)
    return Box(x=parent.x + left, y=parent.y + top, width=right - left, height=bottom - top)
