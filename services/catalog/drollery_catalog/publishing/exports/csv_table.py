"""CSV, with a row for each picture and object."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Iterable

from drollery_catalog.library_reader import TaggedPage, get_kind_name
from drollery_catalog.publishing import urls
from drollery_core.auth.context import get_current_caller
from drollery_core.auth.permissions import is_curator_of
from drollery_core.stubs.records_pb2 import Picture

COLUMNS = (
    *("url", "document", "external_id", "page", "kind", "tags", "inherited_tags"),
    *("x", "y", "width", "height", "shelfmark", "earliest", "latest", "place", "maker", "medium"),
    *("rights", "attribution", "image", "parent"),
)
_FORMULA_START = re.compile('(^|;)(?=[ "]*[-=+@\uff0d\uff1d\uff0b\uff20])')
"""Also matches after a semicolon, which is the cell separator in many European locales."""


async def stream_export(pages: AsyncIterator[TaggedPage]) -> AsyncIterator[bytes]:
    yield encode_header()
    async for tagged in pages:
        for picture in tagged.pictures:
            yield encode_row(tagged, picture)


def encode_header(*leading_cells: str) -> bytes:
    """Excel detects UTF-8 only by the byte-order mark."""
    return BOM_UTF8 + _encode_line([*leading_cells, *COLUMNS])


def encode_row(tagged: TaggedPage, picture: Picture, *leading_cells: str) -> bytes:
    document, page, details = tagged.document, tagged.page, picture.details

    def join_tag_names(*node_ids: str) -> str:
        return "; ".join(dict.fromkeys(tag.name for id_ in node_ids for tag in tagged.tags[id_]))

    cells = {
        "url": urls.build_citation_url(page.id, picture.id),
        "document": document.title,
        "external_id": document.external_id
        if is_curator_of(get_current_caller(), document.museum)
        else "",
        "page": page.label,
        "kind": get_kind_name(picture),
        "tags": join_tag_names(picture.id),
        "inherited_tags": join_tag_names(document.id, page.id, picture.parent),
        **{name: getattr(picture.box, name) for name in ("x", "y", "width", "height")},
        **{field.name: value or "" for field, value in details.ListFields()},
        "rights": document.entry.rights,
        "attribution": "; ".join(wording.text for wording in document.entry.attribution),
        "image": urls.build_crop_url(picture),
        "parent": picture.parent and urls.build_citation_url(page.id, picture.parent),
    }
    return _encode_line([*leading_cells, *(cells.get(name, "") for name in COLUMNS)])


def _encode_line(cells: Iterable[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(
        _FORMULA_START.sub(r"\1'", " ".join(cell.split())) if isinstance(cell, str) else cell
        for cell in cells
    )
    return line.getvalue().encode()
