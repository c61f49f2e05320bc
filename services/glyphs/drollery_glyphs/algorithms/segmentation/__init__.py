"""Segments a preprocessed scan into glyphs, in reading order."""

from collections.abc import Sequence
from typing import NamedTuple

from drollery_core.imaging.boxes import Rectangle, compute_area, compute_intersection_area
from drollery_glyphs.algorithms.segmentation import detector, fold_filter, reading_order
from drollery_glyphs.algorithms.segmentation.preprocessing import (
    MAX_IMAGE_SIZE,
    Box,
    PreprocessedPage,
    Writing,
    preprocess_page,
)

__all__ = [
    "MAX_IMAGE_SIZE",
    "MODEL",
    "Box",
    "PreprocessedPage",
    "SegmentedGlyph",
    "Writing",
    "preprocess_page",
    "segment_page",
]

MODEL = f"cores-{detector.NETWORKS.compute_version()}"
MIN_TEXT_COVERAGE = 0.15
"""Glyphs cover more than this fraction of a framed text, and far less of a picture."""


class SegmentedGlyph(NamedTuple):
    """A character, or a word of horizontal writing, and the number of its column or line."""

    box: Box
    line: int


def segment_page(
    page: PreprocessedPage, pictures: Sequence[Rectangle] = (), proposals: Sequence[Rectangle] = ()
) -> list[SegmentedGlyph]:
    """Return the glyphs outside `pictures`, and outside the `proposals` that are not mostly text.

    All boxes are in pixels of the original scan.
    """
    bounds = detector.detect_glyphs(page)
    if page.writing == "vertical-rl":
        bounds = fold_filter.remove_fold_text(page.ink, bounds)
    boxes = page.to_boxes(bounds)
    pictures = [
        *pictures,
        *(proposal for proposal in proposals if not _is_written(proposal, boxes)),
    ]
    kept = [
        row
        for row, box in enumerate(boxes)
        if all(
            2 * compute_intersection_area(box, picture) < compute_area(box) for picture in pictures
        )
    ]
    if not kept:
        return []
    group_rows = (
        reading_order.group_columns if page.writing == "vertical-rl" else reading_order.group_lines
    )
    return [
        SegmentedGlyph(boxes[kept[row]], number)
        for number, line in enumerate(group_rows(bounds[kept]))
        for row in line
    ]


def _is_written(region: Rectangle, glyphs: Sequence[Box]) -> bool:
    return sum(
        compute_intersection_area(glyph, region) for glyph in glyphs
    ) > MIN_TEXT_COVERAGE * compute_area(region)
