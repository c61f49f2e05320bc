"""Pictures and tags as Web Annotations.

A picture is one annotation, whose id is its URL to cite. Its kind is a `classifying` body, and each
tag a `tagging` one. An object's target has its picture as its `scope`.
"""

from collections.abc import Iterator, Sequence

from drollery_catalog.domain.annotations.types import FILE_NAME_PROPERTY, TAG_PROPERTIES
from drollery_catalog.library_reader import TaggedPage, get_kind_name
from drollery_catalog.publishing import urls
from drollery_catalog.publishing.iiif import metadata, resources
from drollery_catalog.publishing.streaming import Json
from drollery_core.imaging.boxes import list_corners
from drollery_core.stubs.records_pb2 import Document, Picture
from drollery_core.stubs.tags_pb2 import Assignment


def build_document_annotation(document: Document, tags: Sequence[Assignment]) -> Json:
    target = resources.build_manifest_reference(document) | metadata.build_rights(document)
    return _build_tagging_annotation(
        urls.build_document_url(document.id, "annotations#tags"), tags, target
    )


def iterate_page_annotations(tagged: TaggedPage) -> Iterator[Json]:
    page = tagged.page
    canvas = resources.build_canvas_reference(page) | {
        FILE_NAME_PROPERTY: page.file_name,
        "partOf": [resources.build_manifest_reference(tagged.document)],
    }
    page_target = {"type": "SpecificResource", "source": canvas}
    if tags := tagged.tags[page.id]:
        yield _build_tagging_annotation(
            urls.build_page_url(page.id, "annotations#tags"), tags, page_target
        )
    for picture in tagged.pictures:
        target = page_target | {"selector": list(_iterate_selectors(picture))}
        if picture.parent:
            target["scope"] = urls.build_citation_url(page.id, picture.parent)
        yield {
            "id": urls.build_citation_url(page.id, picture.id),
            "type": "Annotation",
            "motivation": ["classifying", "tagging"],
            "body": [
                _build_textual_body("classifying", get_kind_name(picture)),
                *map(_build_tag_body, tagged.tags[picture.id]),
            ],
            "target": target,
        }


def _build_tagging_annotation(url: str, tags: Sequence[Assignment], target: Json) -> Json:
    body = {"body": [_build_tag_body(tag) for tag in tags]} if tags else {}
    return {"id": url, "type": "Annotation", "motivation": "tagging", **body, "target": target}


def _build_tag_body(tag: Assignment) -> Json:
    properties = {
        key: getattr(tag, field) for field, key in TAG_PROPERTIES.items() if getattr(tag, field)
    }
    return _build_textual_body("tagging", tag.name) | properties


def _build_textual_body(purpose: str, value: str) -> Json:
    return {"type": "TextualBody", "purpose": purpose, "value": value, "format": "text/plain"}


def _iterate_selectors(picture: Picture) -> Iterator[Json]:
    yield {
        "type": "FragmentSelector",
        "conformsTo": "http://www.w3.org/TR/media-frags/",
        "value": f"xywh={urls.format_xywh(picture)}",
    }
    points = [(point.x, point.y) for point in picture.outline]
    if points and points != list_corners(picture.box):
        # Mirador renders only `path` elements.
        path = "M" + " L".join(f"{x},{y}" for x, y in points) + " Z"
        svg = f'<svg xmlns="http://www.w3.org/2000/svg"><path d="{path}"/></svg>'
        yield {"type": "SvgSelector", "value": svg}
