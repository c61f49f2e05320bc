"""Reads the pages and region labels of a COCO file."""

import json
import math
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from drollery.file_errors import translate_json_errors
from drollery_core.errors import InvalidError
from drollery_core.text.normalization import build_comparison_key

REGION_KINDS = {"picture", "initial", "ornament"}


@dataclass(frozen=True)
class Label:
    """`box` is (x, y, width, height). `polygons` are flat lists of x and y, and may be empty."""

    category: str
    box: tuple[float, ...]
    polygons: list[list[float]]


@dataclass(frozen=True)
class LabelledPage:
    """`size` is the image size that the labels refer to, if the file states it."""

    file: Path
    book: str
    size: tuple[float, float] | None
    incomplete_kinds: frozenset[str]
    labels: list[Label] = field(default_factory=list)


def read_coco(path: Path) -> tuple[list[LabelledPage], set[str]]:
    """Return the pages and category names. `path` is the file, or a directory that contains it."""
    files = [path] if path.is_file() else sorted(path.glob("[!.]*.json"))
    files = [file for file in files if file.name == "annotations.json"] or files
    if len(files) != 1:
        raise InvalidError(f"{path} must contain annotations.json, or be the COCO file itself.")
    with translate_json_errors(files[0]):
        coco = json.loads(files[0].read_bytes())
        names = {_parse_id(c["id"]): build_comparison_key(c["name"]) for c in coco["categories"]}
        pages = {_parse_id(i["id"]): _parse_image(i, files[0].parent) for i in coco["images"]}
        if len(pages) != len(coco["images"]):
            raise ValueError("two images have the same id")
        for annotation in coco["annotations"]:
            page = pages[_parse_id(annotation["image_id"])]
            if (category := names[_parse_id(annotation["category_id"])]) in REGION_KINDS:
                page.labels.append(_parse_label(category, annotation))
    return list(pages.values()), set(names.values())


def _parse_id(value: object) -> str:
    return str(value).removesuffix(".0")  # pandas writes the id 7 as 7.0.


def _parse_image(image: Any, directory: Path) -> LabelledPage:
    name = image["file_name"].strip().replace("\\", "/")
    file = directory / name if (directory / name).exists() else directory / "images" / name
    size = float(image.get("width") or 0), float(image.get("height") or 0)
    if any(size) and not all(1 <= side < math.inf for side in size):
        raise ValueError(f"the width or height of {name} is not a positive number")
    incomplete_kinds = frozenset(map(build_comparison_key, image.get("incomplete") or ()))
    book = str(image.get("book") or file.parent.name)
    return LabelledPage(file, book, size if any(size) else None, incomplete_kinds)


def _parse_label(category: str, annotation: Any) -> Label:
    """A run-length encoded mask is ignored, and only its box is used."""
    box, rings = tuple(map(float, annotation["bbox"])), annotation.get("segmentation")
    polygons = [list(map(float, ring)) for ring in rings if ring] if isinstance(rings, list) else []
    if len(box) != 4 or any(len(polygon) % 2 for polygon in polygons):
        raise ValueError("a `bbox` is not four numbers, or a polygon has an x without its y")
    if not all(map(math.isfinite, chain(box, *polygons))):
        raise ValueError("a coordinate is not a finite number")
    return Label(category, box, polygons)
