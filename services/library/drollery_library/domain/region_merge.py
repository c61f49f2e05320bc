"""Merges predicted regions into a page, preserving all manual edits."""

from collections.abc import Callable, Sequence

from drollery_core.domain.ids import create_id
from drollery_core.imaging.boxes import (
    compute_area,
    compute_intersection_area,
    compute_iou,
    list_corners,
)
from drollery_core.stubs.records_pb2 import (
    REGION_KIND_OBJECT,
    REGION_KIND_ORNAMENT,
    REGION_KIND_PICTURE,
    REGION_KIND_TEXT,
    Box,
    Maker,
    Page,
    Picture,
    Point,
    Region,
)
from drollery_library.domain import page_state

MAX_PICTURES = 1000
"""The maximum number of pictures and objects on one page."""
CONFLICT_IOU, SAME_PICTURE_IOU, SAME_BOX_IOU = 0.3, 0.5, 0.95
"""The IoU at which two regions conflict, share an id, and need no new descriptor."""


def build_outline(box: Box) -> list[Point]:
    return [Point(x=x, y=y) for x, y in list_corners(box)]


def has_conflict(region: Region, protected: Region | Picture) -> bool:
    """Whether the predicted `region` overlaps the same content as a `protected` one.

    That includes a part of it and a box that contains it, but a border may contain a
    picture.
    """
    if compute_iou(region.box, protected.box) >= CONFLICT_IOU:
        return True
    intersection = compute_intersection_area(region.box, protected.box)
    if region.kind == protected.kind:
        return intersection >= min(compute_area(region.box), compute_area(protected.box)) / 2
    return protected.kind != REGION_KIND_ORNAMENT and intersection >= compute_area(region.box) / 2


def apply_predictions(page: Page, regions: Sequence[Region], model: str) -> None:
    """Replace the unpinned pictures. One that is predicted again, even later, keeps its id."""
    protected = [picture for picture in page.pictures if picture.confirmed or picture.kept]
    unpinned = [picture for picture in page.pictures if not (picture.confirmed or picture.kept)]
    predicted = [
        region
        for region in regions
        if region.kind != REGION_KIND_TEXT and not _is_excluded(region, page, protected, unpinned)
    ]
    used_ids = {picture.id for picture in page.pictures}
    unmatched = [*(picture for picture in page.superseded if picture.id not in used_ids), *unpinned]
    # Identical regions are matched first, so that a similar one cannot take their ids.
    identical = [_pop_match(unmatched, region, _is_identical) for region in predicted]
    similar = [
        match or _pop_match(unmatched, region, _is_same_picture)
        for region, match in zip(predicted, identical, strict=True)
    ]
    new_regions = [region for region, match in zip(predicted, similar, strict=True) if not match]
    predicted_pictures = [
        _create_picture(region, match or _pop_moved(unmatched, region, new_regions), model)
        for region, match in zip(predicted, similar, strict=True)
    ]
    _set_superseded(page, unmatched[-MAX_PICTURES:])
    set_pictures(page, [*protected, *predicted_pictures][:MAX_PICTURES])
    del page.text[:]
    page.text.extend(region for region in regions if region.kind == REGION_KIND_TEXT)
    page_state.mark_segmented(page)


def apply_whole_page_picture(page: Page) -> None:
    box = Box(width=page.width, height=page.height)
    whole = Region(kind=REGION_KIND_PICTURE, box=box, outline=build_outline(box), confidence=1)
    apply_predictions(page, [whole], "whole-image")
    page.certainty = 1


def set_pictures(page: Page, pictures: Sequence[Picture]) -> None:
    """Replace the pictures of `page`, sorted from top to bottom."""
    ordered = Page(pictures=sorted(pictures, key=lambda picture: (picture.box.y, picture.box.x)))
    del page.pictures[:]
    page.pictures.extend(ordered.pictures)


def _is_excluded(
    region: Region, page: Page, protected: Sequence[Picture], unpinned: Sequence[Picture]
) -> bool:
    """Whether a manual edit on `page` excludes the predicted `region`.

    A prediction that is already on the page is excluded only by a picture drawn in its
    position, not by deleting or confirming a neighbour such as the border around it.
    """
    pictures = [picture for picture in protected if picture.kind != REGION_KIND_OBJECT]
    if any(_is_identical(picture, region) for picture in unpinned):
        return any(
            not picture.made_by.model
            and (picture.kind == region.kind or _is_same_picture(picture, region))
            and has_conflict(region, picture)
            for picture in pictures
        )
    manual_regions: list[Region | Picture] = [*pictures, *page.rejected]
    return any(has_conflict(region, other) for other in manual_regions)


def _is_identical(picture: Picture, region: Region) -> bool:
    return picture.kind == region.kind and compute_iou(picture.box, region.box) >= SAME_BOX_IOU


def _is_same_picture(picture: Picture, region: Region) -> bool:
    return compute_iou(picture.box, region.box) >= SAME_PICTURE_IOU


def _pop_match(
    candidates: list[Picture], region: Region, is_match: Callable[[Picture, Region], bool]
) -> Picture | None:
    """Remove and return the matching candidate that overlaps `region` most, the last in a tie."""
    matches = [picture for picture in reversed(candidates) if is_match(picture, region)]
    best = max(matches, key=lambda picture: compute_iou(picture.box, region.box), default=None)
    if best:
        candidates.remove(best)
    return best


def _pop_moved(
    candidates: list[Picture], region: Region, new_regions: Sequence[Region]
) -> Picture | None:
    """Remove and return the candidate that moved or was resized to `region`, if unambiguous.

    Visitors' notes and piles refer to a picture by id, and do not protect it from a re-run.
    """
    matches = [p for p in candidates if p.kind == region.kind and has_conflict(region, p)]
    if len(matches) != 1:
        return None
    if sum(r.kind == region.kind and has_conflict(r, matches[0]) for r in new_regions) != 1:
        return None
    candidates.remove(matches[0])
    return matches[0]


def _create_picture(region: Region, previous: Picture | None, model: str) -> Picture:
    shape: Region | Picture = region
    if previous and previous.outline and compute_iou(previous.box, region.box) >= SAME_BOX_IOU:
        shape = previous
    if previous and _is_identical(previous, region) and previous.confidence == region.confidence:
        model = previous.made_by.model
    return Picture(
        id=previous.id if previous else create_id(),
        kind=region.kind,
        box=shape.box,
        outline=shape.outline,
        confidence=region.confidence,
        made_by=Maker(model=model),
    )


def _set_superseded(page: Page, pictures: Sequence[Picture]) -> None:
    """Outlines are omitted, because they are most of a picture's size."""
    summaries = [
        Picture(id=p.id, kind=p.kind, box=p.box, confidence=p.confidence, made_by=p.made_by)
        for p in pictures
    ]
    del page.superseded[:]
    page.superseded.extend(summaries)
