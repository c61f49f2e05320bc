"""Groups the files under the paths on a command line into documents."""

import hashlib
import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from drollery.launcher.data_directory import LOCK_FILE
from drollery_core.text.filenames import build_natural_sort_key, has_image_extension, is_user_file

BOOK_SUFFIXES = (".pdf", ".zip")


@dataclass(frozen=True)
class Scan:
    """A file to upload. `location` identifies it in messages."""

    name: str
    location: str
    open: Callable[[], BinaryIO]


@dataclass(frozen=True)
class ImportSource:
    """The scans of one document. Importing the same `external_id` again reuses the document."""

    title: str
    external_id: str
    scans: Sequence[Scan]


@dataclass(frozen=True)
class Failure:
    file: str
    cause: str


def discover_sources(paths: Sequence[Path]) -> tuple[list[ImportSource], list[Failure]]:
    """Return a source for each PDF, ZIP and directory of images. The server validates content."""
    file_names: dict[Path, set[str]] = {}
    titles: dict[Path, str] = {}
    books: list[Path] = []
    failures: list[Failure] = []
    for path in paths:
        if not path.is_dir():
            if _is_book(path.name):
                books.append(path.resolve())
            else:
                file_names.setdefault(path.parent.resolve(), set()).add(path.name)
            continue
        root = path.resolve()
        for directory, names in _walk_directories(root, failures):
            books += _sort_paths(directory, filter(_is_book, names))
            names = [name for name in names if not _is_book(name)]
            if any(map(has_image_extension, names)):
                file_names.setdefault(directory, set()).update(names)
                titles[directory] = " / ".join(directory.relative_to(root).parts)
            else:
                cause = "The file is not named as an image, a PDF or a ZIP."
                failures += (Failure(str(directory / name), cause) for name in names)
    sources = [
        _create_source(titles.get(path) or path.name or "Scans", path, _sort_paths(path, names))
        for path, names in file_names.items()
    ]
    sources += (_create_source(book.stem, book, [book]) for book in dict.fromkeys(books))
    return sources, failures


def create_file_scan(path: Path) -> Scan:
    return Scan(_decode_name(path.name), str(path), lambda: path.open("rb"))


def create_sample_source() -> ImportSource:
    from drollery.sample import TITLE, draw_book

    scans = [Scan(page.name, page.name, partial(io.BytesIO, page.jpeg)) for page in draw_book()]
    return ImportSource(TITLE, "sample", scans)


def _create_source(title: str, path: Path, files: Iterable[Path]) -> ImportSource:
    external_id = f"folder:{hashlib.sha256(bytes(path)).hexdigest()}"
    return ImportSource(_decode_name(title), external_id, list(map(create_file_scan, files)))


def _walk_directories(root: Path, failures: list[Failure]) -> Iterator[tuple[Path, list[str]]]:
    """Follow symbolic links, but skip visited directories and Drollery's data directories."""

    def record_error(error: OSError) -> None:
        failures.append(Failure(error.filename, f"{error.strerror}."))

    visited = set()
    for name, subdirectories, names in os.walk(root, onerror=record_error, followlinks=True):
        directory = Path(name)
        if directory.resolve() in visited or LOCK_FILE in names:
            subdirectories.clear()
            continue
        visited.add(directory.resolve())
        subdirectories[:] = sorted(filter(is_user_file, subdirectories), key=build_natural_sort_key)
        yield directory, [n for n in names if is_user_file(n) and not (directory / n).is_fifo()]


def _sort_paths(directory: Path, names: Iterable[str]) -> list[Path]:
    return [directory / name for name in sorted(names, key=build_natural_sort_key)]


def _is_book(name: str) -> bool:
    return name.lower().endswith(BOOK_SUFFIXES)


def _decode_name(name: str) -> str:
    """Replace the bytes of a file name that are not valid UTF-8."""
    return os.fsencode(name).decode(errors="replace")
