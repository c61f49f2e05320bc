"""Parses a CSV catalogue that has one row for each document or loose picture."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from drollery_catalog.domain.formats.dates import MAX_YEAR, parse_year_range
from drollery_catalog.domain.formats.field_aliases import map_fields_to_indices, normalize_heading
from drollery_catalog.domain.formats.record_builder import (
    ParseResult,
    create_details,
    create_entry_lines,
    create_images,
    create_untagged_wordings,
    finalize_record,
    resolve_url,
    strip_html,
)
from drollery_core.domain.metadata import TEXT_FIELDS
from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.stubs.imports_pb2 import CatalogueRecord, ColumnMapping, ImportPlan
from drollery_core.stubs.records_pb2 import DOCUMENT_KIND_PICTURES, Entry
from drollery_core.text.csv_reader import Row, Table, read_table
from drollery_core.text.normalization import normalize_name

MEDIA_TYPE = "text/csv; charset=utf-8"
MAX_ROWS = 100_000

_KEY_FIELDS = ("file", "identifier", "shelfmark", "title")
"""The first of these fields that has a column identifies the rows."""
_SCIENTIFIC_NOTATION = re.compile(r"\d[.,]\d+E\+\d\d")
_TOTAL_ROW = re.compile(r"(?:(?:grand )?totale?|totaal|sum|summe|gesamt)[\W\d]*", re.IGNORECASE)


def parse_catalogue(content: bytes, _url: str, plan: ImportPlan) -> ParseResult:
    explicit = {field.name: heading for field, heading in plan.columns.ListFields()}
    table = read_table(content, lambda headings: len(_map_columns(headings, explicit)))
    if not table:
        raise InvalidError(
            "This is not IIIF, LIDO, METS, or a table with a heading that Drollery knows, such as "
            "`title`. If it is a table, say which column holds the identifier."
        )
    if len(table.rows) > MAX_ROWS:
        raise TooLargeError(f"A table may have {MAX_ROWS:,} rows at most. Send it in parts.")
    indices = _map_columns(table.headings, explicit)
    if "file" in indices and "image" not in indices and _contains_urls(table, indices["file"]):
        indices["image"] = indices.pop("file")
    heading_list = ", ".join(filter(None, table.headings))
    for field, heading in explicit.items():
        if heading and field not in indices:
            raise InvalidError(f"There is no column {heading!r}. The columns are: {heading_list}.")
    key_field = next((field for field in _KEY_FIELDS if field in indices), None)
    if not key_field:
        raise InvalidError(
            f"Say which column holds the identifier. The columns are: {heading_list}."
        )

    for field in indices.keys() & {"date", "earliest", "latest"}:
        _reject_serial_dates(table, indices[field])
    records = list(_iterate_records(table, indices, indices[key_field]))
    columns = ColumnMapping(**{field: table.headings[index] for field, index in indices.items()})
    return ParseResult(records, headings=table.headings, columns=columns)


def _map_columns(headings: Sequence[str], explicit: dict[str, str]) -> dict[str, int]:
    keys = [normalize_heading(heading) for heading in headings]
    selected = {
        f: keys.index(normalize_heading(h))
        for f, h in explicit.items()
        if h and normalize_heading(h) in keys
    }
    return selected | {
        field: index
        for field, index in map_fields_to_indices(headings).items()
        if field not in explicit and index not in selected.values()
    }


def _contains_urls(table: Table, index: int) -> bool:
    """A column named "image" may contain URLs or file names."""
    return any(resolve_url(row.cells[index]) for row in table.rows)


def _reject_serial_dates(table: Table, index: int) -> None:
    """Spreadsheets store dates as days since 1900, and small values look like years."""
    numbers = [row for row in table.rows if re.fullmatch(r"\d{1,5}(\.\d+)?", row.cells[index])]
    serials = [r for r in numbers if float(r.cells[index]) > MAX_YEAR and r.cells[index] != "9999"]
    if 2 * len(serials) > len(numbers):
        raise InvalidError(
            f"The column {table.headings[index]!r} holds a spreadsheet's counts of days, such as "
            f"{serials[0].cells[index]} in line {serials[0].line}. Format it as dates first."
        )


def _iterate_records(
    table: Table, indices: dict[str, int], key_index: int
) -> Iterator[CatalogueRecord]:
    names = [normalize_name(row.cells[key_index]) for row in table.rows]
    if all(re.fullmatch(r"\d+\.0|", name) for name in names):  # pandas writes 7 as 7.0.
        names = [name.removesuffix(".0") for name in names]
    first_lines: dict[str, int] = {}
    for row, name in zip(table.rows, names, strict=True):
        record = _parse_row({f: row.cells[index] for f, index in indices.items()}, name, row.line)
        if not name:
            record.error = f"line {row.line} has no {table.headings[key_index]}."
        elif row is table.rows[-1] and _TOTAL_ROW.fullmatch(" ".join(row.cells).strip()):
            record.error = f"line {row.line} is a total, and no record. Delete it."
        elif _SCIENTIFIC_NOTATION.fullmatch(name):
            record.error = f"line {row.line}: a spreadsheet has rounded {name}. Format it as text."
        elif (first := first_lines.setdefault(name, row.line)) != row.line:
            record.error = f"line {row.line} repeats {name[:100]!r}, of line {first}."
        yield finalize_record(record, _serialize_row(table.headings, row), MEDIA_TYPE)


def _parse_row(cells: dict[str, str], name: str, line: int) -> CatalogueRecord:
    def get_cell(field: str) -> str:
        return cells.get(field, "")

    bounds = [date for date in (get_cell("earliest"), get_cell("latest")) if date not in ("", "0")]
    is_range = len(bounds) == 2 and all(map(parse_year_range, bounds))
    dates = bounds if is_range else list(filter(None, [*bounds, get_cell("date")]))
    notes = [
        f"{date[:100]!r} is not read as a date." for date in dates if not parse_year_range(date)
    ]
    if get_cell("image") and not resolve_url(get_cell("image")):
        notes.append(f"{get_cell('image')[:100]!r} is not a web address.")
    return CatalogueRecord(
        identifier=name,
        kind=DOCUMENT_KIND_PICTURES,
        file=normalize_name(get_cell("file")),
        details=create_details(*dates, **{field: get_cell(field) for field in TEXT_FIELDS}),
        entry=Entry(
            titles=create_untagged_wordings(get_cell("title")),
            summary=create_untagged_wordings(get_cell("summary")),
            lines=create_entry_lines(date=create_untagged_wordings(get_cell("date"))),
            rights=strip_html(get_cell("rights")),
            attribution=create_untagged_wordings(get_cell("attribution")),
            homepage=resolve_url(get_cell("homepage")),
        ),
        images=create_images([resolve_url(get_cell("image"))]),
        note=f"line {line}: {' '.join(notes)}" if notes else "",
    )


def _serialize_row(headings: Sequence[str], row: Row) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([headings, row.cells])
    return text.getvalue().encode()
