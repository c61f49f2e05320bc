"""Limits on the regions that people draw on a page."""

from drollery_core.errors import InvalidError
from drollery_core.stubs.records_pb2 import Box, Page


def clip_box(box: Box, page: Page) -> Box:
    """Return the part of `box` that lies on `page`. Raise `InvalidError` if there is none."""
    left, top = max(box.x, 0), max(box.y, 0)
    right, bottom = min(box.x + box.width, page.width), min(box.y + box.height, page.height)
    if right <= left or bottom <= top:
        raise InvalidError(
            f"The box at {box.x}, {box.y} is empty, or lies outside the page, "
            f"which is {page.width} x {page.height}."
        )
    return Box(x=left, y=top, width=right - left, height=bottom - top)


MAX_OUTLINE_POINTS = 50_000
"""The total for all pictures and objects of one page."""
