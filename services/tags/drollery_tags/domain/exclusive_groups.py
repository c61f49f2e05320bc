"""Enforces at most one tag of each group per picture, across tag edits and undos."""

from collections import Counter
from collections.abc import Iterable

from pyroaring import BitMap

from drollery_core.errors import ConflictError
from drollery_core.stubs.changes_pb2 import Change
from drollery_core.text.normalization import build_comparison_key
from drollery_tags.domain.projection import TagAssertion, TagProjection, list_target_ids
from drollery_tags.domain.vocabulary import Tag, Vocabulary


def check_edits(projection: TagProjection, change: Change) -> None:
    """Refuse edits, or the undoing of edits, that would put two tags of a group on a picture."""
    if not change.edits:
        return
    before = projection.get_vocabulary(change.museum)
    after = before.apply_edits(
        {change.number: () if change.undone else change.edits}, change.coined
    )
    for key, tags in after.groups.items():
        if conflicts := _find_conflicting_rows(projection, tags) - _find_conflicting_rows(
            projection, before.groups.get(key, [])
        ):
            raise _create_conflict_error(
                tags[0].group, [projection.hierarchy.ids[row] for row in conflicts]
            )


def check_undo(projection: TagProjection, change: Change) -> None:
    """Reject an undo that restores a tag to a picture that now has another of its group."""
    vocabulary = projection.get_vocabulary(change.museum)
    if not vocabulary.groups:
        return
    for node_id in list_target_ids(change):
        if projection.hierarchy.get_row(node_id) in projection.hierarchy.pictures:
            before = _count_by_group(
                vocabulary, projection.get_current_assertions(node_id).values()
            )
            after = _count_by_group(
                vocabulary, projection.get_current_assertions(node_id, without=change.id).values()
            )
            for group, count in after.items():
                if count > max(before[group], 1):
                    raise _create_conflict_error(group, [node_id])


def _find_conflicting_rows(projection: TagProjection, group: Iterable[Tag]) -> BitMap:
    once, twice = BitMap(), BitMap()
    for tag in group:
        twice |= once & projection.get_assigned_rows(tag)
        once |= projection.get_assigned_rows(tag)
    return twice & projection.hierarchy.pictures


def _count_by_group(vocabulary: Vocabulary, assertions: Iterable[TagAssertion]) -> Counter[str]:
    tags = {vocabulary.by_id.get(assertion.tag) for assertion in assertions if not assertion.absent}
    return Counter(build_comparison_key(tag.group) for tag in tags if tag and tag.group)


def _create_conflict_error(group: str, pictures: list[str]) -> ConflictError:
    others = f" and {len(pictures) - 1} more" if len(pictures) > 1 else ""
    return ConflictError(
        f"The picture {pictures[0]!r}{others} would have two tags of the group {group!r}. "
        "Take one off first."
    )
