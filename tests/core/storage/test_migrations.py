"""Data migrations and the format version, against a real MongoDB."""

import asyncio
import secrets

import pytest
from pymongo import MongoClient

from drollery_core.errors import DrolleryError
from drollery_core.storage import migrations
from drollery_core.storage.migrations import create_record_migration, run_migrations
from drollery_core.storage.mongo import (
    FORMAT_COLLECTION,
    FORMAT_VERSION,
    RESTORE_IN_PROGRESS,
    MongoDatabase,
)
from drollery_core.stubs.records_pb2 import Page

PAGE_COUNT, BATCH_SIZE = 10, 3


@pytest.fixture
def database(settings, monkeypatch):
    """A new database with `PAGE_COUNT` pages at revision 0."""
    monkeypatch.setattr(migrations, "BATCH_SIZE", BATCH_SIZE)
    with MongoClient(settings.mongo_url.get_secret_value(), w="majority") as client:
        database = client[f"t{secrets.token_hex(4)}"]
        rows = ({"_id": str(index), "revision": 0} for index in range(PAGE_COUNT))
        database["library.pages"].insert_many(rows)
        yield database
        client.drop_database(database)


@pytest.fixture
async def connect_database(settings, database):
    """Each connection has its own client, as a replica does."""
    connections = []

    def create_connection():
        connections.append(
            MongoDatabase(settings.model_copy(update={"database": database.name}), "library")
        )
        return connections[-1]

    yield create_connection
    for connection in connections:
        connection.close()


async def skip_hook(_page):
    pass


async def increment_revisions(connection, name="increment", query=None, before_write=skip_hook):
    """Run a migration that is not idempotent, so that a repeated record shows."""
    pages = connection.get_collection("pages", Page)

    async def migrate_page(page):
        await before_write(page)
        await pages.update({"_id": page.id}, {"$inc": {"revision": 1}})

    await run_migrations(
        connection, [create_record_migration(name, pages, query or {}, migrate_page)]
    )


def read_revisions(database):
    return [row["revision"] for row in database["library.pages"].find().sort("_id")]


async def test_each_migration_runs_once_however_often_the_service_starts(
    connect_database, database
):
    for name in ("first", "first", "second", "first"):
        await increment_revisions(connect_database(), name)

    assert read_revisions(database) == [2] * PAGE_COUNT


async def test_no_record_is_skipped_when_migrated_ones_stop_matching(connect_database, database):
    await increment_revisions(connect_database(), query={"revision": 0})

    assert read_revisions(database) == [1] * PAGE_COUNT


@pytest.mark.parametrize("interruption", [RuntimeError, asyncio.CancelledError])
async def test_an_interrupted_migration_resumes_after_its_last_batch(
    connect_database, database, interruption
):
    resumed_ids = []

    async def raise_interruption(page):
        if page.id == "4":
            raise interruption

    async def record_id(page):
        resumed_ids.append(page.id)

    with pytest.raises(interruption):
        await increment_revisions(connect_database(), before_write=raise_interruption)
    revisions_meanwhile = read_revisions(database)
    await increment_revisions(connect_database(), before_write=record_id)

    assert revisions_meanwhile == [1] * BATCH_SIZE + [0] * (PAGE_COUNT - BATCH_SIZE)
    assert resumed_ids == list("3456789")
    assert read_revisions(database) == [1] * PAGE_COUNT


async def test_replicas_that_start_together_migrate_each_record_once(connect_database, database):
    visited_ids = []

    async def record_id(page):
        visited_ids.append(page.id)
        await asyncio.sleep(0.01)  # Keeps the transaction open, so that the replicas overlap.

    async def start_replica():
        await increment_revisions(connect_database(), before_write=record_id)
        return read_revisions(database)

    revisions_at_start = await asyncio.gather(*(start_replica() for _ in range(4)))

    assert revisions_at_start == [[1] * PAGE_COUNT] * 4
    assert sorted(visited_ids) == list("0123456789")


@pytest.mark.parametrize("stored_format", [None, 1, FORMAT_VERSION])
async def test_replicas_stamp_new_and_earlier_data_with_this_format(
    connect_database, database, stored_format
):
    if stored_format:
        database[FORMAT_COLLECTION].insert_one({"_id": "drollery", "version": stored_format})

    await asyncio.gather(*(connect_database().check_format() for _ in range(4)))

    assert list(database[FORMAT_COLLECTION].find()) == [
        {"_id": "drollery", "version": FORMAT_VERSION}
    ]


@pytest.mark.parametrize(
    ("stored_format", "message"),
    [(FORMAT_VERSION + 1, "Upgrade"), (RESTORE_IN_PROGRESS, "restore")],
)
async def test_a_later_format_or_an_unfinished_restore_is_refused_and_keeps_its_stamp(
    connect_database, database, stored_format, message
):
    database[FORMAT_COLLECTION].insert_one({"_id": "drollery", "version": stored_format})

    with pytest.raises(DrolleryError, match=message):
        await connect_database().check_format()

    assert database[FORMAT_COLLECTION].find_one()["version"] == stored_format
