"""Removes the data of an erased document from stored changes."""

from drollery_core.stubs.changes_pb2 import Change, TagEdit
from drollery_core.text.normalization import build_comparison_key
from drollery_tags.domain.locations import list_named_ids


def remove_document(change: Change, document_id: str) -> None:
    """Remove from `change` all that it says about the document."""
    location = next(entry for entry in change.locations if entry.document == document_id)
    erased_ids = set(location.ids)
    change.locations.remove(location)
    for ids in (change.documents, change.pages, change.pictures, change.commented):
        ids[:] = [node_id for node_id in ids if node_id not in erased_ids]
    for step in list(change.steps):
        step.places[:] = [node_id for node_id in step.places if node_id not in erased_ids]
        if not step.places:
            change.steps.remove(step)
    for entries in (change.keywords, change.dismissed_keywords):
        for entry in [entry for entry in entries if entry.page in erased_ids]:
            entries.remove(entry)
    change.ClearField("effect")  # Its counts and names include the document's.
    if not list_named_ids(change):
        change.erased = True
        for field_name in ("tags", "tag_ids", "doubt", "fingerprint", "request_id"):
            change.ClearField(field_name)


def remove_tags(change: Change, tag_ids: set[str]) -> None:
    """Remove the names and descriptions of `tag_ids` from the change that created them."""
    for created in change.coined:
        if created.tag in tag_ids:
            change.tags[:] = [
                name
                for name in change.tags
                if build_comparison_key(name) != build_comparison_key(created.name)
            ]
            created.CopyFrom(TagEdit(tag=created.tag, deleted=True))
    for edit in [edit for edit in change.edits if edit.tag in tag_ids]:
        change.edits.remove(edit)
