"""Parses COCO. A category that is not a region kind becomes a tag."""

from typing import Any

from drollery_catalog.domain.annotations.types import (
    REGION_KINDS,
    AnnotatedDocument,
    AnnotatedPage,
    Annotation,
    AnnotationFile,
    Shape,
    parse_size,
    parse_tags,
)
from drollery_catalog.domain.json_ld import to_list
from drollery_core.text.normalization import build_comparison_key


def parse_coco(coco: Any) -> AnnotationFile:
    """The result's pages are in the order of the file's images."""
    documents: dict[str, AnnotatedDocument] = {}
    pages = {_normalize_id(image["id"]): _parse_image(image, documents) for image in coco["images"]}
    if len(pages) != len(coco["images"]):
        raise ValueError("two images have the same id")
    file = AnnotationFile(list(pages.values()), list(documents.values()))
    names = {_normalize_id(category["id"]): category["name"] for category in coco["categories"]}
    urls = {_normalize_id(a["id"]): a["url"] for a in coco["annotations"] if "url" in a}
    for number, annotation in enumerate(coco["annotations"], 1):
        annotation_id = _normalize_id(annotation.get("id", number))
        parent_id = _normalize_id(annotation.get("parent_id") or "")
        image_id = _normalize_id(annotation["image_id"])
        category_id = _normalize_id(annotation["category_id"])
        if image_id not in pages or category_id not in names:
            raise ValueError(f"annotation {annotation_id} has an unknown image or category")
        kind, tags = build_comparison_key(names[category_id]), to_list(annotation.get("tags"))
        if kind == "text":
            file.skipped_count += 1
            continue
        if kind not in REGION_KINDS:
            kind, tags = "object" if parent_id else "", [names[category_id], *tags]
        name, shape = str(urls.get(annotation_id, annotation_id)), _parse_shape(annotation)
        pages[image_id].annotations.append(
            Annotation(name, shape, kind, parse_tags(tags), urls.get(parent_id, parent_id))
        )
    return file


def _normalize_id(value: object) -> str:
    """pandas writes the integer 7 as 7.0."""
    return str(value).removesuffix(".0")


def _parse_image(image: Any, documents: dict[str, AnnotatedDocument]) -> AnnotatedPage:
    if not image["file_name"]:
        raise ValueError(f"the image {image['id']} has no `file_name`")
    path = image["file_name"].strip().replace("\\", "/")
    title = str(image.get("book") or path.rpartition("/")[0].rpartition("/")[2])
    if title not in documents:
        documents[title] = AnnotatedDocument(
            title=title, tags=parse_tags(to_list(image.get("book_tags")))
        )
    return AnnotatedPage(
        url=str(image.get("canvas") or ""),
        file_name=path,
        original_file_name=str(image.get("original_file_name") or ""),
        label=str(image.get("label") or ""),
        document=documents[title],
        size=parse_size(image),
        tags=parse_tags(to_list(image.get("tags"))),
    )


def _parse_shape(annotation: Any) -> Shape:
    """A run-length encoded mask is reduced to its bounding box."""
    if len(annotation["bbox"]) != 4:
        raise ValueError("a `bbox` is not four numbers")
    x, y, width, height = map(float, annotation["bbox"])
    rings = annotation.get("segmentation")
    polygons = [list(map(float, ring)) for ring in rings if ring] if isinstance(rings, list) else []
    return Shape((x, y, width, height), polygons)
