"""Converts sequence matches to hits, and drops those that the caller may not see."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from drollery_core.imaging.boxes import compute_area
from drollery_core.stubs.glyphs_pb2 import GlyphPlace, PhraseHit, Strip
from drollery_core.stubs.library_pb2 import BatchGetPagesResponse
from drollery_core.stubs.records_pb2 import Document, Page
from drollery_glyphs.algorithms.segmentation import Box
from drollery_glyphs.algorithms.sequence_search import PhraseQuery, SequenceMatch
from drollery_glyphs.domain.geometry import compute_union, is_same_line, split_box, to_flow_box
from drollery_glyphs.domain.glyph_locations import NULL_ROW, GlyphLocations
from drollery_glyphs.domain.serialization import box_to_proto

CONTEXT_GLYPH_COUNT = 3
"""The maximum number of glyphs shown on each side of a hit, within its column or line."""


class GlyphLocation(NamedTuple):
    page: str
    box: Box


def build_location_key(first: GlyphLocation) -> str:
    return f"{first.page} {tuple(first.box)}"


@dataclass(frozen=True)
class Match:
    glyphs: list[GlyphLocation]
    strips: list[GlyphLocation]
    score: float


def resolve_match(locations: GlyphLocations, query: PhraseQuery, sequence: SequenceMatch) -> Match:
    writing = locations.get_page_at(sequence.rows[0]).writing
    glyphs = [
        GlyphLocation(locations.get_page_at(row).page, locations.get_box(row))
        for row in sequence.rows
    ]
    if edit := sequence.edit:
        span = slice(edit.position, edit.position + edit.match_length)
        boxes = [compute_union(glyph.box for glyph in glyphs[span])]
        if edit.kind == "merged":
            area_a, area_b = (
                compute_area(Box(*box)) for box in query.boxes[edit.position :][:2].tolist()
            )
            boxes = split_box(boxes[0], area_a / (area_a + area_b), writing)
        glyphs[span] = [GlyphLocation(glyphs[edit.position].page, box) for box in boxes]
    return Match(
        glyphs,
        _build_strips(locations, sequence.rows, writing),
        1 - sequence.cost * query.match_radius,
    )


def build_visible_hits(matches: Iterable[Match], batch: BatchGetPagesResponse) -> list[PhraseHit]:
    """Return hits for the matches whose pages are all in `batch`, the caller's visible pages."""
    pages = {page.id: page for page in batch.pages}
    documents = {document.id: document for document in batch.documents}
    visible = (m for m in matches if all(glyph.page in pages for glyph in m.glyphs))
    return [_build_hit(m, pages, documents[pages[m.glyphs[0].page].document]) for m in visible]


def _build_hit(match: Match, pages: Mapping[str, Page], document: Document) -> PhraseHit:
    return PhraseHit(
        glyphs=[GlyphPlace(page=page, box=box_to_proto(box)) for page, box in match.glyphs],
        score=match.score,
        document=document.id,
        document_title=document.title,
        writing=document.writing,
        strips=[
            Strip(page=p, page_label=pages[p].label, image=pages[p].image, box=box_to_proto(box))
            for p, box in match.strips
        ],
    )


def _build_strips(
    locations: GlyphLocations, rows: Sequence[int], writing: int
) -> list[GlyphLocation]:
    context_rows = list(rows)
    for _ in range(CONTEXT_GLYPH_COUNT):
        before, after = (
            locations.previous_rows.values[context_rows[0]],
            locations.next_rows.values[context_rows[-1]],
        )
        context_rows = [int(before), *context_rows, int(after)]
    lines: list[tuple[str, dict[int, Box]]] = []
    previous = None
    for row in (row for row in context_rows if row != NULL_ROW):
        page, box = locations.get_page_at(row).page, locations.get_box(row)
        current = to_flow_box(box, writing)
        if not (
            previous
            and page == lines[-1][0]
            and current.along > previous.along
            and is_same_line(current, previous)
        ):
            lines.append((page, {}))
        lines[-1][1][row], previous = box, current
    return [
        GlyphLocation(page, compute_union(line.values()))
        for page, line in lines
        if line.keys() & rows
    ]
