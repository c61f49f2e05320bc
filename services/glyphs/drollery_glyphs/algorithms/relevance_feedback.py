"""Rocchio relevance feedback, applied to each glyph of a query."""

from collections.abc import Sequence

import numpy as np

from drollery_core.errors import InvalidError
from drollery_core.imaging.boxes import compute_iou
from drollery_core.numerics.types import FloatArray, IntArray
from drollery_core.stubs.glyphs_pb2 import Phrase
from drollery_glyphs.domain.glyph_locations import NULL_ROW, GlyphLocations
from drollery_glyphs.domain.serialization import box_from_proto

NEGATIVE_WEIGHT = 0.3


def refine_query(query: FloatArray, relevant: FloatArray, irrelevant: FloatArray) -> FloatArray:
    """Return the new query, (glyphs, size), from hits as (hits, glyphs, size). Zero rows are
    ignored.

    q' = unit(q + sum(relevant)), then unit(q' + `NEGATIVE_WEIGHT` * mean(q' - irrelevant)). Using
    the difference leaves unchanged the glyphs that an irrelevant hit has correct.
    """
    refined = _normalize_rows(query + relevant.sum(axis=0))
    if len(irrelevant):
        refined = _normalize_rows(
            refined
            + NEGATIVE_WEIGHT
            * ((refined - irrelevant) * irrelevant.any(axis=2, keepdims=True)).mean(axis=0)
        )
    return refined


def find_hit_rows(locations: GlyphLocations, hits: Sequence[Phrase], length: int) -> IntArray:
    """Return rows, (hits, length), with `NULL_ROW` where no indexed glyph matches a hit's box."""
    rows = np.full((len(hits), length), NULL_ROW)
    for hit, hit_rows in zip(hits, rows, strict=True):
        if len(hit.glyphs) != length:
            raise InvalidError("A marked hit must have one glyph for each of `boxes`.")
        for index, glyph in enumerate(hit.glyphs):
            page_rows, box = locations.get_page(glyph.page), box_from_proto(glyph.box)
            boxes = locations.boxes.values[page_rows.start : page_rows.rows.stop]
            if page_rows.count:
                row = page_rows.start + int(np.abs(boxes - np.array(box)).sum(axis=1).argmin())
                hit_rows[index] = (
                    row if compute_iou(box, locations.get_box(row)) > 0.7 else NULL_ROW
                )
    return rows


def _normalize_rows(rows: FloatArray) -> FloatArray:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), np.float32)
