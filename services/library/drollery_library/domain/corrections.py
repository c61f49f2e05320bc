"""The edits that a correction makes to a page. Each returns the ids of the resulting pictures.

The caller sorts the pictures and checks the page's limits, once for the whole correction.
"""

from collections.abc import Collection, Sequence

from drollery_core.domain.ids import create_id
from drollery_core.domain.metadata import merge_details, update_details
from drollery_core.domain.page_bounds import clip_box
from drollery_core.errors import InvalidError, NotFoundError
from drollery_core.imaging.boxes import (
    compute_area,
    compute_intersection_area,
    compute_iou,
    list_corners,
)
from drollery_core.stubs.corrections_pb2 import (
    CorrectPageRequest,
    DrawPictureRequest,
    UpdatePictureRequest,
)
from drollery_core.stubs.records_pb2 import (
    REGION_KIND_OBJECT,
    REGION_KIND_PICTURE,
    REGION_KIND_TEXT,
    Box,
    Details,
    Maker,
    Page,
    Picture,
    Point,
    Region,
    RegionKind,
)
from drollery_library.domain import page_state
from drollery_library.domain.region_merge import CONFLICT_IOU, build_outline


def draw_picture(page: Page, request: DrawPictureRequest, account: str) -> list[str]:
    picture = Picture(id=create_id(), parent=request.parent)
    default_kind = REGION_KIND_OBJECT if request.parent else REGION_KIND_PICTURE
    _set_kind(picture, request.kind or default_kind)
    _set_shape(page, picture, request.box, request.outline, account)
    if request.parent:
        parent = _find_picture(page, request.parent)
        if parent.parent:
            raise InvalidError("`parent` must be a picture, not another object.")
        parent.kept = True
    page.pictures.append(picture)
    return [picture.id]


def update_picture(page: Page, request: UpdatePictureRequest, account: str) -> list[str]:
    picture = _find_picture(page, request.picture)
    if request.kind and request.kind != picture.kind:
        _set_kind(picture, request.kind)
        picture.made_by.CopyFrom(Maker(account=account))
    if request.HasField("box") or request.outline:
        box = request.box if request.HasField("box") else _compute_bounds(request.outline)
        if compute_iou(box, picture.box) < CONFLICT_IOU:
            _reject_picture(page, picture)
        _set_shape(page, picture, box, request.outline or _scale_outline(picture, box), account)
    _confirm_picture(picture)
    return [picture.id]


def delete_pictures(page: Page, picture_ids: Sequence[str]) -> list[str]:
    for picture_id in dict.fromkeys(picture_ids):
        _reject_picture(page, _find_picture(page, picture_id))
    deleted_ids = set(picture_ids)
    remove_pictures(page, deleted_ids | {p.id for p in page.pictures if p.parent in deleted_ids})
    return []


def apply_batch(page: Page, request: CorrectPageRequest, account: str) -> list[str]:
    if not (request.draws or request.updates or request.deletes):
        raise InvalidError("Give at least one of `draws`, `updates` and `deletes`.")
    if len({change.picture for change in request.updates}) < len(request.updates):
        raise InvalidError("`updates` names a picture more than once.")
    delete_pictures(page, request.deletes)
    updated = [update_picture(page, change, account) for change in request.updates]
    drawn = [draw_picture(page, drawing, account) for drawing in request.draws]
    return [picture_id for (picture_id,) in (*updated, *drawn)]


def split_picture(page: Page, picture_id: str, boxes: Sequence[Box], account: str) -> list[str]:
    whole = _find_picture(page, picture_id)
    if len(boxes) < 2 or not all(compute_intersection_area(box, whole.box) for box in boxes):
        raise InvalidError("A split needs two or more boxes, each on the picture.")
    others = [
        Picture(id=create_id(), kind=whole.kind, parent=whole.parent, own_details=whole.own_details)
        for _ in boxes[1:]
    ]
    parts = [whole, *others]
    for part, box in zip(parts, boxes, strict=True):
        _set_shape(page, part, box, (), account)
    for child in page.pictures:
        if child.parent == picture_id:
            child.parent = max(
                parts, key=lambda part: compute_intersection_area(part.box, child.box)
            ).id
    page.pictures.extend(others)
    return [part.id for part in parts]


def merge_pictures(
    page: Page, picture_id: str, other_ids: Sequence[str], account: str
) -> list[str]:
    picture = _find_picture(page, picture_id)
    others = [_find_picture(page, other_id) for other_id in dict.fromkeys(other_ids)]
    if picture_id in other_ids or any(other.parent != picture.parent for other in others):
        raise InvalidError("Merge different pictures of one page, or objects of one picture.")
    box = _compute_bounds(
        [corner for part in (picture, *others) for corner in build_outline(part.box)]
    )
    _set_shape(page, picture, box, (), account)
    for other in others:
        picture.own_details.CopyFrom(merge_details(picture.own_details, other.own_details))
        picture.absorbed.extend([other.id, *other.absorbed])
    for child in page.pictures:
        if child.parent in other_ids:
            child.parent = picture_id
    remove_pictures(page, other_ids)
    return [picture_id]


def review_page(page: Page) -> list[str]:
    for picture in page.pictures:
        _confirm_picture(picture)
    page.reviewed = True
    page_state.mark_segmented(page)
    return [picture.id for picture in page.pictures]


def update_picture_details(page: Page, picture_id: str, changes: Details) -> None:
    picture = _find_picture(page, picture_id)
    update_details(picture.own_details, changes)
    picture.kept = True


def rescale_regions(page: Page, width: int, height: int) -> None:
    """Scale all the regions of `page` to a new scan of `width` x `height` pixels."""
    scale_x, scale_y = width / page.width, height / page.height
    regions: list[Picture | Region] = [*page.pictures, *page.superseded, *page.rejected, *page.text]
    for region in regions:
        box = region.box
        x, y = int(box.x * scale_x), int(box.y * scale_y)
        right, bottom = round((box.x + box.width) * scale_x), round((box.y + box.height) * scale_y)
        box.CopyFrom(Box(x=x, y=y, width=max(1, right - x), height=max(1, bottom - y)))
        for point in region.outline:
            point.x, point.y = round(point.x * scale_x), round(point.y * scale_y)


def remove_pictures(page: Page, picture_ids: Collection[str]) -> None:
    """Remove in place: protobuf frees a copied picture's memory only with the whole message."""
    for index in reversed(range(len(page.pictures))):
        if page.pictures[index].id in picture_ids:
            del page.pictures[index]


def sort_pictures(page: Page) -> None:
    page.pictures.sort(key=lambda picture: (picture.box.y, picture.box.x))


def is_inside(box: Box, parent: Picture) -> bool:
    """Whether at least half of an object's `box` is in `parent`."""
    return compute_intersection_area(box, parent.box) >= compute_area(box) / 2


def _find_picture(page: Page, picture_id: str) -> Picture:
    for picture in page.pictures:
        if picture.id == picture_id:
            return picture
    raise NotFoundError(f"There is no picture {picture_id!r} on this page.")


def _confirm_picture(picture: Picture) -> None:
    picture.confirmed, picture.confidence = True, 1


def _reject_picture(page: Page, picture: Picture) -> None:
    if not picture.parent:
        page.rejected.append(Region(kind=picture.kind, box=picture.box))


def _set_kind(picture: Picture, kind: RegionKind.ValueType) -> None:
    if kind == REGION_KIND_TEXT:
        raise InvalidError("`kind` cannot be `text`. Delete the region instead.")
    if (kind == REGION_KIND_OBJECT) != bool(picture.parent):
        raise InvalidError("A region is an `object` if, and only if, it has a `parent`.")
    picture.kind = kind


def _set_shape(
    page: Page, picture: Picture, box: Box, outline: Sequence[Point], account: str
) -> None:
    """Set a manually drawn `box` and `outline`, clipped to the page, and confirm `picture`."""
    box = clip_box(box, page)
    (left, top), _, (right, bottom), _ = list_corners(box)
    if 0 < len(outline) < 3:
        raise InvalidError("An outline needs three points or more.")
    if picture.parent and not is_inside(box, _find_picture(page, picture.parent)):
        raise InvalidError("An object must lie inside its picture.")
    points = [Point(x=min(max(p.x, left), right), y=min(max(p.y, top), bottom)) for p in outline]
    picture.box.CopyFrom(box)
    del picture.outline[:]
    picture.outline.extend(points or build_outline(box))
    picture.made_by.CopyFrom(Maker(account=account))
    _confirm_picture(picture)


def _scale_outline(picture: Picture, box: Box) -> list[Point]:
    """Return the outline of `picture`, translated and scaled into `box`."""
    old_box = picture.box
    return [
        Point(
            x=round(box.x + (point.x - old_box.x) * box.width / old_box.width),
            y=round(box.y + (point.y - old_box.y) * box.height / old_box.height),
        )
        for point in picture.outline
    ]


def _compute_bounds(points: Sequence[Point]) -> Box:
    xs, ys = [point.x for point in points], [point.y for point in points]
    return Box(x=min(xs), y=min(ys), width=max(xs) - min(xs), height=max(ys) - min(ys))
