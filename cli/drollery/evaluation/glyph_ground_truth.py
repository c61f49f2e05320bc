"""Reads books whose glyphs are labelled in truth.json."""

import json
from dataclasses import dataclass
from pathlib import Path

from drollery.evaluation.glyph_metrics import TrueGlyph
from drollery.file_errors import translate_json_errors
from drollery.options import TEXT_DIRECTIONS
from drollery_core.errors import InvalidError

FILE_NAME = "truth.json"


@dataclass(frozen=True)
class LabelledBook:
    """`glyphs` are in reading order, and the `page` of each is the path of its scan."""

    name: str
    writing: str
    files: list[Path]
    glyphs: list[TrueGlyph]


def read_books(path: Path) -> list[LabelledBook]:
    """`path` is a truth.json, a book's directory, or a directory of such directories."""
    files = [path] if path.is_file() else [*path.glob(FILE_NAME)] or path.glob(f"[!.]*/{FILE_NAME}")
    if not (books := [_read_book(file) for file in sorted(files)]):
        raise InvalidError(
            f"{path} must contain {FILE_NAME}, or directories that each contain one."
        )
    return books


def _read_book(file: Path) -> LabelledBook:
    with translate_json_errors(file):
        truth, directory = json.loads(file.read_bytes()), file.resolve().parent
        if truth["reading_order"] not in TEXT_DIRECTIONS:
            raise ValueError(f"reading_order must be {' or '.join(TEXT_DIRECTIONS)}")
        book = LabelledBook(directory.name, truth["reading_order"], [], [])
        for page in truth["pages"]:
            book.files.append(directory / page["file"])
            for glyph in page["glyphs"]:
                x, y, width, height = (round(float(value)) for value in glyph["box"])
                box = (x, y, width, height)
                book.glyphs.append(TrueGlyph(str(book.files[-1]), box, str(glyph["text"])))
        if len(set(book.files)) < len(book.files):
            raise ValueError("two pages have the same file")
    return book
