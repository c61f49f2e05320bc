"""Measures, stitches and rotates downloaded image files. Output is lossless TIFF."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyvips

from drollery_catalog.domain.iiif_image_info import Box, Size
from drollery_core.errors import InvalidError
from drollery_core.storage.disk_space import require_temporary_space

MAX_PIXELS = 500_000_000
"""A larger image is requested at a reduced size."""


def read_image_size(path: Path) -> Size:
    with _convert_decode_errors("The server's response is not an image."):
        image = pyvips.Image.new_from_file(str(path))
    if image.width * image.height > 2 * MAX_PIXELS:
        raise InvalidError(f"The image is too large, at {image.width} x {image.height} pixels.")
    return image.width, image.height


def stitch_tiles(paths: list[Path], column_count: int, crop: Box, size: Size | None = None) -> Path:
    """Join tiles of nominal `size`, given in row-major order, and save the `crop` of the result."""
    with _convert_decode_errors():
        tiles = [
            pyvips.Image.new_from_file(str(p), access="sequential", fail_on="error") for p in paths
        ]
        spacing = {"hspacing": size[0], "vspacing": size[1]} if size else {}
        grid = pyvips.Image.arrayjoin(tiles, across=column_count, **spacing)
        return _save_tiff(grid.crop(*crop), paths[0].with_name("stitched.tif"))


def rotate_image(path: Path, degrees: int) -> Path:
    if not degrees:
        return path
    read_image_size(path)  # Rejects an image that is too large to decode.
    with _convert_decode_errors():
        image = pyvips.Image.new_from_file(str(path), fail_on="error").autorot()
        return _save_tiff(image.rot(f"d{degrees}"), path.with_name("rotated.tif"))


def _save_tiff(image: pyvips.Image, path: Path) -> Path:
    require_temporary_space(image.width * image.height * image.bands)
    image.tiffsave(str(path), compression="deflate")
    return path


@contextmanager
def _convert_decode_errors(message: str = "The downloaded image is damaged.") -> Iterator[None]:
    try:
        yield
    except pyvips.Error as error:
        raise InvalidError(message) from error
