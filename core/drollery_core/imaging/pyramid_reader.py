"""Reads regions of a page from its tile pyramid. `pyramid_layout` defines the format."""

import io
import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any

import cv2
import numpy as np
from PIL import Image

from drollery_core.imaging.partial_jpeg import decode_jpeg_region
from drollery_core.imaging.pyramid_layout import JPEG_QUALITY, TILE_SIZE, Level, compute_levels
from drollery_core.numerics.types import ImageArray
from drollery_core.storage.blob_store import BlobStore
from drollery_core.stubs.records_pb2 import Box, Page

BAND_HEIGHT = 2048
"""Output rows that are resampled at a time, so that memory is proportional to the output."""
ENCODINGS: dict[str, dict[str, Any]] = {
    "jpg": {"format": "JPEG", "quality": JPEG_QUALITY},
    "png": {"format": "PNG", "compress_level": 1},
}

cv2.setNumThreads(1)  # Pages are processed in parallel, and idle OpenCV threads busy-wait.


@lru_cache(1024)
def read_tile_offsets(blob_store: BlobStore, pyramid: str, width: int, height: int) -> memoryview:
    """Return the pyramid's offset table. The first call blocks; blobs are immutable."""
    length = 8 * (compute_levels(width, height)[-1].end + 1)
    return memoryview(blob_store.read_range(pyramid, 0, length)).cast("Q")


def find_tile_index(page: Page, box: Box, width: int, height: int) -> int | None:
    """Return the index of the tile that is exactly `box` at `width` x `height`, if there is one."""
    x, y, box_width, box_height = box.x, box.y, box.width, box.height
    for level in compute_levels(page.width, page.height):
        span = TILE_SIZE * level.factor
        if (
            (width, height) == (-(-box_width // level.factor), -(-box_height // level.factor))
            and (box_width, box_height) == (min(span, page.width - x), min(span, page.height - y))
            and x % span == y % span == 0
        ):
            return level.first + y // span * level.columns + x // span
    return None


def read_region(
    blob_store: BlobStore, page: Page, box: Box, width: int, height: int
) -> Image.Image:
    """Return `box` of the page, resampled to `width` x `height`."""
    return Image.fromarray(_read_resized_region(blob_store, page, box, width, height))


def read_pixels(
    blob_store: BlobStore, page: Page, longest: int, box: Box | None = None
) -> ImageArray:
    """Return `box`, or the whole page, reduced so that no side exceeds `longest` pixels."""
    box = box or Box(width=page.width, height=page.height)
    scale = min(1.0, longest / max(box.width, box.height))
    width, height = (max(1, round(side * scale)) for side in (box.width, box.height))
    return _read_resized_region(blob_store, page, box, width, height)


def encode_image(image: Image.Image, suffix: str) -> bytes:
    file = io.BytesIO()
    image.save(file, **ENCODINGS[suffix])
    return file.getvalue()


def _read_resized_region(
    blob_store: BlobStore, page: Page, box: Box, width: int, height: int
) -> ImageArray:
    """Read from the smallest level that has enough resolution."""
    shrink = math.sqrt(box.width * box.height / (width * height))
    levels = compute_levels(page.width, page.height)
    level = levels[min(int(math.log2(max(shrink, 1))), len(levels) - 1)]
    interpolation = cv2.INTER_AREA if shrink >= 1 else cv2.INTER_CUBIC
    columns = _scale_range(box.x, box.x + box.width, level)
    result = np.empty((height, width, 3), np.uint8)
    for row in range(0, height, BAND_HEIGHT):
        band = result[row : row + BAND_HEIGHT]
        top, bottom = (box.y + box.height * r / height for r in (row, row + len(band)))
        pixels = _decode_region(blob_store, page, level, _scale_range(top, bottom, level), columns)
        cv2.resize(pixels, (width, len(band)), band, interpolation=interpolation)
    return result


def _scale_range(start: float, end: float, level: Level) -> range:
    return range(math.floor(start / level.factor), math.ceil(end / level.factor))


def _decode_region(
    blob_store: BlobStore, page: Page, level: Level, rows: range, columns: range
) -> ImageArray:
    offsets = read_tile_offsets(blob_store, page.pyramid, page.width, page.height)
    pixels = np.empty((len(rows), len(columns), 3), np.uint8)
    for (row, source_y, target_y), (column, source_x, target_x) in product(
        _iterate_tile_slices(rows), _iterate_tile_slices(columns)
    ):
        tile_index = level.first + row * level.columns + column
        jpeg = blob_store.read_range(page.pyramid, *offsets[tile_index : tile_index + 2])
        pixels[target_y, target_x] = decode_jpeg_region(jpeg, source_y, source_x)
    return pixels


def _iterate_tile_slices(span: range) -> Iterator[tuple[int, slice, slice]]:
    """Yield each tile's index on one axis, and its overlap as slices of the tile and of `span`."""
    for edge in range(span.start - span.start % TILE_SIZE, span.stop, TILE_SIZE):
        start, stop = max(edge, span.start), min(edge + TILE_SIZE, span.stop)
        in_span = slice(start - span.start, stop - span.start)
        yield edge // TILE_SIZE, slice(start - edge, stop - edge), in_span
