"""Merges a file's regions with a page's existing regions.

An annotation that matches an existing region reuses it, so imports are idempotent. A detected
region takes the file's shape and kind; one that a curator drew or confirmed keeps its own. A region
that a curator deleted, moved, merged or split is not recreated.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from drollery_catalog.domain.annotations.types import AnnotatedPage, Annotation, Size
from drollery_core.domain.page_bounds import MAX_OUTLINE_POINTS, clip_box
from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.imaging.boxes import (
    compute_area,
    compute_intersection_area,
    compute_iou,
    list_corners,
)
from drollery_core.proto.reflection import get_enum_values
from drollery_core.stubs.corrections_pb2 import CorrectPageRequest
from drollery_core.stubs.records_pb2 import (
    REGION_KIND_OBJECT,
    REGION_KIND_PICTURE,
    Box,
    Page,
    Picture,
    Point,
    RegionKind,
)

SAME_REGION_IOU, WHOLE_IMAGE_FRACTION = 0.5, 0.9
"""The minimum IoU to match a page's region, and area fraction to match a whole loose picture."""
MIN_COVERAGE = 0.8
"""The fraction of a region that must lie in a merged picture, or in the parts of a split one."""
MAX_ASPECT_DISTORTION = 1.1
"""A larger ratio between the aspect ratios indicates a different or a rotated image."""
MAX_ANNOTATIONS = MAX_POINTS = 1000


@dataclass(eq=False)
class TargetRegion:
    """A region in page pixels, with its source annotations. `id` is the matching picture's."""

    box: Box
    outline: list[Point]
    kind: RegionKind.ValueType
    annotations: list[Annotation] = field(default_factory=list)
    parent_id: str = ""
    id: str = ""
    is_superseded: bool = False


def build_target_regions(
    page: Page, annotated: AnnotatedPage, is_standalone: bool, problems: list[str]
) -> list[TargetRegion]:
    """Scale and deduplicate annotations. If `is_standalone`, one without a kind is an object."""
    if len(annotated.annotations) > MAX_ANNOTATIONS:
        raise InvalidError(f"A page may have {MAX_ANNOTATIONS} regions at most.")
    rings = [
        annotation.shape.polygons[0]
        for annotation in annotated.annotations
        if len(annotation.shape.polygons) == 1
    ]
    point_count = sum(len(ring[:: _get_stride(ring)]) for ring in rings if ring)
    if point_count > MAX_OUTLINE_POINTS:
        raise TooLargeError(
            f"A page may have {MAX_OUTLINE_POINTS:,} outline points at most, not {point_count:,}."
        )
    size, regions = _get_coordinate_size(page, annotated), dict[tuple[int, ...], TargetRegion]()
    for annotation in annotated.annotations:
        try:
            region = _scale_to_page(annotation, page, annotation.shape.frame or size)
        except InvalidError:
            problems.append(f"The annotation {annotation.name!r} covers nothing of {annotated}.")
            continue
        is_part = (
            is_standalone
            and compute_area(region.box) < WHOLE_IMAGE_FRACTION * page.width * page.height
        )
        if not region.kind and is_part:
            region.kind = REGION_KIND_OBJECT
        key = (region.kind, *(value for point in region.outline for value in (point.x, point.y)))
        regions.setdefault(key, region).annotations.append(annotation)
    return list(regions.values())


def find_parent(region: TargetRegion, page: Page, pictures: Sequence[TargetRegion]) -> str:
    """Return the id of a picture that contains `region`: the named one, or else the smallest."""
    parent_ids = {
        r.id
        for r in pictures
        if any(a.name == region.annotations[0].parent_name for a in r.annotations)
    }
    min_area = compute_area(region.box) / 2
    containing = [
        p for p in page.pictures if compute_intersection_area(p.box, region.box) >= min_area
    ]
    best = min(
        containing, key=lambda p: (p.id not in parent_ids, compute_area(p.box)), default=None
    )
    return best.id if best else ""


def build_correction(
    page: Page, regions: Sequence[TargetRegion], existing: Sequence[Picture]
) -> tuple[CorrectPageRequest, list[TargetRegion]]:
    """Set the ids of `regions` that match `existing`. Return the request and the new regions."""
    request = CorrectPageRequest(page=page.id, revision=page.revision)
    pairs = [
        (score, region, picture)
        for region in regions
        for picture in existing
        if (score := _compute_match_score(region, picture)) >= SAME_REGION_IOU
    ]
    matched_ids = set()
    for _, region, picture in sorted(pairs, key=lambda pair: -pair[0]):
        if region.id or picture.id in matched_ids:
            continue
        region.id = picture.id
        matched_ids.add(picture.id)
        requested = (region.box, region.outline, region.kind or picture.kind)
        if not picture.confirmed and requested != (
            picture.box,
            list(picture.outline),
            picture.kind,
        ):
            request.updates.add(
                picture=picture.id, box=region.box, outline=region.outline, kind=region.kind
            )
    unmatched = [picture for picture in existing if picture.id not in matched_ids]
    for region in regions:
        region.is_superseded = not region.id and _is_superseded(region, page, existing, unmatched)
    new_regions = [region for region in regions if not (region.id or region.is_superseded)]
    for region in new_regions:
        request.draws.add(
            box=region.box, outline=region.outline, kind=region.kind, parent=region.parent_id
        )
    return request, new_regions


def _is_superseded(
    region: TargetRegion, page: Page, existing: Sequence[Picture], unmatched: Sequence[Picture]
) -> bool:
    """Return whether a curator deleted, moved, merged or split the picture at `region`."""

    def is_covered(inner: Box, outer: Box) -> bool:
        return compute_intersection_area(inner, outer) >= MIN_COVERAGE * compute_area(inner)

    box, kind = region.box, region.kind or REGION_KIND_PICTURE
    exported_id = region.annotations[0].name.rpartition("/")[2]
    is_rejected = any(
        region.kind in (0, rejected.kind) and compute_iou(box, rejected.box) >= SAME_REGION_IOU
        for rejected in page.rejected
    )
    is_merged = any(
        exported_id in picture.absorbed or (picture.kind == kind and is_covered(box, picture.box))
        for picture in existing
        if picture.absorbed
    )
    parts = [p for p in unmatched if p.confirmed and p.kind == kind and is_covered(p.box, box)]
    part_area = sum(compute_area(part.box) for part in parts)
    is_split = len(parts) > 1 and part_area >= MIN_COVERAGE * compute_area(box)
    return is_rejected or is_merged or is_split


def _compute_match_score(region: TargetRegion, picture: Picture) -> float:
    """Return 2 for a match by id, and otherwise the IoU, with ties broken by the same kind."""
    if region.annotations[0].name.endswith(f"/{picture.id}"):
        return 2
    return compute_iou(region.box, picture.box) + (region.kind == picture.kind) / 1000


def _get_coordinate_size(page: Page, annotated: AnnotatedPage) -> Size:
    if annotated.url == page.canvas.id and page.canvas.width and page.canvas.height:
        return annotated.size or (page.canvas.width, page.canvas.height)
    width, height = annotated.size or (page.width, page.height)
    if (
        not 1 / MAX_ASPECT_DISTORTION
        < width * page.height / (height * page.width)
        < MAX_ASPECT_DISTORTION
    ):
        raise InvalidError(
            f"Its page is {page.width} x {page.height} when upright, "
            f"but its annotations are for {width:g} x {height:g}."
        )
    return width, height


def _get_stride(ring: Sequence[float]) -> int:
    """Return the step through the flat list `ring` that leaves at most `MAX_POINTS` points."""
    return 2 * -(-len(ring) // (2 * MAX_POINTS))


def _scale_to_page(annotation: Annotation, page: Page, size: Size) -> TargetRegion:
    def scale_point(x: float, y: float) -> Point:
        x, y = min(max(x / size[0], 0), 1), min(max(y / size[1], 0), 1)
        return Point(x=round(x * page.width), y=round(y * page.height))

    x, y, width, height = annotation.shape.box
    start, end = scale_point(x, y), scale_point(x + width, y + height)
    box = clip_box(Box(x=start.x, y=start.y, width=end.x - start.x, height=end.y - start.y), page)
    outline = [Point(x=x, y=y) for x, y in list_corners(box)]
    match annotation.shape.polygons:
        case [ring] if len(ring) >= 6:
            step = _get_stride(ring)
            outline = [scale_point(*pair) for pair in zip(ring[::step], ring[1::step], strict=True)]
    kind = RegionKind.ValueType(get_enum_values(RegionKind.DESCRIPTOR).get(annotation.kind, 0))
    return TargetRegion(box, outline, kind)
