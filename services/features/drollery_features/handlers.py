"""Event handlers that keep each page's `Description` (its pictures' descriptors) up to date."""

import asyncio
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

from drollery_core.auth.context import use_caller
from drollery_core.imaging.pyramid_reader import read_pixels
from drollery_core.numerics.vector_encoding import encode_vector
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs.api_pb2 import ROLE_SERVICE, Caller
from drollery_core.stubs.events_pb2 import (
    DescriptionOutdated,
    PageDescribed,
    PageRemoved,
    PicturesChanged,
)
from drollery_core.stubs.features_pb2 import DescribedPicture, Description, PictureDescriptor
from drollery_core.stubs.library_pb2 import GetPageRequest
from drollery_core.stubs.records_pb2 import Page, Picture
from drollery_features.extractors.base import Extractors
from drollery_features.query_images import CROP_SIZE
from drollery_features.repository import FeatureRepository


@dataclass(frozen=True)
class DescriptionHandler:
    context: ServiceContext
    repository: FeatureRepository
    extractors: Extractors
    pool: Executor

    async def queue_outdated_pages(self) -> None:
        """Emit `DescriptionOutdated` for each page that lacks a current model's descriptor."""
        models = [extractor.model for extractor in self.extractors.values()]
        for batch in await self.repository.find_outdated_pages(models):
            events = [DescriptionOutdated(page=page_id) for page_id in batch["pages"]]
            with use_caller(Caller(museum=batch["museum"], role=ROLE_SERVICE)):
                await self.context.database.run_transaction(
                    partial(self.context.outbox.emit, *events)
                )

    async def handle_page_changed(
        self, event: PicturesChanged | PageRemoved | DescriptionOutdated
    ) -> None:
        page = await self.context.clients.library.GetPage(GetPageRequest(page=event.page))
        if not page.revision:
            return
        stored = await self.repository.get_description(page.id)
        reusable = {p.id: p for p in stored.pictures} if stored.pyramid == page.pyramid else {}
        submit = partial(asyncio.get_running_loop().run_in_executor, self.pool)
        tasks = [
            submit(partial(self._describe_picture, page, picture, reusable.get(picture.id)))
            for picture in (*page.pictures, *page.objects)
        ]
        save = partial(self._save_description, page, await asyncio.gather(*tasks))
        await self.context.database.run_transaction(save)

    async def _save_description(self, page: Page, pictures: list[DescribedPicture]) -> None:
        stored = await self.repository.get_description(page.id)
        is_unchanged = stored.page_revision == page.revision and list(stored.pictures) == pictures
        if is_unchanged or stored.page_revision > page.revision:
            return
        description = Description(
            id=page.id,
            museum=page.museum,
            document=page.document,
            page_revision=page.revision,
            version=stored.version + 1,
            pictures=pictures,
            pyramid=page.pyramid,
        )
        await self.repository.descriptions.upsert(description)
        await self.context.outbox.emit(
            PageDescribed(page=page.id, version=description.version, page_revision=page.revision)
        )

    def _describe_picture(
        self, page: Page, picture: Picture, stored: DescribedPicture | None
    ) -> DescribedPicture:
        """Extract the descriptors that `stored` lacks for this box and the current models.

        The previous model's descriptor is kept: search uses it until every picture has the new one.
        """
        descriptors = list(stored.descriptors if stored and stored.box == picture.box else ())
        crop = None
        for likeness, extractor in self.extractors.items():
            existing = [descriptor for descriptor in descriptors if descriptor.likeness == likeness]
            if any(descriptor.model == extractor.model for descriptor in existing):
                continue
            if crop is None:
                crop = read_pixels(self.context.blob_store, page, CROP_SIZE, picture.box)
            values = encode_vector(extractor.extract(crop))
            descriptors = [d for d in descriptors if d not in existing[:-1]]
            descriptors.append(
                PictureDescriptor(likeness=likeness, model=extractor.model, values=values)
            )
        return DescribedPicture(
            id=picture.id,
            kind=picture.kind,
            box=picture.box,
            own_details=picture.own_details,
            descriptors=descriptors,
        )
