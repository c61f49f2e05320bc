"""Parses METS: an ordered list of pages with a MODS or Dublin Core description."""

import re
from collections.abc import Iterator

from drollery_catalog.domain.formats import dublin_core, mods
from drollery_catalog.domain.formats.record_builder import (
    create_untagged_wordings,
    resolve_url,
    strip_html,
)
from drollery_catalog.domain.formats.xml_reader import (
    Element,
    find_all,
    find_text,
    find_wordings,
    get_attribute,
    get_local_name,
)
from drollery_core.stubs.imports_pb2 import CatalogueRecord, RemoteImage
from drollery_core.text.filenames import build_natural_sort_key

_USE_PATTERNS = (
    "ORIGINAL|MASTER|ARCHIV",
    "MAX|HIGH|LARGE",
    "DEFAULT",
    "MIN|LOW|SMALL|PREVIEW|TEASER",
    "THUMB",
)
"""USE values from the largest images to the smallest. Any other value ranks as DEFAULT."""


def parse_record(mets: Element, url: str) -> CatalogueRecord:
    description = _find_description(mets)
    record = (
        mods.parse_record if get_local_name(description) == "mods" else dublin_core.parse_record
    )(description, url)
    record.identifier = record.identifier or get_attribute(mets, "OBJID")
    entry = record.entry
    entry.titles.extend(
        [] if entry.titles else create_untagged_wordings(get_attribute(mets, "LABEL"))
    )
    entry.attribution.extend(find_wordings(mets, "amdSec//rights/owner"))
    entry.rights = entry.rights or strip_html(find_text(mets, "amdSec//rights/license"))
    entry.homepage = entry.homepage or resolve_url(find_text(mets, "amdSec//links/presentation"))
    if pages := list(_iterate_pages(mets, url)):
        del record.images[:]
        record.images.extend(pages)
    return record


def _find_description(mets: Element) -> Element:
    """Return the description of the whole work. Those of chapters may precede it."""
    descriptions = {
        get_attribute(section, "ID"): element
        for section in find_all(mets, "dmdSec")
        for element in (find_all(section, "/mods", "/dc") or _find_unwrapped_dublin_core(section))[
            :1
        ]
    }
    referenced_ids = [
        key
        for div in find_all(mets, "structMap//div")
        for key in get_attribute(div, "DMDID").split()
    ]
    ordered = (descriptions[key] for key in (*referenced_ids, *descriptions) if key in descriptions)
    return next(ordered, mets.makeelement("mods"))


def _find_unwrapped_dublin_core(section: Element) -> list[Element]:
    return [data for data in find_all(section, "/xmlData") if find_all(data, "title")]


def _rank_use(use: str) -> int:
    ranks = (rank for rank, pattern in enumerate(_USE_PATTERNS) if re.search(pattern, use.upper()))
    return next(ranks, _USE_PATTERNS.index("DEFAULT"))


def _iterate_pages(mets: Element, url: str) -> Iterator[RemoteImage]:
    files = {
        get_attribute(file, "ID"): (
            _rank_use(get_attribute(file, "USE") or get_attribute(group, "USE")),
            resolve_url(get_attribute(location, "href"), url),
        )
        for group in find_all(mets, "fileSec//fileGrp")
        for file in find_all(group, "file")
        for location in find_all(file, "FLocat")[:1]
        if (get_attribute(file, "MIMETYPE") or "image/").lower().startswith("image/")
    }
    struct_maps = sorted(
        find_all(mets, "structMap"), key=lambda m: get_attribute(m, "TYPE").upper() != "PHYSICAL"
    )
    divs = find_all(struct_maps[0], "/div") if struct_maps else []
    for div in sorted(divs, key=lambda div: build_natural_sort_key(get_attribute(div, "ORDER"))):
        file_ids = [
            get_attribute(pointer, "FILEID") for pointer in find_all(div, "fptr", "fptr//area")
        ]
        candidates = sorted(files[key] for key in file_ids if key in files)
        if candidates or get_attribute(div, "TYPE").lower() == "page":
            yield RemoteImage(
                identifier=get_attribute(div, "ID"),
                labels=create_untagged_wordings(
                    get_attribute(div, "ORDERLABEL") or get_attribute(div, "LABEL")
                ),
                url=next((href for _, href in candidates if href), ""),
            )
