"""The glyph search RPC."""

import asyncio
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from drollery_core.domain.page_bounds import clip_box
from drollery_core.errors import InvalidError, NotFoundError
from drollery_core.index_replica.page_token import parse_page_token
from drollery_core.numerics.types import FloatArray
from drollery_core.rpc.search_results import DEFAULT_LIMIT
from drollery_core.stubs import glyphs_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.library_pb2 import BatchGetPagesRequest, BatchGetPagesResponse
from drollery_core.stubs.records_pb2 import WRITING_HORIZONTAL_LR, WRITING_VERTICAL_RL
from drollery_glyphs import presenters
from drollery_glyphs.algorithms import relevance_feedback, sequence_search
from drollery_glyphs.algorithms.segmentation import Box
from drollery_glyphs.domain.box_matching import find_matching_glyph, is_covered
from drollery_glyphs.domain.glyph_locations import NULL_ROW
from drollery_glyphs.domain.serialization import DESCRIPTORS, box_from_proto, unpack_boxes
from drollery_glyphs.page_image import PageImage
from drollery_glyphs.servicers.base import GlyphServicerBase

MATCH_RADII = {
    (pb.GLYPH_DESCRIPTOR_LEARNED, WRITING_VERTICAL_RL): 0.35,
    (pb.GLYPH_DESCRIPTOR_LEARNED, WRITING_HORIZONTAL_LR): 0.35,
    (pb.GLYPH_DESCRIPTOR_CHEN, WRITING_VERTICAL_RL): 0.1,
    (pb.GLYPH_DESCRIPTOR_CHEN, WRITING_HORIZONTAL_LR): 0.1,
}
"""The cosine distance within which two glyphs are usually the same."""


class GlyphSearchMixin(GlyphServicerBase):
    async def SearchGlyphs(
        self, request: pb.SearchGlyphsRequest, caller: Caller
    ) -> pb.SearchGlyphsResponse:
        seen_hits = parse_page_token(request.page_token)
        kind = request.descriptor or pb.GLYPH_DESCRIPTOR_LEARNED
        has_tolerance = request.HasField("tolerance")
        tolerance = request.tolerance if has_tolerance else sequence_search.DEFAULT_TOLERANCE
        limit = request.limit or DEFAULT_LIMIT
        query, writing = await self._build_query(request, kind)

        state = self._replica.state
        locations = state.locations
        allowed = state.build_page_mask(caller, request.documents, writing)
        irrelevant = {_build_hit_key(hit.glyphs[0]) for hit in request.irrelevant}
        count = limit + len(seen_hits) + len(irrelevant)
        sequences = sequence_search.find_matches(
            locations, state.indexes[kind], query, allowed, count, tolerance
        )
        resolved = (presenters.resolve_match(locations, query, sequence) for sequence in sequences)
        keyed = ((match, presenters.build_location_key(match.glyphs[0])) for match in resolved)
        unseen = (match for match, key in keyed if key not in irrelevant and key not in seen_hits)
        matches, has_more = list(islice(unseen, limit)), any(unseen)

        batch = await self._fetch_visible_pages(
            glyph.page for match in matches for glyph in match.glyphs
        )
        response = pb.SearchGlyphsResponse(
            hits=presenters.build_visible_hits(matches, batch), tolerance=tolerance
        )
        if has_more:
            response.next_page_token = seen_hits.build_next_token(
                _build_hit_key(hit.glyphs[0]) for hit in response.hits
            )
        return response

    async def _build_query(
        self, request: pb.SearchGlyphsRequest, kind: pb.GlyphDescriptor.ValueType
    ) -> tuple[sequence_search.PhraseQuery, int]:
        marked = (glyph for hit in (*request.relevant, *request.irrelevant) for glyph in hit.glyphs)
        page_ids = [request.page, *(glyph.page for glyph in marked)]
        pages = {page.id: page for page in (await self._fetch_visible_pages(page_ids)).pages}
        if unseen := [page for page in page_ids if page not in pages]:
            raise NotFoundError(f"There is no page {unseen[0]!r}.")
        record = await self._replica.load_synced_page(request.page)
        if not record.terms.writing:
            raise InvalidError(
                "This page has no glyphs. Set its document's `writing`, and wait until it is cut."
            )
        glyphs = unpack_boxes(record)
        boxes = [
            find_matching_glyph(box_from_proto(clip_box(box, pages[request.page])), glyphs)
            for box in request.boxes
        ]
        descriptors = await self._describe(record, boxes, kind)

        locations, index = self._replica.state.locations, self._replica.state.indexes[kind]
        relevant_rows = relevance_feedback.find_hit_rows(locations, request.relevant, len(boxes))
        irrelevant = relevance_feedback.find_hit_rows(locations, request.irrelevant, len(boxes))
        rows = locations.get_page(request.page).rows
        return sequence_search.PhraseQuery(
            relevance_feedback.refine_query(
                descriptors, index.get_descriptors(relevant_rows), index.get_descriptors(irrelevant)
            ),
            np.array(boxes),
            MATCH_RADII[kind, record.terms.writing],
            query_rows=[
                row for row in rows if any(is_covered(box, locations.get_box(row)) for box in boxes)
            ],
            relevant_rows=[row for row in relevant_rows[:, 0].tolist() if row != NULL_ROW],
        ), record.terms.writing

    async def _describe(
        self, record: pb.CutPage, boxes: Sequence[Box], kind: pb.GlyphDescriptor.ValueType
    ) -> FloatArray:
        """Read the descriptors from the index, or extract them if a box is not an indexed glyph."""
        state = self._replica.state
        rows = {
            state.locations.get_box(row): row for row in state.locations.get_page(record.id).rows
        }
        if all(box in rows for box in boxes):
            descriptors = state.indexes[kind].get_descriptors(np.array([rows[b] for b in boxes]))
        else:
            descriptors = await asyncio.to_thread(
                lambda: PageImage(self._blobs, record.terms).describe([DESCRIPTORS[kind]], boxes)[0]
            )
        for box, descriptor in zip(boxes, descriptors, strict=True):
            if not descriptor.any():
                raise InvalidError(f"There is no writing in the box at {box.x}, {box.y}.")
        return descriptors

    async def _fetch_visible_pages(self, pages: Iterable[str]) -> BatchGetPagesResponse:
        return await self._library.BatchGetPages(BatchGetPagesRequest(pages=set(pages)))


def _build_hit_key(first: pb.GlyphPlace) -> str:
    return presenters.build_location_key(
        presenters.GlyphLocation(first.page, box_from_proto(first.box))
    )
