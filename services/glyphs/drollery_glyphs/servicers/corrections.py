"""The RPCs that list and correct a page's glyphs."""

import asyncio

from drollery_core.auth.permissions import require_curator
from drollery_core.domain.page_bounds import clip_box
from drollery_core.errors import ConflictError
from drollery_core.stubs import glyphs_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.library_pb2 import GetPageRequest
from drollery_glyphs.domain.manual_edits import apply_edits
from drollery_glyphs.domain.serialization import (
    box_from_proto,
    box_to_proto,
    unpack_boxes,
    unpack_descriptors,
)
from drollery_glyphs.page_image import PageImage, update_descriptors
from drollery_glyphs.servicers.base import GlyphServicerBase

_VERSION_CONFLICT = "The page's glyphs have changed since that `version`. List them again."


class GlyphCorrectionMixin(GlyphServicerBase):
    async def ListGlyphs(self, request: pb.ListGlyphsRequest, _caller: Caller) -> pb.PageGlyphs:
        page = await self._library.GetPage(GetPageRequest(page=request.page))
        return await self._list_glyphs(page.id)

    async def CorrectGlyphs(
        self, request: pb.CorrectGlyphsRequest, caller: Caller
    ) -> pb.PageGlyphs:
        page = await self._library.GetPage(GetPageRequest(page=request.page))
        require_curator(caller, page.museum)
        record = await self._repository.find_page(page.id)
        if not (record and record.terms.writing):
            raise ConflictError("This page has not been cut. Set its document's `writing`.")
        if record.version != request.version:
            raise ConflictError(_VERSION_CONFLICT)
        added = [box_from_proto(clip_box(box, page)) for box in request.add]

        existing = unpack_descriptors(record)
        apply_edits(record, request.remove, added, caller.account)
        await asyncio.to_thread(
            update_descriptors, record, existing, lambda: PageImage(self._blobs, record.terms)
        )
        record.version += 1
        if not await self._repository.save_page(
            record, lambda current: current.version == request.version
        ):
            raise ConflictError(_VERSION_CONFLICT)
        return await self._list_glyphs(page.id)

    async def _list_glyphs(self, page: str) -> pb.PageGlyphs:
        record = await self._replica.load_synced_page(page)
        first = self._replica.state.locations.get_page(page).first_number
        drawn = {box_from_proto(glyph.box) for glyph in record.drawn}
        glyphs = [
            pb.Glyph(box=box_to_proto(box), number=number, corrected=box in drawn)
            for number, box in enumerate(unpack_boxes(record), first)
        ]
        return pb.PageGlyphs(glyphs=glyphs, writing=record.terms.writing, version=record.version)
