"""The transactional outbox: events commit with their change, and are then relayed to NATS."""

import asyncio
from contextlib import suppress

from google.protobuf.message import Message

from drollery_core.auth.context import get_current_caller
from drollery_core.messaging.jetstream import EVENT_RETENTION, EventBus, get_event_type_name
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.runtime import metrics
from drollery_core.runtime.retry import retry_on_transient_error
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.events_pb2 import Event

BATCH_SIZE = 500
POLL_INTERVAL_SECONDS = 2
"""How often the relay checks for rows that another replica wrote, or that NATS has lost."""


class Outbox:
    def __init__(self, database: MongoDatabase, bus: EventBus, service: str) -> None:
        self._database = database
        self._bus = bus
        self._service = service
        # A failover can roll back a row that only the primary had, and reuse its number.
        self._rows = database.get_collection("outbox", Event).with_majority_reads()

    async def create_indexes(self) -> None:
        await self._rows.create_index("number", unique=True)
        await self._rows.create_ttl_index("create_time", EVENT_RETENTION)

    async def emit(self, *payloads: Message) -> None:
        """Store one event for each payload. Call it inside `MongoDatabase.run_transaction`."""
        caller = get_current_caller()
        await self._rows.insert_many(
            Event(
                number=number,
                museum=caller.museum,
                trace=caller.trace,
                create_time=create_timestamp(),
                **{get_event_type_name(type(payload)): payload},  # type: ignore[arg-type]
            )
            for number, payload in zip(
                await self._database.allocate_event_numbers(len(payloads)), payloads, strict=True
            )
        )

    async def get_last_number(self) -> int:
        """Return the number of the last event that has not expired, or 0."""
        events = await self._rows.find({}, order=["-number"], limit=1)
        return events[0].number if events else 0

    async def list_events_after(
        self, number: int, event_type: type[Message], limit: int
    ) -> list[Event]:
        """Return, in order, up to `limit` events of `event_type` that follow `number`."""
        query = {"number": {"$gt": number}, get_event_type_name(event_type): {"$exists": True}}
        return await self._rows.find(query, order=["number"], limit=limit)

    async def relay(self) -> None:
        """Publish new rows until cancelled."""
        while True:
            self._database.committed.clear()
            if await retry_on_transient_error(self._relay_batch) < BATCH_SIZE:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._database.committed.wait(), POLL_INTERVAL_SECONDS)

    async def _relay_batch(self) -> int:
        # The checkpoint is in the stream, so a lost stream is republished from the start.
        checkpoint = await self._bus.get_checkpoint(self._service)
        query = {"number": {"$gt": checkpoint.number}}
        events = await self._rows.find(query, order=["number"], limit=BATCH_SIZE)
        for event in events:
            await self._bus.publish(self._service, event)
        if events:
            await self._bus.advance_checkpoint(self._service, checkpoint, events[-1].number)
            metrics.relayed_events.labels(self._service).inc(len(events))
        return len(events)
