"""The outbox and its consumers."""

import asyncio
import errno
import secrets
import sys
from datetime import UTC, datetime

import nats
import pytest
from nats.js import JetStreamContext

from drollery_core.auth.context import use_caller
from drollery_core.errors import DrolleryError, UnavailableError
from drollery_core.messaging import consumer
from drollery_core.messaging.consumer import EventConsumer, Subscription
from drollery_core.messaging.dead_letters import get_dead_letters
from drollery_core.messaging.jetstream import STREAM_NAME, EventBus
from drollery_core.messaging.outbox import Outbox
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.events_pb2 import PageAdded
from drollery_core.stubs.records_pb2 import Page
from tests.installation import wait_until


class FakeService:
    """A service of its own name, whose consumers receive only the pages that it emits."""

    def __init__(self, settings):
        self.name = f"t{secrets.token_hex(4)}"
        self.database, self.bus = MongoDatabase(settings, self.name), EventBus(settings)
        self.outbox = Outbox(self.database, self.bus, self.name)
        self.tasks = []
        self.is_unpaused = asyncio.Event()
        self.is_unpaused.set()

    async def emit(self, *pages, museum=""):
        events = [PageAdded(page=f"{self.name} {page}") for page in pages]
        with use_caller(Caller(museum=museum)):
            await self.database.run_transaction(lambda: self.outbox.emit(*events))

    async def wait_until_relayed(self, number):
        for _ in range(6000):
            if (await self.bus.get_checkpoint(self.name)).number >= number:
                return
            await asyncio.sleep(0.01)
        raise TimeoutError

    def start_consumer(self, run_hook=lambda page: None, **options):
        handled = asyncio.Queue()

        async def handle_event(event):
            sender, _, page = event.page.partition(" ")
            if sender == self.name:
                run_hook(page)
                await self.is_unpaused.wait()
                handled.put_nowait(page)

        subscription = Subscription("test", PageAdded, handle_event, **options)
        event_consumer = EventConsumer(
            subscription, self.name, self.database, self.outbox, self.bus
        )
        self.tasks.append(asyncio.create_task(event_consumer.run()))
        return lambda: asyncio.wait_for(handled.get(), 60)


@pytest.fixture
async def fake_service(settings, monkeypatch):
    monkeypatch.setattr(consumer, "RETRY_DELAYS_SECONDS", (0, 0))
    monkeypatch.setattr(consumer, "PARKED_POLL_SECONDS", 0.05)
    fake_service = FakeService(settings)
    await fake_service.bus.connect()
    await fake_service.outbox.create_indexes()
    fake_service.tasks.append(asyncio.create_task(fake_service.outbox.relay()))
    yield fake_service
    for task in fake_service.tasks:
        task.cancel()
    await asyncio.gather(*fake_service.tasks, return_exceptions=True)
    await fake_service.bus.close()
    fake_service.database.close()


async def test_a_change_that_fails_leaves_neither_record_nor_event(fake_service):
    pages = fake_service.database.get_collection("pages", Page)

    async def write_and_fail():
        await pages.upsert(Page(id="1"))
        await fake_service.outbox.emit(PageAdded(page=f"{fake_service.name} never"))
        raise DrolleryError

    with use_caller(Caller()), pytest.raises(DrolleryError):
        await fake_service.database.run_transaction(write_and_fail)
    await fake_service.emit("later")

    assert await fake_service.start_consumer()() == "later"
    assert await pages.count({}) == 0


DIE_IN_A_TRANSACTION = """
import os, sys, pymongo
url, database, collection = sys.argv[1:]
client = pymongo.MongoClient(url)
session = client.start_session()
session.start_transaction()
client[database][collection].update_one({}, {"$inc": {"last": 1}}, session=session)
os._exit(0)
"""


async def test_the_transaction_of_a_killed_replica_does_not_block_the_others(
    fake_service, settings
):
    await fake_service.emit("before")
    counters = (
        settings.mongo_url.get_secret_value(),
        settings.database,
        f"{fake_service.name}.counters",
    )
    other_replica = await asyncio.create_subprocess_exec(
        sys.executable, "-c", DIE_IN_A_TRANSACTION, *counters
    )
    assert await other_replica.wait() == 0

    await asyncio.wait_for(
        fake_service.emit("after"), 50
    )  # MongoDB itself would end it after 60 s.

    assert await fake_service.outbox.get_last_number() == 2


async def test_an_event_that_keeps_failing_is_dead_lettered_and_can_be_retried(fake_service):
    broken = {"bad"}

    def run_hook(page):
        if page in broken:
            raise ValueError("no good")

    handled, dead_letters = (
        fake_service.start_consumer(run_hook),
        get_dead_letters(fake_service.database),
    )
    await fake_service.emit("bad", "good")

    assert await handled() == "good"
    (dead_letter,) = await dead_letters.find({"consumer": f"{fake_service.name}-test"})
    assert dead_letter.error == "no good"
    broken.clear()
    await dead_letters.update({"_id": dead_letter.id}, {"$set": {"retrying": True}})
    assert await handled() == "bad"


async def test_transient_errors_do_not_count_as_attempts(fake_service):
    errors = [UnavailableError(), OSError(errno.ENOSPC, "No space left on device")] * 3

    def run_hook(_page):
        if errors:
            raise errors.pop()

    await fake_service.emit("retried")

    assert await fake_service.start_consumer(run_hook)() == "retried"


async def test_a_small_import_does_not_wait_for_another_museums_large_one(fake_service):
    started = asyncio.Event()
    fake_service.is_unpaused.clear()
    handled = fake_service.start_consumer(lambda _: started.set())
    await fake_service.emit(*["large"] * 200, museum="large")
    await started.wait()
    await fake_service.emit(*["small"] * 3, museum="small")
    await fake_service.wait_until_relayed(203)

    fake_service.is_unpaused.set()

    order = [await handled() for _ in range(203)]
    assert order[:30].count("small") == 3


async def test_a_stream_that_is_lost_in_the_middle_of_a_batch_is_republished(
    fake_service, settings, data_directory
):
    publish, client = (
        fake_service.bus.publish,
        await nats.connect(settings.nats_url.get_secret_value()),
    )
    jetstream, lost = client.jetstream(), asyncio.Event()

    async def publish_after_a_loss(service, event):
        if event.number == 3:
            fake_service.bus.publish = publish
            config = (await jetstream.stream_info(STREAM_NAME)).config
            await jetstream.delete_stream(STREAM_NAME)
            # NATS 2.9 removes the files after it has answered, and would remove the new ones too.
            files = data_directory.get_subdirectory("nats") / "jetstream/$G/streams" / STREAM_NAME
            await asyncio.to_thread(wait_until, lambda: not files.exists())
            await jetstream.add_stream(config)
            lost.set()
        await publish(service, event)

    fake_service.bus.publish = publish_after_a_loss
    await fake_service.emit("1", "2", "3")
    await asyncio.wait_for(lost.wait(), 60)
    await fake_service.wait_until_relayed(3)

    handled = fake_service.start_consumer()
    assert {await handled() for _ in range(3)} == {"1", "2", "3"}
    await client.close()


async def test_a_consumer_that_gets_another_subjects_message_replays_its_events(
    fake_service, monkeypatch
):
    fetch, swapped = JetStreamContext.PullSubscription.fetch, []

    async def fetch_wrong_message_once(*arguments):
        (message,) = await fetch(*arguments)
        if fake_service.name.encode() in message.data and not swapped:
            swapped.append(await message.ack())
            message.subject, message.data = "bookmarks.library", b"1"
        return [message]

    monkeypatch.setattr(JetStreamContext.PullSubscription, "fetch", fetch_wrong_message_once)
    await fake_service.emit("1", museum=fake_service.name)

    assert await fake_service.start_consumer()() == "1"
    assert swapped


async def test_each_replica_receives_every_event(fake_service):
    replicas = [fake_service.start_consumer(broadcast_since=datetime.now(UTC)) for _ in range(2)]

    await fake_service.emit("1", "2")

    for handled in replicas:
        assert [await handled(), await handled()] == ["1", "2"]


async def test_data_of_a_later_format_is_refused(settings, monkeypatch):
    store = MongoDatabase(settings, "format")
    await store.check_format()
    monkeypatch.setattr("drollery_core.storage.mongo.FORMAT_VERSION", 0)

    with pytest.raises(DrolleryError, match="Upgrade"):
        await store.check_format()
