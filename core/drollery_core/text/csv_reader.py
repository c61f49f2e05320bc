"""Reads text and CSV files as people save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from bs4.dammit import UnicodeDammit

from drollery_core.errors import InvalidError
from drollery_core.text.normalization import normalize_name

DELIMITERS = ",;\t|"
HEADER_LINES = 20
"""How many lines are searched for the header, which may follow titles and notes."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    """One for each heading."""


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[Row]


def decode_text(content: bytes) -> str:
    if not content:
        return ""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup
    if text is None or "\0" in text or decoded.contains_replacement_characters:
        raise InvalidError("This is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return re.sub(r"\r+\n?", "\n", text).rstrip("\x1a")


def read_table(content: bytes, score_header: Callable[[Sequence[str]], int]) -> Table | None:
    """Use as the header the first line and delimiter with the highest `score_header` above 0."""
    text = decode_text(content)
    first_lines = list(islice(io.StringIO(text), HEADER_LINES))
    candidates = [
        (skipped_count, delimiter)
        for skipped_count in range(len(first_lines))
        for delimiter in DELIMITERS
    ]
    headers = {
        candidate: _parse_header(first_lines[candidate[0] :], candidate[1])
        for candidate in candidates
    }
    best = max(candidates, key=lambda candidate: score_header(headers[candidate]), default=None)
    if not best or not score_header(headers[best]):
        return None
    return Table(headers[best], list(_iterate_rows(text, *best, headers[best])))


def _parse_header(lines: list[str], delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    return [normalize_name(cell) for cell in cells]


def _iterate_rows(
    text: str, skipped_count: int, delimiter: str, header: list[str]
) -> Iterator[Row]:
    """Skip repeated headers, and rows without a letter or digit."""
    lines = islice(io.StringIO(text), skipped_count, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    width, line = len(header), skipped_count + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row] + [""] * (width - len(row))
            if any(cells[width:]):
                raise InvalidError(
                    f"line {line} has more cells than the header. Put its text in quotes."
                )
            is_blank = not re.search(r"[^\W_]", "".join(cells))
            if not is_blank and not all(
                map(lambda a, b: normalize_name(a) == b, cells, header, strict=False)
            ):
                yield Row(line, cells[:width])
            line = skipped_count + reader.line_num + 1
    except csv.Error as error:
        raise InvalidError(f"line {line} is not valid CSV ({error}). Check its quotes.") from error
