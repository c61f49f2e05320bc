"""JPEG, including files without the end marker, which some scanners omit."""

from pathlib import Path

import pyvips

from drollery_library.decoding.formats import single_image

END_MARKER = b"\xff\xd9"


def _read_with_end_marker(path: Path, _frame: int, access: str) -> pyvips.Image:
    """Append the end marker. If pixels are missing too, libjpeg's warning fails the read."""
    return pyvips.Image.jpegload_buffer(
        path.read_bytes() + END_MARKER, access=access, fail_on="warning"
    )


read_frame_headers = single_image.read_frame_headers
READERS = (*single_image.READERS, _read_with_end_marker)
