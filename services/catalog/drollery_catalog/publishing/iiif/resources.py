"""Builds collections, manifests and canvases. Callers stream the potentially long `items`."""

import re
from collections.abc import Sequence

from drollery_catalog.publishing import urls
from drollery_catalog.publishing.iiif import metadata
from drollery_catalog.publishing.streaming import Json
from drollery_core.imaging.image_sizes import compute_confined_size
from drollery_core.proto.reflection import get_enum_names
from drollery_core.stubs.accounts_pb2 import Museum
from drollery_core.stubs.records_pb2 import DOCUMENT_KIND_BOOK, Direction, Document, Page
from drollery_core.stubs.tags_pb2 import Assignment

CONTEXT = "http://iiif.io/api/presentation/3/context.json"
MEDIA_TYPE = f'application/ld+json;profile="{CONTEXT}"'

THUMBNAIL_SIDE = 256


def build_collection(museum: Museum) -> Json:
    return {
        "id": urls.build_collection_url(museum.id),
        "type": "Collection",
        "label": metadata.build_label(museum.name),
    }


def build_manifest_reference(document: Document) -> Json:
    return {
        "id": urls.build_document_url(document.id),
        "type": "Manifest",
        "label": metadata.build_title(document),
    }


def build_manifest(document: Document, museum: Museum, tags: Sequence[Assignment]) -> Json:
    homepage_urls = [urls.build_web_app_url(f"documents/{document.id}")]
    if re.fullmatch(r"https?://\S+", document.entry.homepage):
        homepage_urls.insert(0, document.entry.homepage)
    homepage = {"type": "Text", "label": metadata.build_title(document), "format": "text/html"}
    fields = {
        **build_manifest_reference(document),
        **metadata.build_summary(document),
        **metadata.build_rights(document),
        "metadata": metadata.build_metadata(document, tags),
        "provider": [_build_agent(museum)],
        "partOf": [build_collection(museum)],
        "homepage": [{"id": url, **homepage} for url in homepage_urls],
        "thumbnail": [_build_thumbnail(document.cover)] if document.cover else [],
        "viewingDirection": document.direction
        and get_enum_names(Direction.DESCRIPTOR)[document.direction],
        "behavior": [] if document.kind == DOCUMENT_KIND_BOOK else ["individuals"],
        "service": [_build_search_service(document)],
        "annotations": [
            _build_annotation_page(urls.build_document_url(document.id, "annotations"))
        ],
    }
    return {name: value for name, value in fields.items() if value}


def build_canvas_reference(page: Page) -> Json:
    return {
        "id": urls.build_page_url(page.id),
        "type": "Canvas",
        "label": metadata.build_label(page.label, page.labels),
        "width": page.width,
        "height": page.height,
    }


def build_canvas(page: Page) -> Json:
    url = urls.build_page_url(page.id)
    # The canvas keeps the page's coordinates. Its image states the pixels that its URL returns.
    width, height = compute_confined_size(page.width, page.height)
    image = _build_image(page.image, "max") | {"width": width, "height": height}
    painting = {
        "id": f"{url}#image",
        "type": "Annotation",
        "motivation": "painting",
        "body": image,
        "target": url,
    }
    return {
        **build_canvas_reference(page),
        "items": [_build_annotation_page(f"{url}#painting") | {"items": [painting]}],
        "annotations": [_build_annotation_page(urls.build_page_url(page.id, "annotations"))],
    }


def _build_agent(museum: Museum) -> Json:
    url = f"{urls.build_collection_url(museum.id)}#museum"
    return {"id": url, "type": "Agent", "label": metadata.build_label(museum.name)}


def _build_annotation_page(url: str) -> Json:
    return {"id": url, "type": "AnnotationPage"}


def _build_thumbnail(service: str) -> Json:
    return _build_image(service, f"!{THUMBNAIL_SIDE},{THUMBNAIL_SIDE}")


def _build_image(service: str, size: str) -> Json:
    return {
        "id": f"{service}/full/{size}/0/default.jpg",
        "type": "Image",
        "format": "image/jpeg",
        "service": [{"id": service, "type": "ImageService3", "profile": "level2"}],
    }


def _build_search_service(document: Document) -> Json:
    autocomplete = {
        "@id": urls.build_document_url(document.id, "autocomplete"),
        "@type": "AutoCompleteService1",
        "profile": "http://iiif.io/api/search/1/autocomplete",
    }
    return {
        "@id": urls.build_document_url(document.id, "search"),
        "@type": "SearchService1",
        "profile": "http://iiif.io/api/search/1/search",
        "service": [autocomplete],
    }
