"""Detects a file's format from its first bytes, never from its name."""

import re
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

import pyvips

from drollery_core.errors import InvalidError
from drollery_library.decoding.frames import Frame


class Format(Protocol):
    """A module in this package. It is imported when needed, so that a decoder starts quickly."""

    READERS: Sequence[Callable[[Path, int, str], pyvips.Image]]
    """Each takes a frame's number and libvips's `access`, and is tried if the one before fails."""

    def read_frame_headers(self, path: Path) -> Iterable[Frame]:
        """Return the frames without decoding any pixel."""


FORMATS = {
    "JPEG": (rb"\xff\xd8", "jpeg"),
    "PNG": (rb"\x89PNG", "single_image"),
    "TIFF": (rb"II[*+]\0|MM\0[*+]", "tiff"),
    "JPEG 2000": (rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51", "jpeg2000"),
    "WebP": (rb"RIFF....WEBP", "single_image"),
    "PDF": (rb".{0,1000}?%PDF-", "pdf"),
}
UNSUPPORTED_SIGNATURES = {
    "an AVIF image": rb"....ftypavi",
    "a HEIC image": rb"....ftyp(he|mif1|msf1)",
    "a JPEG XL image": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "a GIF image": rb"GIF8",
    "a BMP image": rb"BM....\0\0\0\0",
    "a Photoshop image": rb"8BPS",
    "a DjVu document": rb"AT&TFORM",
    "a RAR archive": rb"Rar!",
    "a 7z archive": rb"7z\xbc\xaf",
    "a ZIP archive": rb"PK\x03\x04",
    "a web page": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)",
}


def detect_format(path: Path) -> Format:
    with path.open("rb") as file:
        header = file.read(1024)
    if not header:
        raise InvalidError("The file is empty.")
    *others, last = FORMATS
    expected = f"not a {', '.join(others)} or {last} file"
    for name, signature in UNSUPPORTED_SIGNATURES.items():
        if re.match(signature, header, re.DOTALL):
            raise InvalidError(f"The file is {name}, and {expected}.")
    for signature, module in FORMATS.values():
        if re.match(signature, header, re.DOTALL):
            return cast(Format, import_module(f"{__package__}.{module}"))
    raise InvalidError(f"The file is {expected}.")
