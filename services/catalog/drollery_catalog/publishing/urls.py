"""Builds public URLs at the origin of the caller's request."""

from drollery_core.auth.context import get_current_caller
from drollery_core.stubs.records_pb2 import Picture


def build_collection_url(museum_id: str) -> str:
    return f"{get_current_caller().origin}/iiif/museums/{museum_id}/collection"


def build_document_url(document_id: str, suffix: str = "manifest") -> str:
    return f"{get_current_caller().origin}/iiif/documents/{document_id}/{suffix}"


def build_page_url(page_id: str, suffix: str = "canvas") -> str:
    return f"{get_current_caller().origin}/iiif/pages/{page_id}/{suffix}"


def build_citation_url(page_id: str, picture_id: str) -> str:
    """The URL includes `page_id`, so that it still resolves after the picture is deleted."""
    return f"{get_current_caller().origin}/cite/{page_id}/{picture_id}"


def build_crop_url(picture: Picture) -> str:
    return f"{picture.image}/{format_xywh(picture)}/max/0/default.jpg"


def build_web_app_url(route: str) -> str:
    return f"{get_current_caller().origin}/#/{route}"


def format_xywh(picture: Picture) -> str:
    box = picture.box
    return f"{box.x},{box.y},{box.width},{box.height}"
