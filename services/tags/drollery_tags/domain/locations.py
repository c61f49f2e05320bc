"""Records in each change the documents that it is about, so that erasing a document finds it.

The hierarchy cannot tell that later, because it forgets deleted pictures and removed pages.
"""

from collections.abc import Callable

from drollery_core.stubs.changes_pb2 import Change
from drollery_tags.domain.projection import list_target_ids


def list_named_ids(change: Change) -> set[str]:
    """Return the ids of all documents, pages, pictures and objects that `change` is about."""
    return list_target_ids(change).union(change.documents, change.pages, change.pictures)


def add_locations(change: Change, get_document_id: Callable[[str], str | None]) -> None:
    """Add to `change.locations` each named id that it lacks and whose document is known."""
    locations = {location.document: location for location in change.locations}
    located_ids = {node_id for location in change.locations for node_id in location.ids}
    for node_id in sorted(list_named_ids(change) - located_ids):
        if document_id := get_document_id(node_id):
            if document_id not in locations:
                locations[document_id] = change.locations.add(document=document_id)
            locations[document_id].ids.append(node_id)
