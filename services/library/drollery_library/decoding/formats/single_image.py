"""The formats that hold one image, which libvips reads."""

from pathlib import Path

import pyvips

from drollery_library.decoding.colour_conversion import get_orientation
from drollery_library.decoding.frames import Frame, create_upright_frame


def read_frame_headers(path: Path) -> list[Frame]:
    image = pyvips.Image.new_from_file(path)
    return [create_upright_frame(0, image.width, image.height, get_orientation(image))]


def _read_frame(path: Path, _frame: int, access: str) -> pyvips.Image:
    return pyvips.Image.new_from_file(path, access=access, fail_on="error")


READERS = (_read_frame,)
