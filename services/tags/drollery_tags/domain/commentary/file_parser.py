"""Reads commentaries from CSV, text and ZIP files, and finds the pages that they name."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.stubs.records_pb2 import Page
from drollery_core.text.csv_reader import decode_text, read_table
from drollery_core.text.filenames import build_natural_sort_key
from drollery_core.text.normalization import strip_accents

MAX_MEGABYTES, IN_PARTS = 16, "Send it in parts."
TABLE_SUFFIXES, TEXT_SUFFIXES = (".csv", ".tsv"), (".txt", ".md")

_PAGE_COLUMNS = ("page", "folio", "file", "pagina", "carta", "seite", "blatt", "feuillet")
_TEXT_COLUMNS = (
    *("text", "commentary", "comment", "description", "testo", "commento"),
    *("texte", "commentaire", "kommentar", "textus"),
)


@dataclass(frozen=True)
class Entry:
    page: str
    text: str
    where: str
    """Its line or its file, for messages."""


def parse_file(name: str, content: bytes) -> list[Entry]:
    path = PureWindowsPath(name)
    suffix = path.suffix.lower()
    if suffix == ".zip":
        return list(_parse_zip(content))
    if suffix in TEXT_SUFFIXES:
        return [Entry(path.stem, decode_text(content), name)]
    if suffix in TABLE_SUFFIXES:
        return _parse_table(content)
    raise InvalidError("Commentaries come in .csv, .txt or .zip files. Save it as one of those.")


def match_pages(
    entries: Iterable[Entry], pages: Iterable[Page]
) -> tuple[dict[str, str], list[str]]:
    """Return the joined text by page id, and a message for each entry that matches no one page."""
    ids_by_key: defaultdict[str, set[str]] = defaultdict(set)
    for page in pages:
        for name in (page.label, page.file_name):
            ids_by_key[_build_page_key(name)].add(page.id)
    texts: defaultdict[str, list[str]] = defaultdict(list)
    problems = []
    for entry in (entry for entry in entries if entry.text.strip()):
        page_ids = ids_by_key[_build_page_key(entry.page)]
        if len(page_ids) == 1:
            texts[min(page_ids)].append(entry.text.strip())
        else:
            count = f"{len(page_ids)} pages" if page_ids else "no page"
            problems.append(f"{entry.where}: the document has {count} named {entry.page!r}.")
    return {page: "\n".join(parts) for page, parts in texts.items()}, problems


def _build_page_key(name: str) -> str:
    """Return a key that is equal for "f. 7r", "007r" and "7 R"."""
    unprefixed = re.sub(r"^(?:f|fol|folio|c|p|page|bl|s)\.? ?(?=\d)", "", strip_accents(name))
    return build_natural_sort_key(unprefixed.replace(" ", ""))


def _parse_zip(content: bytes) -> Iterator[Entry]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if _is_commentary(member.filename)]
            if sum(member.file_size for member in members) > MAX_MEGABYTES << 20:
                raise TooLargeError(f"The ZIP holds over {MAX_MEGABYTES} MB of text. {IN_PARTS}")
            for member in members:
                try:
                    with archive.open(member) as file:
                        yield from parse_file(member.filename, file.read(member.file_size))
                except InvalidError as error:
                    raise InvalidError(f"{member.filename}: {error}") from error
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InvalidError(f"The ZIP file cannot be read: {error}.") from error


def _is_commentary(name: str) -> bool:
    path = PureWindowsPath(name)
    return path.suffix.lower() in (*TABLE_SUFFIXES, *TEXT_SUFFIXES) and not path.name.startswith(
        "."
    )


def _parse_table(content: bytes) -> list[Entry]:
    table = read_table(content, lambda headings: _find_columns(headings) is not None)
    if not table or not (columns := _find_columns(table.headings)):
        raise InvalidError("The table needs a header that names the columns `page` and `text`.")
    page, text = columns
    return [Entry(row.cells[page], row.cells[text], f"line {row.line}") for row in table.rows]


def _find_columns(headings: Sequence[str]) -> tuple[int, int] | None:
    header = [strip_accents(heading) for heading in headings]
    pages, texts = (
        [header.index(name) for name in names if name in header]
        for names in (_PAGE_COLUMNS, _TEXT_COLUMNS)
    )
    return (pages[0], texts[0]) if pages and texts else None
