"""The pages in a file, and the limits on them."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from drollery_core.errors import InvalidError, TooLargeError

MAX_PIXELS = 1_000_000_000
MAX_PAGES = 20_000
"""The maximum page count of a document, and therefore of a file."""
TRANSPOSING_ORIENTATIONS = (5, 6, 7, 8)
"""The EXIF orientations that swap width and height."""


class Frame(NamedTuple):
    """One page in a file, with its size after the EXIF orientation is applied."""

    number: int
    width: int
    height: int


def create_upright_frame(number: int, width: int, height: int, orientation: int) -> Frame:
    return (
        Frame(number, height, width)
        if orientation in TRANSPOSING_ORIENTATIONS
        else Frame(number, width, height)
    )


def validate_frames(frames: Iterable[Frame]) -> list[Frame]:
    checked = list(islice(frames, MAX_PAGES + 1))
    check_page_count(len(checked))
    if not (checked and all(frame.width and frame.height for frame in checked)):
        raise InvalidError("The file holds no image, or its header is damaged or cut short.")
    for frame in checked:
        if frame.width * frame.height > MAX_PIXELS:
            raise TooLargeError(
                f"The image is {frame.width} x {frame.height} pixels; "
                f"the limit is {MAX_PIXELS // 10**6} megapixels."
            )
    return checked


def check_page_count(page_count: int) -> None:
    if page_count > MAX_PAGES:
        raise TooLargeError(f"A document may have {MAX_PAGES} pages at most.")
