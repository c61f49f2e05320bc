"""Fair scheduling: each museum has its own JetStream consumer, read while it has events."""

import asyncio
from collections.abc import Awaitable, Callable

from cachetools import TTLCache
from google.protobuf.message import Message
from nats.js.api import ConsumerConfig

from drollery_core.messaging.jetstream import EventBus, build_subject
from drollery_core.runtime import metrics
from drollery_core.runtime.retry import retry_on_transient_error

POLL_INTERVAL_SECONDS = 5
"""How often to check for events whose notification was lost, or that a dead replica left."""


class TenantScheduler:
    def __init__(
        self,
        bus: EventBus,
        event_type: type[Message],
        config: ConsumerConfig,
        consume: Callable[[ConsumerConfig], Awaitable[None]],
    ) -> None:
        self._bus, self._event_type, self._config, self._consume = bus, event_type, config, consume
        self._tasks = asyncio.TaskGroup()
        self._notified_museums: asyncio.Queue[str] = asyncio.Queue()
        self._active_museums: set[str] = set()
        # A count stays equal if one event expires as another arrives, so entries expire.
        self._drained_counts: TTLCache[str, int] = TTLCache(100_000, ttl=300)

    async def run(self) -> None:
        """Schedule consumers until cancelled."""
        await self._bus.subscribe(self._event_type, self._notified_museums.put_nowait)
        async with self._tasks:
            self._tasks.create_task(self._poll_forever())
            while True:
                museum_id = await self._notified_museums.get()
                self._drained_counts.pop(museum_id, None)
                if museum_id not in self._active_museums:
                    self._active_museums.add(museum_id)
                    self._tasks.create_task(self._consume_museum(museum_id))

    async def _consume_museum(self, museum_id: str) -> None:
        await self._consume(self._build_consumer_config(museum_id))
        self._active_museums.remove(museum_id)

    async def _poll_forever(self) -> None:
        while True:
            metrics.queued_events.labels(self._config.durable_name).set(
                await retry_on_transient_error(self._poll_backlogs)
            )
            await asyncio.sleep(POLL_INTERVAL_SECONDS)

    async def _poll_backlogs(self) -> int:
        pending_count = 0
        for museum_id, count in (await self._bus.count_events_by_museum(self._event_type)).items():
            if self._drained_counts.get(museum_id) == count:
                continue
            if backlog := await self._bus.count_pending_events(
                self._build_consumer_config(museum_id)
            ):
                pending_count += backlog
                self._notified_museums.put_nowait(museum_id)
            else:
                self._drained_counts[museum_id] = count
        return pending_count

    def _build_consumer_config(self, museum_id: str) -> ConsumerConfig:
        return self._config.evolve(
            durable_name=f"{self._config.durable_name}-{museum_id}",
            filter_subject=build_subject(self._event_type, museum_id),
        )
