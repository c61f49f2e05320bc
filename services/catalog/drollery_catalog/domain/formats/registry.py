"""Selects the parser for a catalogue's content. Register a new format here."""

from collections.abc import Callable, Iterator

from lxml import etree

from drollery_catalog.domain.formats import csv_catalogue, dublin_core, iiif, lido, mets, mods, oai
from drollery_catalog.domain.formats.record_builder import (
    ParseResult,
    compute_digest,
    finalize_record,
    truncate_identifier,
)
from drollery_catalog.domain.formats.xml_reader import Element, get_local_name, parse_xml
from drollery_catalog.domain.html_detection import describe_html_page
from drollery_core.errors import InvalidError
from drollery_core.stubs.imports_pb2 import CatalogueRecord, ImportPlan

PARSERS_BY_ELEMENT: dict[str, Callable[[Element, str], CatalogueRecord]] = {
    "dc": dublin_core.parse_record,
    "qualifieddc": dublin_core.parse_record,
    "lido": lido.parse_record,
    "mets": mets.parse_record,
    "mods": mods.parse_record,
}
"""XML records by local name. They may be the root, in a wrapper, or in an OAI-PMH response."""


def _parse_xml_catalogue(content: bytes, url: str, _plan: ImportPlan) -> ParseResult:
    root = parse_xml(content)
    if get_local_name(root) == "OAI-PMH":
        return oai.parse_response(root, url, lambda metadata: list(_iterate_records(metadata, "")))
    if records := list(_iterate_records(root, url)):
        return ParseResult(records)
    raise InvalidError(
        f"This XML holds no record that Drollery reads: {', '.join(PARSERS_BY_ELEMENT)}."
    )


PARSERS_BY_FIRST_BYTE: dict[bytes, Callable[[bytes, str, ImportPlan], ParseResult]] = {
    b"{": iiif.parse_catalogue,
    b"<": _parse_xml_catalogue,
}
"""Any other content is parsed as CSV."""

_BOM_AND_WHITESPACE = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"


def parse_catalogue(content: bytes, url: str, plan: ImportPlan) -> ParseResult:
    """`url` is the origin of `content`, or empty for an uploaded file."""
    if not content.strip():
        raise InvalidError("It is empty.")
    if html_page := describe_html_page(content):
        raise InvalidError(f"This is {html_page}, and not a catalogue.")
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InvalidError("This is a workbook or an archive. Save its table as CSV.")
    parser = PARSERS_BY_FIRST_BYTE.get(
        content[:1000].lstrip(_BOM_AND_WHITESPACE)[:1], csv_catalogue.parse_catalogue
    )
    result = parser(content, url, plan)
    for record in result.records:
        if record.identifier or record.error:
            continue
        if len(result.records) == 1:
            record.identifier = truncate_identifier(url or compute_digest(content))
        else:
            record.error = "The record has no identifier."
    return result


def _iterate_records(element: Element, url: str) -> Iterator[CatalogueRecord]:
    if parser := PARSERS_BY_ELEMENT.get(get_local_name(element)):
        original = etree.tostring(element, encoding="utf-8", with_tail=False)
        yield finalize_record(parser(element, url), original, "application/xml")
    else:
        for child in element:
            yield from _iterate_records(child, url)
