"""Geometry of glyph boxes relative to the writing direction."""

from collections.abc import Iterable
from typing import NamedTuple

from drollery_core.stubs.records_pb2 import WRITING_VERTICAL_RL
from drollery_glyphs.algorithms.segmentation import Box


class FlowBox(NamedTuple):
    """A box's centre and size, along and across the writing. Both increase in reading order."""

    along: float
    across: float
    length: int
    breadth: int


def to_flow_box(box: Box, writing: int) -> FlowBox:
    x, y = box.x + box.width / 2, box.y + box.height / 2
    if writing == WRITING_VERTICAL_RL:
        return FlowBox(y, -x, box.height, box.width)
    return FlowBox(x, y, box.width, box.height)


def is_same_line(a: FlowBox, b: FlowBox) -> bool:
    return 2 * abs(a.across - b.across) < max(a.breadth, b.breadth)


def compute_union(boxes: Iterable[Box]) -> Box:
    sides = ((x, y, x + width, y + height) for x, y, width, height in boxes)
    lefts, tops, rights, bottoms = zip(*sides, strict=True)
    return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def split_box(box: Box, fraction: float, writing: int) -> list[Box]:
    """Split `box` along the writing direction; the first part takes `fraction` of it."""
    x, y, width, height = box
    if writing == WRITING_VERTICAL_RL:
        first = round(fraction * height)
        return [Box(x, y, width, first), Box(x, y + first, width, height - first)]
    first = round(fraction * width)
    return [Box(x, y, first, height), Box(x + first, y, width - first, height)]
