"""JPEG 2000, as a JP2 or JPX file or a bare codestream."""

from pathlib import Path

import numpy as np
import pyvips
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

from drollery_library.decoding.frames import Frame

HEADER_BYTES = 4 << 20
COLOUR_SPACES = {
    "L": "b-w",
    "LA": "b-w",
    "I;16": "grey16",
    "RGB": "srgb",
    "RGBA": "srgb",
    "CMYK": "cmyk",
}


def read_frame_headers(path: Path) -> list[Frame]:
    with Jpeg2KImageFile(path) as file:
        return [Frame(0, *file.size)]


def _read_frame(path: Path, _frame: int, _access: str) -> pyvips.Image:
    with Jpeg2KImageFile(path) as file:
        decoded = file if file.mode in COLOUR_SPACES else file.convert("RGBA")
        image = pyvips.Image.new_from_array(
            np.asarray(decoded), interpretation=COLOUR_SPACES[decoded.mode]
        )
    if profile := _read_icc_profile(path):
        image.set_type(pyvips.GValue.blob_type, "icc-profile-data", profile)
    return image


def _read_icc_profile(path: Path) -> bytes:
    """Parse the `colr` box, which Pillow ignores: length, type, method, 2 bytes, profile."""
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES).partition(b"\xff\x4f\xff\x51")[0]
    offset = header.find(b"colr", header.find(b"jp2h"))
    if offset < 0 or header[offset + 4] not in (2, 3):
        return b""
    return header[offset + 7 : offset - 4 + int.from_bytes(header[offset - 4 : offset])]


READERS = (_read_frame,)
