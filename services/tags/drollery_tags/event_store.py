"""The stored change log, and this replica's projection of it.

Every RPC first syncs with the library and the log, which costs two indexed queries when nothing
is new. A replica therefore never answers from stale state, even if events are lost.
"""

import asyncio
from collections.abc import Awaitable, Callable
from hashlib import sha256

from google.protobuf.message import Message

from drollery_core.auth.context import get_current_caller
from drollery_core.domain.ids import create_id
from drollery_core.errors import ConflictError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.rpc.pagination import iterate_responses
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs.changes_pb2 import Change
from drollery_core.stubs.events_pb2 import TagsChanged
from drollery_core.stubs.outline_pb2 import FollowOutlineRequest, ListOutlineRequest
from drollery_tags.domain.change_builder import ChangeBuilder
from drollery_tags.domain.effects import compute_effect
from drollery_tags.domain.exclusive_groups import check_edits
from drollery_tags.domain.hierarchy import Hierarchy
from drollery_tags.domain.locations import add_locations, list_named_ids
from drollery_tags.domain.projection import TagProjection
from drollery_tags.repository import list_changes_after

BATCH_SIZE = 500
REPLICATION_POLL_SECONDS = 0.005


class TagEventStore:
    def __init__(self, context: ServiceContext) -> None:
        self.hierarchy = Hierarchy()
        self.projection = TagProjection(self.hierarchy)
        self.changes = context.database.get_collection("journal", Change)
        self.durable_changes = self.changes.with_majority_reads()
        """For following by revision: a failover can give a rolled-back revision to another row."""
        self._context = context
        self.position = 0
        """The number of the latest library event that the hierarchy includes."""
        self._hierarchy_lock = asyncio.Lock()

    async def load_hierarchy(self) -> None:
        """Create the indexes and load the hierarchy. The migrations need both."""
        await self.changes.create_index("revision", unique=True)
        await self.changes.create_index("museum", "number", "_id")
        await self.changes.create_index("museum", "revision")
        await self.changes.create_index("steps.places")
        await self.changes.create_index("steps.tags")
        await self.changes.create_index("locations.document")
        await self.changes.create_index("pages")
        await self.changes.create_index("fingerprint")
        await self.changes.create_index("request_id", only={"request_id": {"$gt": ""}})
        async for response in iterate_responses(
            self._context.clients.outline.ListOutline, ListOutlineRequest()
        ):
            self.hierarchy.apply(response)
            self.position = self.position or response.position

    async def load_changes(self) -> None:
        """Read the whole journal, one batch in memory at a time."""
        while changes := await self._read_changes(self.projection.revision):
            for change in changes:
                self.projection.apply(change)
        await self.sync()

    async def sync(self) -> None:
        await asyncio.gather(self.sync_hierarchy(), self._sync_projection())

    async def sync_hierarchy(self, _event: Message | None = None) -> None:
        async with self._hierarchy_lock:
            has_more = True
            while has_more:
                request = FollowOutlineRequest(position=self.position)
                response = await self._context.clients.outline.FollowOutline(request)
                self.hierarchy.apply(response)
                self.projection.rebuild_dirty_entries()
                self.position, has_more = response.position, response.more

    async def commit[T](self, write: Callable[[], Awaitable[T]]) -> T:
        """Run `write` in a transaction, with the projection up to date."""

        async def sync_and_write() -> T:
            await self._sync_projection()
            # The transaction can see a change that a majority of MongoDB's members still lacks.
            while await self.changes.count({"revision": {"$gt": self.projection.revision}}):
                await asyncio.sleep(REPLICATION_POLL_SECONDS)
                await self._sync_projection()
            return await write()

        return await self._context.database.run_transaction(sync_and_write)

    async def append_change(
        self,
        request: Message,
        initial_change: Change,
        build_change: Callable[[ChangeBuilder], None],
        on_save: Callable[[Change], Awaitable[None]] | None = None,
    ) -> Change:
        """Build and store a change, or return the earlier one if `request` is a duplicate."""
        caller = get_current_caller()
        prefix = f"{caller.account} {request.DESCRIPTOR.name} ".encode()
        initial_change.fingerprint = sha256(prefix + request.SerializeToString()).hexdigest()
        initial_change.request_id = getattr(request, "request_id", "")
        initial_change.museum, initial_change.account = caller.museum, caller.account

        async def write_change() -> Change:
            if previous := await self._find_by_request_id(initial_change):
                return previous
            change = Change(
                id=create_id(), number=self.projection.revision + 1, create_time=create_timestamp()
            )
            change.MergeFrom(initial_change)
            build_change(builder := ChangeBuilder(self.projection, change))
            check_edits(self.projection, change)
            for node_id in list_named_ids(change):
                change.absorbed.extend(self.hierarchy.absorbed.get(node_id, ()))
            change.effect.MergeFrom(compute_effect(self.projection, builder))
            query = {"fingerprint": initial_change.fingerprint, "undone": False}
            duplicates = await self.changes.find(query, order=["-number"], limit=1)
            if duplicates and builder.is_duplicate_of(duplicates[0]):
                duplicates[0].duplicate = True
                duplicates[0].effect.CopyFrom(change.effect)
                duplicates[
                    0
                ].effect.changed = False  # A commentary is written again with the same text.
                return duplicates[0]
            if not list_named_ids(change):  # Erasing must also find a removal that had no effect.
                for document_id in set(map(self.hierarchy.get_document_id, builder.targets)):
                    change.locations.add(document=document_id)
            await self.save([change])
            if on_save:
                await on_save(change)
            return change

        return await self.commit(write_change)

    async def save(self, changes: list[Change]) -> None:
        """Call once, inside `commit`. The events make concurrent transactions retry."""
        await self._context.outbox.emit(*(TagsChanged(change=change.id) for change in changes))
        for revision, change in enumerate(changes, self.projection.revision + 1):
            change.revision = revision
            add_locations(change, self.hierarchy.get_document_id)
            await self.changes.upsert(change)

    async def _find_by_request_id(self, initial_change: Change) -> Change | None:
        if not initial_change.request_id:
            return None
        query = {
            "request_id": {"$eq": initial_change.request_id, "$gt": ""},
            "account": initial_change.account,
        }
        previous = await self.changes.find_one(query)
        if previous and previous.fingerprint != initial_change.fingerprint:
            raise ConflictError("You have used this `request_id` for a different request.")
        return previous

    async def _sync_projection(self) -> None:
        """Apply all new changes at once, so that no call sees a tag's edit before its creation."""
        changes: list[Change] = []
        has_more = True
        while has_more:
            batch = await self._read_changes(
                changes[-1].revision if changes else self.projection.revision
            )
            changes += batch
            has_more = len(batch) == BATCH_SIZE
        for change in changes:
            self.projection.apply(change)
        self.projection.rebuild_dirty_entries()

    async def _read_changes(self, after_revision: int) -> list[Change]:
        return await list_changes_after(self.durable_changes, after_revision, BATCH_SIZE)
