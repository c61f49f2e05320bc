"""One replica's in-memory index, which is loaded at start-up and then updated.

An event only triggers an update. The replica reads the changes in order from its last event number,
so duplicate, late and lost events are harmless.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from typing import Any

import faiss
from google.protobuf.message import Message

from drollery_core.index_replica.snapshots import SnapshotStore
from drollery_core.index_replica.state import IndexState
from drollery_core.messaging.consumer import Subscription
from drollery_core.rpc.pagination import iterate_responses
from drollery_core.runtime.lifecycle import PeriodicTask, ServiceContext, ServiceDefinition
from drollery_core.runtime.logging import log
from drollery_core.stubs.events_pb2 import DocumentChanged
from drollery_core.stubs.library_pb2 import GetDocumentRequest, ListDocumentsRequest

PAGES_PER_REQUEST = 200
MAINTENANCE_INTERVAL_SECONDS = 2.0


class IndexReplica[H: IndexState](ABC):
    state: H

    def __init__(self, context: ServiceContext, service: str) -> None:
        faiss.omp_set_num_threads(1)  # A query is too short to gain from several threads.
        self.clients = context.clients
        self._snapshots = SnapshotStore(context.database, context.blob_store, service)
        self._snapshot_interval_seconds = context.settings.snapshot_seconds
        self._start_time = datetime.now(UTC)
        self._version_key = ""
        self._lock = asyncio.Lock()

    @abstractmethod
    async def create_empty_state(self) -> H:
        """Return an empty state for the current models."""

    @abstractmethod
    def load_all_pages(self, state: H) -> AsyncIterator[int]:
        """Add every page in batches. Yield the event number from before each batch was read."""

    @abstractmethod
    async def apply_changes(self, state: H) -> None:
        """Apply the changes after `state.last_event_number`."""

    def create_service(
        self,
        change_event: type[Message],
        servicers: Sequence[object],
        subscriptions: Sequence[Subscription[Any]],
        periodic_tasks: Sequence[PeriodicTask] = (),
    ) -> ServiceDefinition:
        """Return a service that also updates this replica on each `change_event`."""
        own_subscriptions: list[Subscription[Any]] = [
            Subscription(
                "documents",
                DocumentChanged,
                self._handle_document_changed,
                broadcast_since=self._start_time,
            ),
            Subscription("pages", change_event, self.sync_index, broadcast_since=self._start_time),
        ]
        own_tasks = [PeriodicTask(self._run_maintenance, MAINTENANCE_INTERVAL_SECONDS)]
        if self._snapshot_interval_seconds:
            own_tasks.append(PeriodicTask(self._write_snapshot, self._snapshot_interval_seconds))
        return ServiceDefinition(
            servicers, [*own_subscriptions, *subscriptions], [*own_tasks, *periodic_tasks]
        )

    async def load(self) -> None:
        """Load a new state if the models have changed. The old state serves until then."""
        state = await self.create_empty_state()
        if state.version_key == self._version_key:
            return
        if not (is_restored := await self._snapshots.restore(state)):
            state, event_numbers = await self.create_empty_state(), []
            async for event_number in self.load_all_pages(state):
                event_numbers.append(event_number)
                await state.train()
            state.last_event_number = event_numbers[0]
        async with self._lock:
            request = ListDocumentsRequest(page_size=1000)
            async for response in iterate_responses(self.clients.library.ListDocuments, request):
                state.update_documents(response.documents)
            await self.apply_changes(state)
            self.state, self._version_key = state, state.version_key
        log.info("loaded", source="snapshot" if is_restored else "descriptions")

    async def sync_index(self, _event: Message | None = None) -> None:
        async with self._lock:
            await self.apply_changes(self.state)

    async def _handle_document_changed(self, event: DocumentChanged) -> None:
        async with self._lock:
            request = GetDocumentRequest(document=event.document)
            self.state.update_documents([await self.clients.library.GetDocument(request)])
            await self.apply_changes(self.state)

    async def _run_maintenance(self) -> None:
        """Detect a new model or a lost event, and train the indexes that have grown."""
        await self.load()
        await self.sync_index()
        await self.state.train()

    async def _write_snapshot(self) -> None:
        await self._snapshots.write_if_stale(self.state)
