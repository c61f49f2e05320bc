"""Filters and sort keys for the names of uploaded files."""

import re
import unicodedata
from pathlib import PurePosixPath

SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin", "icon\r"}
IMAGE_SUFFIXES = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".ptif", ".webp"),
    *(".jp2", ".jpx", ".jpf", ".j2k", ".j2c"),
    *(".heic", ".heif", ".avif", ".jxl", ".gif", ".bmp", ".psd", ".djvu"),
}
"""Includes unsupported formats, so that such a page is reported and not skipped."""


def build_natural_sort_key(name: str) -> str:
    """Return a key that sorts 2 before 10, and folios as 1r, 1v, 1bis, 2r."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    sides_first = re.sub(r"(?<=\d)(?=[rv])", "!", folded)
    return re.sub(r"\d+", lambda number: f"{int(number[0][-100:]):020}", sides_first)


def is_user_file(name: str) -> bool:
    """Return whether a file or directory is neither hidden nor a system file."""
    return name[:1] not in ("", ".") and name.casefold() not in SYSTEM_FILES


def has_image_extension(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in IMAGE_SUFFIXES
