"""Undo records (reversals). Applying one reverts its correction and keeps all later changes."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import reduce

from drollery_core.domain.ids import create_id
from drollery_core.domain.metadata import TEXT_FIELDS, merge_details
from drollery_core.errors import ConflictError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs.corrections_pb2 import (
    CORRECTION_ACTION_REVIEW,
    CORRECTION_ACTION_SPLIT,
    CorrectionAction,
    Reversal,
)
from drollery_core.stubs.records_pb2 import Details, Page, Picture, Region
from drollery_library.domain.corrections import is_inside, remove_pictures

_DETAIL_GROUPS = (*((name,) for name in TEXT_FIELDS), ("earliest", "latest"))
"""The fields of a group are restored together, so that `earliest` stays before `latest`."""


def create_reversal(
    before: Page,
    after: Page,
    result_ids: Sequence[str],
    action: CorrectionAction.ValueType,
    account: str,
) -> Reversal:
    """`result_ids` are the ids that the edit returned. They come first in `affected_pictures`."""
    corrected = {picture.id: picture for picture in after.pictures}
    changed = [p for p in before.pictures if not _is_unchanged(p, corrected.get(p.id))]
    return Reversal(
        id=create_id(),
        page=before.id,
        revision=before.revision,
        account=account,
        action=action,
        pictures=changed,
        added=corrected.keys() - {picture.id for picture in before.pictures},
        affected_pictures=list(dict.fromkeys([*result_ids, *(picture.id for picture in changed)])),
        rejected_regions=after.rejected[len(before.rejected) :],
        reviewed=before.reviewed,
        cancelled_segmentation=after.segmented and not before.segmented,
        create_time=create_timestamp(),
    )


def apply_reversal(page: Page, reversal: Reversal, later: Sequence[Reversal]) -> list[str]:
    """Undo a correction on `page`, and return the ids of the restored pictures.

    `later` holds the reversals of the corrections made since. Raises `ConflictError` if the undo
    would damage one of them, or discard details that were entered since.
    """
    later_ids = {picture_id for other in later for picture_id in other.affected_pictures}
    if later_ids.intersection(reversal.affected_pictures):
        raise _create_conflict("a later correction changed or confirmed the same regions")
    if reversal.action == CORRECTION_ACTION_REVIEW:
        if any(other.action == CORRECTION_ACTION_REVIEW for other in later):
            raise _create_conflict("the page was reviewed again later")
        page.reviewed = reversal.reviewed

    restored = _restore_pictures(reversal, {picture.id: picture for picture in page.pictures})
    remove_pictures(page, {*reversal.added, *restored})
    page.pictures.extend(restored.values())
    _check_parents(page, set(restored), later_ids)
    for region in reversal.rejected_regions:
        _remove_rejection(page, region)
    return list(restored)


def _is_unchanged(before: Picture, after: Picture | None) -> bool:
    """`kept` is ignored, because no undo clears it."""
    if after and after.kept != before.kept:
        after = deepcopy(after)
        after.kept = before.kept
    return after == before


def _restore_pictures(reversal: Reversal, current: Mapping[str, Picture]) -> dict[str, Picture]:
    """Return the pictures as they were before the correction, with the details entered since."""
    originals = {picture.id: picture for picture in reversal.pictures}
    restored = deepcopy(originals)
    for picture_id in originals.keys() & current.keys():
        picture, latest = restored[picture_id], current[picture_id]
        absorbed = [originals[other].own_details for other in latest.absorbed if other in originals]
        corrected_details = reduce(merge_details, absorbed, picture.own_details)
        for name, value in _diff_details(corrected_details, latest.own_details).items():
            setattr(picture.own_details, name, value)
        picture.kept |= latest.kept
        picture.annotators[:] = latest.annotators
        if latest.HasField("source_details"):
            picture.source_details.CopyFrom(latest.source_details)
    for picture_id in reversal.added:
        added = current[picture_id]
        if reversal.account and set(added.annotators) - {reversal.account}:
            raise _create_conflict(
                "a colleague has annotated a region that it made. Delete or merge that instead"
            )
        if reversal.action == CORRECTION_ACTION_SPLIT:
            original_id = reversal.affected_pictures[0]
            new_details = _diff_details(originals[original_id].own_details, added.own_details)
            _copy_details(new_details, restored[original_id])
        elif _diff_details(Details(), added.own_details):
            raise _create_conflict("details were typed on a region that it drew. Delete it instead")
    return restored


def _diff_details(before: Details, after: Details) -> dict[str, str | int]:
    """Return the fields of `after` in each group that differs from `before`."""
    return {
        name: getattr(after, name)
        for group in _DETAIL_GROUPS
        if any(getattr(before, name) != getattr(after, name) for name in group)
        for name in group
    }


def _copy_details(entered: Mapping[str, str | int], whole: Picture) -> None:
    """Give `whole` the details `entered` on one of its parts, unless it has different ones."""
    part = Details(**entered)  # type: ignore[arg-type]
    merged = merge_details(whole.own_details, part)
    if merged != merge_details(part, whole.own_details):
        raise _create_conflict("its parts now have different details. Merge them instead")
    if _diff_details(whole.own_details, merged):
        whole.own_details.CopyFrom(merged)
        whole.kept = True


def _check_parents(page: Page, restored_ids: set[str], later_ids: set[str]) -> None:
    """Refuse to leave an object without its picture, or to separate it from its picture."""
    pictures = {picture.id: picture for picture in page.pictures}
    for child in (picture for picture in page.pictures if picture.parent):
        pair = {child.id, child.parent}
        if child.parent not in pictures or (
            pair & restored_ids
            and pair & later_ids
            and not is_inside(child.box, pictures[child.parent])
        ):
            raise _create_conflict("an object would be left outside its picture")


def _remove_rejection(page: Page, region: Region) -> None:
    for index in reversed(range(len(page.rejected))):
        if page.rejected[index] == region:
            del page.rejected[index]
            return


def _create_conflict(reason: str) -> ConflictError:
    return ConflictError(f"This correction cannot be undone, because {reason}.")
