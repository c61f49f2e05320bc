"""Parses simple and qualified Dublin Core."""

import re

from drollery_catalog.domain.formats.record_builder import (
    create_details,
    create_entry_lines,
    create_images,
    resolve_url,
    strip_html,
)
from drollery_catalog.domain.formats.xml_reader import Element, find_text, find_texts, find_wordings
from drollery_core.stubs.imports_pb2 import CatalogueRecord
from drollery_core.stubs.records_pb2 import Entry

_METADATA_ELEMENTS = (
    "creator",
    "contributor",
    "date",
    "publisher",
    "subject",
    "type",
    "format",
    "coverage",
)
_NON_DESCRIPTIVE = re.compile(r"[\d/]|^(pdf|jpe?g|tiff?|png|html|xml|text|image)$", re.IGNORECASE)
_IMAGE = re.compile(r"\.(jpe?g|png|tiff?|jp2|webp)$", re.IGNORECASE)


def parse_record(dc: Element, _url: str) -> CatalogueRecord:
    links = [url for text in find_texts(dc, "identifier", "relation") if (url := resolve_url(text))]
    # Repositories also list the deposit timestamp, so prefer a date without a time.
    dates = sorted(find_texts(dc, "created", "date"), key=lambda date: ":" in date)
    rights = find_texts(dc, "license", "rights")
    return CatalogueRecord(
        identifier=find_text(dc, "identifier"),
        details=create_details(
            *dates[:1],
            maker="; ".join(find_texts(dc, "creator")),
            place=find_text(dc, "spatial") or _get_first_descriptive_text(dc, "coverage"),
            medium=find_text(dc, "medium") or _get_first_descriptive_text(dc, "format"),
        ),
        entry=Entry(
            titles=find_wordings(dc, "title"),
            summary=find_wordings(dc, "description"),
            lines=create_entry_lines(
                **{name: find_wordings(dc, name) for name in _METADATA_ELEMENTS}
            ),
            rights=next(filter(resolve_url, rights), strip_html("\n".join(rights))),
            homepage=next((url for url in links if not _IMAGE.search(url)), ""),
        ),
        images=create_images(filter(_IMAGE.search, links)),
    )


def _get_first_descriptive_text(dc: Element, path: str) -> str:
    """Skip periods, sizes and file types, which share elements with places and materials."""
    return next((text for text in find_texts(dc, path) if not _NON_DESCRIPTIVE.search(text)), "")
