"""The content of an annotation file, independent of its format, in the file's own coordinates."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from drollery_core.proto.reflection import get_descriptor, get_field_rule
from drollery_core.stubs.tags_pb2 import Assignment
from drollery_core.stubs.vocabulary_pb2 import CreateTagRequest
from drollery_core.text.normalization import normalize_name

type Size = tuple[float, float]
type Bounds = tuple[float, float, float, float]
"""x, y, width and height."""

REGION_KINDS = ("picture", "initial", "ornament", "object")
TAG_PROPERTIES = {
    "description": "dcterms:description",
    "link": "rdfs:seeAlso",
    "group": "dcterms:isPartOf",
    "doubt": "rdfs:comment",
}
"""Maps Assignment fields to properties of a tag's body. Standard contexts define the prefixes."""
FILE_NAME_PROPERTY = "dcterms:identifier"
"""The canvas property with the scan's file name, by which another installation finds the page."""
_MAX_LENGTHS = {
    f.name: get_field_rule(f).max_length for f in get_descriptor(CreateTagRequest).fields
}


@dataclass(frozen=True)
class Shape:
    box: Bounds
    polygons: list[list[float]] = field(default_factory=list)
    """Each is a flat list of alternating x and y."""
    frame: Size | None = None
    """The page's size in the shape's units, if these differ from the annotated page's."""

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, chain(self.box, *self.polygons))):
            raise ValueError("a coordinate is not a finite number")
        if any(len(polygon) % 2 for polygon in self.polygons):
            raise ValueError("a polygon has an odd number of coordinates")


@dataclass(frozen=True)
class Annotation:
    """A region. For an object, `parent_name` is the `name` of its picture's annotation."""

    name: str
    shape: Shape
    kind: str = ""
    tags: list[Assignment] = field(default_factory=list)
    parent_name: str = ""


@dataclass(eq=False)
class AnnotatedDocument:
    url: str = ""
    title: str = ""
    tags: list[Assignment] = field(default_factory=list)


@dataclass(eq=False)
class AnnotatedPage:
    """A COCO image or an IIIF canvas."""

    url: str = ""
    file_name: str = ""
    original_file_name: str = ""
    """The scan's file name. In Drollery's COCO export, `file_name` is a generated name."""
    label: str = ""
    document: AnnotatedDocument | None = None
    size: Size | None = None
    position: tuple[int, int] | None = None
    """The canvas's index in its manifest, and the manifest's canvas count."""
    annotations: list[Annotation] = field(default_factory=list)
    tags: list[Assignment] = field(default_factory=list)

    def __str__(self) -> str:
        return repr(self.file_name or self.label or self.url)


@dataclass
class AnnotationFile:
    pages: list[AnnotatedPage] = field(default_factory=list)
    documents: list[AnnotatedDocument] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    skipped_count: int = 0


def parse_size(node: Any) -> Size | None:
    if not (node.get("width") or node.get("height")):
        return None
    size = float(node.get("width") or 0), float(node.get("height") or 0)
    if not all(1 <= side < math.inf for side in size):
        raise ValueError("a width or a height is not a positive number")
    return size


def parse_tag(name: object, **properties: str) -> list[Assignment]:
    """Return a list of the one tag, or an empty list if `name` is blank."""
    if not isinstance(name, str | int):
        raise ValueError("a tag is not a string")
    fields = {"name": normalize_name(str(name)), **properties}
    for field_name, text in fields.items():
        if len(text) > _MAX_LENGTHS.get(field_name, _MAX_LENGTHS["description"]):
            raise ValueError(f"the {field_name} of the tag {fields['name'][:40]!r} is too long")
    if not re.fullmatch(r"https?://[^\s/]\S*", fields.get("link", "")):
        fields.pop("link", None)
    return [Assignment(**fields)] if fields["name"] else []  # type: ignore[arg-type]


def parse_tags(names: Iterable[object]) -> list[Assignment]:
    return [tag for name in names for tag in parse_tag(name)]
