"""The database's own disk, which in a cluster no service can measure directly."""

import pytest

from drollery_core.errors import StorageFullError
from drollery_core.messaging.consumer import Subscription
from drollery_core.runtime.capacity import Capacity
from drollery_core.storage import disk_space
from drollery_core.storage.blob_store import BlobStore
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.events_pb2 import DocumentErased, ItemQueued


async def test_a_full_database_disk_pauses_imports_but_not_erasure(settings, monkeypatch):
    database, handled = MongoDatabase(settings, "example"), []
    await (
        database.check_format()
    )  # MongoDB reports no sizes for a database that does not exist yet.
    capacity = Capacity(database, BlobStore("memory:///"))

    async def record_event(event):
        handled.append(type(event))

    imports, erasure = (
        capacity.wrap_subscription(Subscription("example", event_type, record_event), "example")
        for event_type in (ItemQueued, DocumentErased)
    )
    total_megabytes = (await database.measure_disk()).total_bytes // disk_space.MEGABYTE
    with monkeypatch.context() as patch:
        patch.setattr(disk_space, "RESERVE_MEGABYTES", total_megabytes)
        with pytest.raises(StorageFullError, match="The disk for the database is full"):
            await imports.handle(ItemQueued())
        await erasure.handle(DocumentErased())
    assert handled == [DocumentErased]
    assert "the database is full" in await capacity.find_shortage()

    await imports.handle(ItemQueued())

    assert handled == [DocumentErased, ItemQueued]
    assert await capacity.find_shortage() == ""
    database.close()
