"""Converts the selectors of a Web Annotation to a shape."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote

import svgelements  # type: ignore[import-untyped]
from lxml import etree

from drollery_catalog.domain.annotations.types import Shape, Size
from drollery_catalog.domain.json_ld import to_list

PERCENT_FRAME = (100.0, 100.0)
POINTS_PER_CURVE = 8
MAX_SVG_CHARACTERS = 200_000


_XYWH = re.compile(r"xywh=(pixel:|percent:|pct:)?([^&]*)")
_SHAPES = {
    "path": svgelements.Path,
    "polygon": svgelements.Polygon,
    "polyline": svgelements.Polyline,
    "rect": svgelements.Rect,
    "circle": svgelements.Circle,
    "ellipse": svgelements.Ellipse,
}


def parse_selectors(selectors: Sequence[Any]) -> Shape:
    """Combine the selectors of one region: a fragment gives the box, and SVG the outline."""
    box = outline = None
    for selector in _flatten_choices(selectors):
        value = str(selector.get("value") or selector.get("chars") or "")
        if selector.get("region"):
            box = _parse_fragment(f"xywh={selector['region']}")
        elif value.lstrip().startswith("<"):
            outline = _parse_svg(value)
        else:
            box = _parse_fragment(value) or box
    if box and outline and box.frame == outline.frame:
        return Shape(box.box, outline.polygons, box.frame)
    if shape := outline or box:
        return shape
    raise ValueError("its selector is neither an `xywh` fragment nor a shape in SVG")


def _flatten_choices(selectors: Sequence[Any]) -> Iterator[dict[str, Any]]:
    for selector in selectors:
        if isinstance(selector, dict):
            yield selector
            for choice in ("default", "item", "items"):
                yield from _flatten_choices(to_list(selector.get(choice)))


def _parse_fragment(text: str) -> Shape | None:
    match = _XYWH.search(unquote(text))
    if not match:
        return None
    try:
        x, y, width, height = map(float, match[2].split(","))
    except ValueError:
        raise ValueError(f"{match[0][:80]!r} is not four numbers") from None
    return Shape(
        (x, y, width, height), frame=None if match[1] in (None, "pixel:") else PERCENT_FRAME
    )


def _parse_svg(text: str) -> Shape | None:
    if len(text) > MAX_SVG_CHARACTERS:
        raise ValueError(f"its SVG is over {MAX_SVG_CHARACTERS} characters long")
    # Many tools leave the namespace's prefix undeclared.
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    root = etree.fromstring(text.strip().encode(), parser)
    if root is None:
        return None
    polygons = [
        polygon for element in root.iter(etree.Element) for polygon in _iterate_polygons(element)
    ]
    if not polygons:
        return None
    xs, ys = ([value for ring in polygons for value in ring[axis::2]] for axis in (0, 1))
    return Shape(
        (min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)), polygons, _get_frame(root)
    )


def _get_frame(root: etree._Element) -> Size | None:
    box = svgelements.Viewbox(root.get("viewBox"))
    covers_page = box.x == box.y == 0 and box.width and box.height
    return (box.width, box.height) if covers_page else None


def _iterate_polygons(element: etree._Element) -> Iterator[list[float]]:
    shape_type = _SHAPES.get(re.split("[}:]", str(element.tag))[-1])
    if not shape_type:
        return
    geometry = {
        k: v for k, v in element.items() if re.fullmatch("d|points|[cr]?[xy]|r|width|height", k)
    }
    transform = " ".join(e.get("transform", "") for e in [element, *element.iterancestors()][::-1])
    try:
        path = abs(svgelements.Path(shape_type(geometry)) * svgelements.Matrix(transform))
        rings = [list(_iterate_points(part)) for part in path.as_subpaths()]
    except ArithmeticError, AttributeError, LookupError, TypeError, ValueError:
        raise ValueError("its SVG cannot be read") from None
    for points in rings:
        if len(points) > 2:
            open_ring = points[:-1] if points[-1] == points[0] else points
            yield [value for point in open_ring for value in point]


def _iterate_points(path: Any) -> Iterator[tuple[float, float]]:
    for segment in path:
        if isinstance(segment, svgelements.Curve):
            points = [
                segment.point(step / POINTS_PER_CURVE) for step in range(1, POINTS_PER_CURVE + 1)
            ]
        else:
            points = [] if isinstance(segment, svgelements.Close) else [segment.end]
        yield from ((float(point.x), float(point.y)) for point in points)
