"""Limits on a page's regions, which keep its record and its reversals far below MongoDB's 16 MB."""

from drollery_core.domain.page_bounds import MAX_OUTLINE_POINTS
from drollery_core.errors import TooLargeError
from drollery_core.stubs.corrections_pb2 import CorrectPageRequest
from drollery_core.stubs.records_pb2 import Page
from drollery_library.domain.region_merge import MAX_PICTURES

MAX_REJECTED_REGIONS = 5_000
MAX_PICTURE_BYTES = 4_000_000
"""Of all a page's pictures in protobuf's encoding, which bounds their own details too."""


def check_batch_size(request: CorrectPageRequest) -> None:
    """Refuse a `request` whose outlines alone exceed the limit, before any page is read."""
    point_count = sum(len(update.outline) for update in request.updates)
    point_count += sum(len(drawing.outline) for drawing in request.draws)
    _check_growth("outline points", 0, point_count, MAX_OUTLINE_POINTS)


def check_page_limits(before: Page, after: Page) -> None:
    """Refuse growth beyond a limit. A page that already exceeds one can still be reduced."""
    point_counts = _count_points(before), _count_points(after)
    byte_counts = _count_bytes(before), _count_bytes(after)
    _check_growth("pictures and objects", len(before.pictures), len(after.pictures), MAX_PICTURES)
    _check_growth("outline points", *point_counts, MAX_OUTLINE_POINTS)
    _check_growth("bytes of regions and details", *byte_counts, MAX_PICTURE_BYTES)
    # Deleting a region also rejects it, so this limit must not block the reduction of a page.
    if point_counts[0] <= MAX_OUTLINE_POINTS and byte_counts[0] <= MAX_PICTURE_BYTES:
        rejected_counts = len(before.rejected), len(after.rejected)
        _check_growth("deleted regions", *rejected_counts, MAX_REJECTED_REGIONS)


def _count_points(page: Page) -> int:
    return sum(len(picture.outline) for picture in page.pictures)


def _count_bytes(page: Page) -> int:
    return sum(picture.ByteSize() for picture in page.pictures)


def _check_growth(unit: str, count_before: int, count_after: int, limit: int) -> None:
    if count_after > max(limit, count_before):
        raise TooLargeError(
            f"A page may have {limit:,} {unit} at most, and this change would give it "
            f"{count_after:,}."
        )
