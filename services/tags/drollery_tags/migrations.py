"""Migrations of the tags service's data from format 1."""

from drollery_core.rpc.clients import ServiceClients
from drollery_core.storage.migrations import Migration, create_record_migration
from drollery_core.storage.mongo import Collection
from drollery_core.stubs.changes_pb2 import Change
from drollery_core.stubs.commentaries_pb2 import Commentary
from drollery_core.stubs.notes_pb2 import Note
from drollery_core.stubs.outline_pb2 import LocateRequest
from drollery_tags.domain.locations import add_locations, list_named_ids
from drollery_tags.event_store import TagEventStore
from drollery_tags.keyword_migration import create_keyword_migrations


class Format1Migrations:
    def __init__(
        self,
        event_store: TagEventStore,
        commentaries: Collection[Commentary],
        notes: Collection[Note],
        clients: ServiceClients,
    ) -> None:
        self._event_store = event_store
        self._hierarchy = event_store.hierarchy
        self._commentaries = commentaries
        self._notes = notes
        self._clients = clients

    def list_migrations(self) -> list[Migration]:
        return [
            create_record_migration(
                "changes-2", self._event_store.changes, {}, self._migrate_change
            ),
            create_record_migration("notes-2", self._notes, {}, self._migrate_note),
            *create_keyword_migrations(self._event_store.changes),
        ]

    async def _migrate_change(self, change: Change) -> None:
        commentaries: list[Commentary] = []
        if change.commented:
            written = {"place": {"$in": list(change.commented)}, "change": change.id}
            commentaries = await self._commentaries.find(written)
            if len(commentaries) > 1:  # Only a file wrote several commentaries in one change.
                await self._commentaries.update(written, {"$set": {"imported": True}})
        document_ids = await self._find_document_ids(list_named_ids(change))
        document_ids |= {commentary.place: commentary.document for commentary in commentaries}
        add_locations(change, document_ids.get)

        # Format 1 copied at a merge. What has since overridden a copy must override its original.
        for node_id in {p for step in change.steps if step.absent for p in step.places}:
            change.absorbed.extend(self._hierarchy.absorbed.get(node_id, ()))
        for commentary in commentaries:
            change.absorbed.extend(await self._list_joined(commentary.place))
        await self._event_store.changes.upsert(change)

    async def _migrate_note(self, note: Note) -> None:
        document_id = (await self._find_document_ids({note.picture})).get(note.picture, "")
        await self._notes.update({"_id": note.id}, {"$set": {"document": document_id}})

    async def _list_joined(self, survivor_id: str) -> list[str]:
        """Return the absorbed pictures whose commentary format 1 appended to the survivor's."""
        absorbed_ids = list(self._hierarchy.absorbed.get(survivor_id, ()))
        if not absorbed_ids:
            return []
        own_versions = await self._commentaries.find({"place": survivor_id})
        return [
            other.place
            for other in await self._commentaries.find({"place": {"$in": absorbed_ids}})
            if other.text and any(other.text in version.text for version in own_versions)
        ]

    async def _find_document_ids(self, node_ids: set[str]) -> dict[str, str]:
        """Map each of `node_ids` that can still be traced to the id of its document."""
        document_ids = {
            node_id: document_id
            for node_id in node_ids
            if (document_id := self._hierarchy.get_document_id(node_id))
        }
        if missing_ids := node_ids - document_ids.keys():
            response = await self._clients.outline.LocateRemoved(LocateRequest(ids=missing_ids))
            for location in response.locations:
                document_ids |= dict.fromkeys(location.ids, location.document)
        # A format-1 erasure dropped the library's picture ids, but a commentary names its document.
        if missing_ids := node_ids - document_ids.keys():
            commentaries = await self._commentaries.find({"place": {"$in": list(missing_ids)}})
            document_ids |= {commentary.place: commentary.document for commentary in commentaries}
        return document_ids
