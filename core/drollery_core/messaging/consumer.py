"""Runs event handlers with retries, and moves events that keep failing to the dead letters.

Delivery is at least once and in any order, so a handler must be idempotent.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

import nats.errors
from google.protobuf.message import Message
from nats.aio.msg import Msg
from nats.js.api import ConsumerConfig, DeliverPolicy

from drollery_core.auth.context import use_caller
from drollery_core.domain.ids import create_id
from drollery_core.messaging.dead_letters import get_dead_letters
from drollery_core.messaging.jetstream import EventBus, build_subject, get_event_type_name
from drollery_core.messaging.outbox import Outbox
from drollery_core.messaging.tenant_scheduler import TenantScheduler
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.runtime import metrics
from drollery_core.runtime.logging import log
from drollery_core.runtime.retry import retry_on_transient_error
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.api_pb2 import ROLE_SERVICE, Caller
from drollery_core.stubs.events_pb2 import Event, WorkParked
from drollery_core.stubs.status_pb2 import ParkedWork

RETRY_DELAYS_SECONDS = (0.2, 1.0, 3.0)
"""The delay before each retry of a handler that raised. Transient errors do not count."""
MAX_DELIVERIES = 10
"""An event that is delivered more often is assumed to crash its process."""
ACK_SECONDS = 6
"""How long after a process dies its event is redelivered."""
PARKED_POLL_SECONDS = 2
CLOCK_SKEW = timedelta(minutes=1)


@dataclass(frozen=True)
class Subscription[E: Message]:
    name: str
    event_type: type[E]
    handle: Callable[[E], Awaitable[None]]
    concurrency: int = 1
    broadcast_since: datetime | None = None
    """If set, each replica receives every event from then on. Otherwise replicas share them."""


class EventConsumer[E: Message]:
    """Runs one subscription."""

    def __init__(
        self,
        subscription: Subscription[E],
        service: str,
        database: MongoDatabase,
        outbox: Outbox,
        bus: EventBus,
    ) -> None:
        self._subscription = subscription
        self._name = f"{service}-{subscription.name}"
        self._database = database
        self._outbox = outbox
        self._bus = bus
        self._dead_letters = get_dead_letters(database)
        self._tasks = asyncio.TaskGroup()
        self._semaphore = asyncio.Semaphore(subscription.concurrency)

    async def run(self) -> None:
        """Consume events until cancelled."""
        event_type, since = self._subscription.event_type, self._subscription.broadcast_since
        config = ConsumerConfig(durable_name=self._name, ack_wait=ACK_SECONDS)
        log.info(
            "consumer started",
            consumer=self._name,
            fact=get_event_type_name(event_type),
            shared=not since,
        )
        async with self._tasks:
            if since:
                replica_config = config.evolve(
                    durable_name=f"{self._name}-{create_id()}",
                    filter_subject=build_subject(event_type),
                    deliver_policy=DeliverPolicy.BY_START_TIME,
                    opt_start_time=since - CLOCK_SKEW,
                    inactive_threshold=60,
                )
                while True:
                    await self._consume_messages(replica_config)
            self._tasks.create_task(self._retry_dead_letters())
            await TenantScheduler(self._bus, event_type, config, self._consume_messages).run()

    async def _consume_messages(self, config: ConsumerConfig) -> None:
        """Wait on the semaphore with one message, which schedules museums round-robin."""
        async with aclosing(self._bus.iterate_messages(config)) as messages:
            async for message in messages:
                heartbeat = self._tasks.create_task(_send_heartbeats(message))
                await self._semaphore.acquire()
                self._tasks.create_task(self._process_message(message, heartbeat))
                async with self._semaphore:
                    pass  # Fetch nothing while at capacity, so that other replicas can.

    async def _process_message(self, message: Msg, heartbeat: asyncio.Task[None]) -> None:
        event, start_time = Event.FromString(message.data), time.perf_counter()
        acknowledge: Callable[[], Awaitable[None]] = message.nak
        try:
            with use_caller(_create_event_caller(event)):
                if (
                    not self._subscription.broadcast_since
                    and message.metadata.num_delivered > MAX_DELIVERIES
                ):
                    error = "The process crashed each time that it handled this event."
                else:
                    error = await self._run_handler(event)
                if error and self._subscription.broadcast_since:
                    # No other replica can handle a broadcast event, so it is redelivered.
                    acknowledge = message.in_progress
                else:
                    if error:
                        await retry_on_transient_error(
                            lambda: self._write_dead_letter(event, error)
                        )
                    acknowledge = message.ack
                outcome = "failed" if error else "done"
                metrics.event_seconds.labels(self._name, outcome).observe(
                    time.perf_counter() - start_time
                )
                log.info("handled", consumer=self._name, number=event.number, outcome=outcome)
        finally:
            heartbeat.cancel()
            self._semaphore.release()
            with suppress(nats.errors.Error):  # A lost ack only causes a redelivery.
                await acknowledge()

    async def _run_handler(self, event: Event) -> str:
        """Return the last attempt's error message, or "" if the handler succeeded."""
        payload = getattr(event, get_event_type_name(self._subscription.event_type))
        for delay in (0, *RETRY_DELAYS_SECONDS):
            await asyncio.sleep(delay)
            try:
                await retry_on_transient_error(lambda: self._subscription.handle(payload))
            except Exception as failure:
                log.exception("a handler failed", consumer=self._name, number=event.number)
                error = str(failure) or type(failure).__name__
            else:
                return ""
        return error

    async def _write_dead_letter(self, event: Event, error: str, *, is_retry: bool = False) -> None:
        """Keep one row for each payload, that of its latest event, so that a replay adds none."""
        field = get_event_type_name(self._subscription.event_type)
        payload = getattr(event, field)
        page = getattr(payload, "page", "")

        async def write_row() -> None:
            rows = await self._dead_letters.find({"consumer": self._name, "page": page})
            event_numbers = {
                row.id: row.event.number for row in rows if getattr(row.event, field) == payload
            }
            if is_retry and event.number not in event_numbers.values():
                return  # The row was replaced or erased during the retry.
            if not is_retry and any(number >= event.number for number in event_numbers.values()):
                return
            replaced = [row_id for row_id, number in event_numbers.items() if number < event.number]
            await self._dead_letters.delete({"_id": {"$in": replaced}})
            await self._dead_letters.upsert(
                ParkedWork(
                    id=f"{self._name}-{event.number}",
                    museum=event.museum,
                    consumer=self._name,
                    page=page,
                    error=error,
                    create_time=create_timestamp(),
                    event=event,
                )
            )
            if self._subscription.event_type is not WorkParked:
                await self._outbox.emit(WorkParked(page=page, error=error))

        await self._database.run_transaction(write_row)

    async def _retry_dead_letters(self) -> None:
        async def retry_requested() -> None:
            metrics.dead_letters.labels(self._name).set(
                row_count := await self._dead_letters.count(own_rows)
            )
            for dead_letter in (
                await self._dead_letters.find(own_rows | {"retrying": True}) if row_count else ()
            ):
                with use_caller(_create_event_caller(dead_letter.event)):
                    if error := await self._run_handler(dead_letter.event):
                        await self._write_dead_letter(dead_letter.event, error, is_retry=True)
                    else:
                        await self._dead_letters.delete({"_id": dead_letter.id})

        own_rows = {"consumer": self._name}
        await retry_on_transient_error(
            lambda: self._dead_letters.create_index("consumer", "retrying")
        )
        await retry_on_transient_error(lambda: self._dead_letters.create_index("page"))
        while True:
            await asyncio.sleep(PARKED_POLL_SECONDS)
            await retry_on_transient_error(retry_requested)


def _create_event_caller(event: Event) -> Caller:
    return Caller(museum=event.museum, role=ROLE_SERVICE, trace=event.trace)


async def _send_heartbeats(message: Msg) -> None:
    while True:
        await asyncio.sleep(ACK_SECONDS / 3)
        with suppress(nats.errors.Error):
            await message.in_progress()
