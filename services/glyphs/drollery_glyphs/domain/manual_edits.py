"""Applies a curator's edits to a page's glyphs, and reapplies them after each segmentation."""

from collections.abc import Collection, Iterable, Sequence

from drollery_core.errors import InvalidError
from drollery_core.imaging.boxes import compute_area, compute_intersection_area, compute_iou
from drollery_core.stubs.glyphs_pb2 import CutPage, CutTerms, DrawnGlyph
from drollery_glyphs.algorithms.segmentation import Box
from drollery_glyphs.domain.geometry import FlowBox, is_same_line, to_flow_box
from drollery_glyphs.domain.serialization import (
    box_from_proto,
    box_to_proto,
    pack_boxes,
    unpack_boxes,
)

MAX_DRAWN_GLYPHS = 2000


def apply_edits(page: CutPage, remove: Collection[int], add: Sequence[Box], account: str) -> None:
    """Update the page's boxes. Its descriptors are then outdated."""
    boxes = unpack_boxes(page)
    if not all(0 <= index < len(boxes) for index in remove):
        raise InvalidError(f"`remove` counts from 0, and the page has {len(boxes)} glyphs.")
    removed = {boxes[index] for index in remove}
    kept = [box for box in boxes if box not in removed]
    added = [box for box in dict.fromkeys(add) if box not in kept]
    drawn = [glyph for glyph in page.drawn if box_from_proto(glyph.box) not in removed]
    drawn += [DrawnGlyph(box=box_to_proto(box), account=account) for box in added]
    if len(drawn) > MAX_DRAWN_GLYPHS:
        raise InvalidError(f"A page may have {MAX_DRAWN_GLYPHS} drawn glyphs at most.")
    page.ClearField("drawn")
    page.drawn.extend(drawn)
    page.rejected.extend(
        map(box_to_proto, sorted(removed - set(map(box_from_proto, page.rejected))))
    )
    page.boxes = pack_boxes(insert_boxes(kept, added, page.terms.writing))


def reapply_edits(detected: Iterable[Box], page: CutPage) -> list[Box]:
    """Return the `detected` boxes, plus the drawn ones and minus the rejected ones."""
    drawn = [box_from_proto(glyph.box) for glyph in page.drawn]
    edited = [*drawn, *map(box_from_proto, page.rejected)]
    kept = [box for box in detected if not any(_is_superseded(box, other) for other in edited)]
    return insert_boxes(kept, drawn, page.terms.writing)


def rescale_edits(page: CutPage, terms: CutTerms) -> None:
    """Scale the drawn and rejected boxes to the scan size in `terms`."""
    scale_x, scale_y = terms.width / page.terms.width, terms.height / page.terms.height
    for box in (*page.rejected, *(glyph.box for glyph in page.drawn)):
        box.x, box.width = int(box.x * scale_x), max(1, int(box.width * scale_x))
        box.y, box.height = int(box.y * scale_y), max(1, int(box.height * scale_y))


def insert_boxes(boxes: Sequence[Box], added: Iterable[Box], writing: int) -> list[Box]:
    ordered, flow_boxes = list(boxes), [to_flow_box(box, writing) for box in boxes]
    for box in added:
        index = _find_insertion_index(to_flow_box(box, writing), flow_boxes)
        ordered.insert(index, box)
        flow_boxes.insert(index, to_flow_box(box, writing))
    return ordered


def _find_insertion_index(new: FlowBox, flows: Sequence[FlowBox]) -> int:
    """Return the index next to the nearest box in the same line, or the start of a new line."""
    distances = {
        index: abs(new.along - other.along) + 3 * abs(new.across - other.across)
        for index, other in enumerate(flows)
        if is_same_line(new, other)
    }
    if not distances:
        return next((n for n, other in enumerate(flows) if other.across > new.across), len(flows))
    nearest = min(distances, key=distances.__getitem__)
    return nearest + (new.along > flows[nearest].along)


def _is_superseded(detected: Box, edited: Box) -> bool:
    return (
        2 * compute_intersection_area(detected, edited) >= compute_area(detected)
        or compute_iou(detected, edited) >= 0.35
    )


def clear_edits(page: CutPage) -> None:
    """Clear the edits of an erased page (no pyramid). A page that is only removed keeps them."""
    page.ClearField("drawn")
    page.ClearField("rejected")
