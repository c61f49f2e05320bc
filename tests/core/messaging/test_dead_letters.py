"""An event that keeps failing is dead-lettered once, however often it is delivered."""

import asyncio
import secrets

from drollery_core.messaging import consumer
from drollery_core.messaging.consumer import EventConsumer, Subscription
from drollery_core.messaging.dead_letters import get_dead_letters
from drollery_core.messaging.jetstream import EventBus
from drollery_core.messaging.outbox import Outbox
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.events_pb2 import Event, PageRemoved


async def test_a_replay_adds_no_dead_letter_and_a_later_event_replaces_the_row(
    settings, monkeypatch
):
    monkeypatch.setattr(consumer, "RETRY_DELAYS_SECONDS", ())
    name = f"t{secrets.token_hex(4)}"
    database, bus, handled = MongoDatabase(settings, name), EventBus(settings), asyncio.Queue()
    outbox, payload = Outbox(database, bus, name), PageRemoved(page=name)

    async def handle_event(event):
        if event == payload:
            raise ValueError("The scan is missing.")
        if event.document == name:
            handled.put_nowait(event)

    async def deliver_events(*numbers):
        """Return the dead letters and the count of emitted events, once `numbers` are handled."""
        events = [Event(number=number, page_removed=payload) for number in numbers]
        for event in (*events, Event(page_removed=PageRemoved(document=name))):
            event.museum = name
            await bus.publish(secrets.token_hex(4), event)
        await asyncio.wait_for(handled.get(), 60)
        return await get_dead_letters(database).find(
            {"museum": name}
        ), await outbox.get_last_number()

    await bus.connect()
    event_consumer = EventConsumer(
        Subscription("test", PageRemoved, handle_event), name, database, outbox, bus
    )
    task = asyncio.create_task(event_consumer.run())
    try:
        first, replayed, later = (
            await deliver_events(2),
            await deliver_events(1, 2),
            await deliver_events(3),
        )
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        await bus.close()
        database.close()

    assert ([row.event.number for row in first[0]], first[1]) == ([2], 1)
    assert replayed == first
    assert ([row.event.number for row in later[0]], later[1]) == ([3], 2)
