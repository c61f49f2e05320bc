"""Marks a change as undone, after checking that the result is valid."""

from drollery_core.stubs.changes_pb2 import (
    ACTION_CREATE_TAG,
    ACTION_DELETE_TAG,
    Change,
    ChangeEffect,
)
from drollery_tags.domain.effects import compute_undo_effect
from drollery_tags.domain.exclusive_groups import check_edits, check_undo
from drollery_tags.domain.projection import TagProjection


def mark_undone(projection: TagProjection, change: Change) -> ChangeEffect:
    """Modify `change` for saving, and return what saving it will alter."""
    change.undone = True
    if change.action in (ACTION_CREATE_TAG, ACTION_DELETE_TAG):
        _remove_unused_tags(projection, change)
    check_edits(projection, change)
    check_undo(projection, change)
    return compute_undo_effect(projection, change)


def _remove_unused_tags(projection: TagProjection, change: Change) -> None:
    """Remove the tags that `change` created, unless another change refers to them."""
    vocabulary = projection.get_vocabulary(change.museum)
    for created in change.coined:
        is_edited = vocabulary.is_edited(created.tag, excluded_number=change.number)
        if not is_edited and not projection.get_labelled_rows([created.tag]):
            created.deleted = True
