"""Extracts a ZIP one file at a time. Member names are labels, and are never used as paths."""

import lzma
import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import BadZipFile, ZipFile, ZipInfo

from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.storage.disk_space import require_temporary_space
from drollery_core.text.filenames import build_natural_sort_key, is_user_file
from drollery_library.decoding.frames import MAX_PAGES

MAX_ENTRIES = 5 * MAX_PAGES
MAX_GIGABYTES, MAX_MEMBER_GIGABYTES = 64, 8
MAX_RATIO, MIN_ALLOWED_BYTES = 100, 1 << 30
"""Blank pages compress a thousandfold, so the ratio applies only above a gigabyte."""
MAX_DEPTH = 3
ENCRYPTED, UTF8 = 0x1, 0x800


def is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def iterate_members(path: Path) -> Iterator[tuple[str, Path]]:
    """Yield each file's name and a temporary copy, in natural order, including nested ZIPs.

    A copy is deleted when the next is requested.
    """
    remaining_bytes = min(
        MAX_GIGABYTES << 30, max(MIN_ALLOWED_BYTES, MAX_RATIO * path.stat().st_size)
    )
    entry_count = 0

    def walk_archive(path: Path, prefix: str, depth: int) -> Iterator[tuple[str, Path]]:
        nonlocal remaining_bytes, entry_count
        if depth > MAX_DEPTH:
            raise TooLargeError(f"ZIPs may be nested at most {MAX_DEPTH} deep.")
        with ZipFile(path) as archive:
            entries = [(prefix + _decode_name(entry), entry) for entry in archive.infolist()]
            members = [(n, e) for n, e in entries if all(map(is_user_file, n.split("/")))]
            remaining_bytes -= sum(entry.file_size for _, entry in members)
            entry_count += len(entries)
            _check_limits([entry for _, entry in members], remaining_bytes, entry_count)
            for name, entry in sorted(members, key=lambda pair: build_natural_sort_key(pair[0])):
                require_temporary_space(entry.file_size)
                with archive.open(entry) as source, NamedTemporaryFile() as file:
                    shutil.copyfileobj(source, file)
                    file.flush()
                    if name.lower().endswith(".zip") and is_archive(Path(file.name)):
                        yield from walk_archive(Path(file.name), f"{name}/", depth + 1)
                    else:
                        yield name, Path(file.name)

    try:
        yield from walk_archive(path, "", 1)
    except (BadZipFile, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        raise InvalidError(f"The ZIP is cut short or damaged ({error}).") from error
    except NotImplementedError as error:
        raise InvalidError("The ZIP has an unsupported compression. Use Deflate.") from error


def _check_limits(entries: list[ZipInfo], remaining_bytes: int, entry_count: int) -> None:
    if remaining_bytes < 0 or any(
        entry.file_size > MAX_MEMBER_GIGABYTES << 30 for entry in entries
    ):
        raise TooLargeError(
            f"A ZIP may unpack to {MAX_RATIO} times its size and {MAX_GIGABYTES} GB at most, "
            f"with no file over {MAX_MEMBER_GIGABYTES} GB."
        )
    if entry_count > MAX_ENTRIES:
        raise TooLargeError(f"A ZIP may hold {MAX_ENTRIES} files at most.")
    if any(entry.flag_bits & ENCRYPTED for entry in entries):
        raise InvalidError("The ZIP needs a password. Pack it without one.")
    if any(entry.header_offset < 0 for entry in entries):
        raise BadZipFile("a file starts before the archive does")


def _decode_name(entry: ZipInfo) -> str:
    """Many programs write UTF-8 names without setting the `UTF8` flag."""
    name = entry.filename
    if not entry.flag_bits & UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    *directories, last = name.replace("\\", "/").split("/")
    return "/".join([*(part for part in directories if part not in ("", ".", "..")), last])[-500:]
