"""Converts stored records to responses."""

from drollery_core.auth.permissions import is_curator_of
from drollery_core.domain.metadata import inherit_details
from drollery_core.domain.provenance import list_conflicts
from drollery_core.stubs import records_pb2 as records
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.records_pb2 import (
    REGION_KIND_OBJECT,
    Document,
    Page,
    Picture,
)


def build_image_url(page_id: str, caller: Caller) -> str:
    return f"{caller.origin}/iiif/3/{page_id}"


def build_page_response(page: Page, document: Document, caller: Caller) -> Page:
    """Return `page` with its URLs, and with its objects separated from its pictures."""
    response = Page()
    response.CopyFrom(page)
    response.image = build_image_url(page.id, caller) if page.pyramid else ""
    if not is_curator_of(caller, document.museum):
        response.external_id = ""
    del response.pictures[:]
    for picture in page.pictures:
        regions = response.objects if picture.kind == REGION_KIND_OBJECT else response.pictures
        regions.append(picture)
        populate_picture(regions[-1], document, page.id, page.label, caller)
    return response


def populate_picture(
    picture: Picture, document: Document, page_id: str, label: str, caller: Caller
) -> None:
    picture.museum, picture.document, picture.page = document.museum, document.id, page_id
    picture.document_title, picture.page_label = document.title, label
    picture.details.CopyFrom(inherit_details(picture.own_details, document.details))
    picture.rights = document.entry.rights
    picture.attribution.extend(document.entry.attribution)
    picture.image = build_image_url(page_id, caller)


def populate_document(document: Document, caller: Caller) -> None:
    """Set the fields that are not stored: the conflicts, the cover's URL and the direction."""
    document.progress.SetInParent()
    document.cover = document.cover and build_image_url(document.cover, caller)
    if is_curator_of(caller, document.museum):
        document.conflicts.extend(list_conflicts(document))
    else:
        document.external_id = ""
    document.direction = document.direction or _get_default_direction(document)


def _get_default_direction(document: Document) -> records.Direction.ValueType:
    if document.writing == records.WRITING_VERTICAL_RL:
        return records.DIRECTION_RIGHT_TO_LEFT
    return records.DIRECTION_LEFT_TO_RIGHT
