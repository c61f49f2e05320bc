"""Matches a box drawn by a user to a segmented glyph."""

from collections.abc import Sequence

from drollery_core.imaging.boxes import compute_area, compute_intersection_area, compute_iou
from drollery_glyphs.algorithms.segmentation import Box
from drollery_glyphs.domain.geometry import compute_union


def find_matching_glyph(box: Box, glyphs: Sequence[Box]) -> Box:
    """Return the best of `glyphs`; else the union of those inside `box`; else `box` itself."""
    overlapping = [glyph for glyph in glyphs if compute_intersection_area(box, glyph)]
    if not overlapping:
        return box
    best = max(overlapping, key=lambda glyph: compute_iou(box, glyph))
    inside = [
        glyph
        for glyph in overlapping
        if compute_intersection_area(box, glyph) >= 0.8 * compute_area(glyph)
    ]
    if len(inside) > 1:
        union = compute_union(inside)
        is_one = compute_iou(best, union) > 0.8 or (len(inside) > 2 and _is_centred(box, best))
        return best if is_one else union
    shifted = compute_area(best) < 1.6 * compute_area(box) and compute_iou(box, best) > 0.25
    return best if shifted or best in inside or _is_centred(box, best) else box


def is_covered(box: Box, glyph: Box) -> bool:
    return 2 * compute_intersection_area(box, glyph) >= min(compute_area(box), compute_area(glyph))


def _is_centred(a: Box, b: Box) -> bool:
    offset_x = abs(2 * (a.x - b.x) + a.width - b.width) / max(a.width, b.width)
    offset_y = abs(2 * (a.y - b.y) + a.height - b.height) / max(a.height, b.height)
    return max(offset_x, offset_y) < 0.3
