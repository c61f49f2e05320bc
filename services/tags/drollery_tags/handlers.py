"""Event handlers: copy tags to the parts of a split picture, and purge erased documents."""

from datetime import UTC
from functools import partial

from bson import ObjectId

from drollery_core.storage.mongo import Collection, MongoDatabase
from drollery_core.stubs.changes_pb2 import ACTION_IMPORT, Change
from drollery_core.stubs.commentaries_pb2 import Commentary
from drollery_core.stubs.events_pb2 import DocumentErased, PicturesDerived
from drollery_core.stubs.notes_pb2 import Note
from drollery_core.stubs.upkeep_pb2 import HandledSplit
from drollery_tags.domain.erasure import remove_document, remove_tags
from drollery_tags.event_store import TagEventStore

ERASURE_BATCH_SIZE = 100


class SplitHandler:
    def __init__(self, event_store: TagEventStore, database: MongoDatabase) -> None:
        self._event_store = event_store
        self._handled_splits = database.get_collection("splits", HandledSplit)

    async def handle_pictures_derived(self, event: PicturesDerived) -> None:
        """Copy the tags once. A merge needs no handling: the projection derives its result."""
        part_ids = [picture_id for picture_id in event.pictures if picture_id not in event.sources]
        if len(event.pictures) < 2:
            return

        async def copy_tags() -> None:
            if await self._handled_splits.find_one({"_id": part_ids[-1]}):
                return
            await self._handled_splits.upsert(HandledSplit(id=part_ids[-1]))
            if changes := await self._extend_changes(event, part_ids):
                await self._event_store.save(changes)

        await self._event_store.sync_hierarchy()
        await self._event_store.commit(copy_tags)

    async def _extend_changes(self, event: PicturesDerived, part_ids: list[str]) -> list[Change]:
        """Add the parts to the changes that assigned the tags, so that an undo covers the parts."""
        event_store, (source_id,) = self._event_store, event.sources
        member_ids = [source_id, *event.absorbed]
        later_ids = await self._list_later_changes(event, member_ids)
        assertions = event_store.projection.combine_active_assertions(member_ids, later_ids)
        changes: dict[str, Change] = {}
        for part_id in part_ids:
            copied = {
                (assertion.tag, assertion.origin.change)
                for assertion in event_store.projection.list_assertions(part_id)
            }
            for assertion in (
                assertion for assertions in assertions.values() for assertion in assertions
            ):
                change_id = assertion.origin.change
                if (assertion.tag, change_id) not in copied:
                    if change_id not in changes:
                        changes[change_id] = await event_store.changes.get(change_id)
                    changes[change_id].steps.add(
                        tags=[assertion.tag],
                        places=[part_id],
                        source=source_id,
                        doubt=assertion.origin.doubt,
                    )
        return list(changes.values())

    async def _list_later_changes(self, event: PicturesDerived, member_ids: list[str]) -> set[str]:
        """Return the ids of the changes to `member_ids` that were made after the split."""
        split_time = (
            event.create_time.ToDatetime(UTC)
            if event.HasField("create_time")
            else ObjectId(event.pictures[-1]).generation_time  # Format 1 stored no time.
        )
        query = {"steps.places": {"$in": member_ids}, "create_time": {"$gt": split_time}}
        return {change.id for change in await self._event_store.changes.find(query)}


class ErasureHandler:
    def __init__(
        self,
        event_store: TagEventStore,
        commentaries: Collection[Commentary],
        notes: Collection[Note],
    ) -> None:
        self._event_store = event_store
        self._commentaries = commentaries
        self._notes = notes

    async def handle_document_erased(self, event: DocumentErased) -> None:
        while await self._event_store.commit(partial(self._erase_changes, event.document)):
            pass
        await self._commentaries.delete({"document": event.document})
        await self._notes.delete({"document": event.document})

    async def _erase_changes(self, document_id: str) -> bool:
        """Remove the document from one batch of changes. Return whether there were any."""
        collection = self._event_store.changes
        batch = await collection.find({"locations.document": document_id}, limit=ERASURE_BATCH_SIZE)
        if not batch:
            return False
        tag_ids = {tag_id for change in batch for step in change.steps for tag_id in step.tags}
        for change in batch:
            remove_document(change, document_id)
            await collection.upsert(change)

        unused_ids = tag_ids - await self._list_used_tags(batch[0].museum, tag_ids)
        creations = await collection.find(
            {"museum": batch[0].museum, "coined.tag": {"$in": list(unused_ids)}}
        )
        for change in creations:
            remove_tags(change, unused_ids)
        await self._event_store.save(list({c.id: c for c in (*batch, *creations)}.values()))
        return True

    async def _list_used_tags(self, museum: str, tag_ids: set[str]) -> set[str]:
        """Return those of `tag_ids` that a change still adds or removes, or a curator edited."""
        changes, candidates = self._event_store.changes, {"$in": list(tag_ids)}
        rows = await changes.aggregate(
            {"$match": {"steps.tags": candidates}},
            {"$unwind": "$steps"},
            {"$unwind": "$steps.tags"},
            {"$group": {"_id": "$steps.tags"}},
        )
        edits = [{"edits.tag": candidates}, {"edits.merged_into": candidates}]
        edited_ids = {
            tag_id
            for change in await changes.find({"museum": museum, "$or": edits})
            if change.action != ACTION_IMPORT
            for edit in change.edits
            for tag_id in (edit.tag, edit.merged_into)
        }
        return edited_ids | {row["_id"] for row in rows}
