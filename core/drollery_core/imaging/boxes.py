"""Geometry of axis-aligned rectangles."""

from typing import Protocol


class BoxFields(Protocol):
    @property
    def x(self) -> int: ...
    @property
    def y(self) -> int: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...


type Rectangle = BoxFields | tuple[int, int, int, int]
"""x, y, width and height, by name or in that order."""


def compute_area(box: Rectangle) -> int:
    left, top, right, bottom = _get_edges(box)
    return (right - left) * (bottom - top)


def compute_intersection_area(a: Rectangle, b: Rectangle) -> int:
    lefts, tops, rights, bottoms = zip(_get_edges(a), _get_edges(b), strict=True)
    width: int = min(rights) - max(lefts)
    height: int = min(bottoms) - max(tops)
    return max(width, 0) * max(height, 0)


def compute_iou(a: Rectangle, b: Rectangle) -> float:
    """Return the area of the intersection divided by that of the union, from 0 to 1."""
    intersection = compute_intersection_area(a, b)
    return intersection / max(compute_area(a) + compute_area(b) - intersection, 1)


def list_corners(box: Rectangle) -> list[tuple[int, int]]:
    left, top, right, bottom = _get_edges(box)
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _get_edges(box: Rectangle) -> tuple[int, int, int, int]:
    x, y, width, height = box if isinstance(box, tuple) else (box.x, box.y, box.width, box.height)
    return x, y, x + width, y + height
