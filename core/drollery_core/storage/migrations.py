"""Migrations of stored data, which a service runs at start-up before it accepts calls.

Each batch commits in one transaction with the migration's cursor. An interrupted migration
therefore resumes after its last batch, and replicas that start together conflict on the cursor's
row, so no batch is applied twice.
"""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial

from google.protobuf.message import Message

from drollery_core.runtime.logging import log
from drollery_core.storage.mongo import Collection, MongoDatabase, Query
from drollery_core.stubs.upkeep_pb2 import MigrationProgress

BATCH_SIZE = 100


@dataclass(frozen=True)
class Migration:
    name: str
    """The stored key of its progress. A released name must never change."""
    migrate_batch: Callable[[str], Awaitable[str]]
    """Runs in a transaction. Takes a cursor, empty at first, and returns the next or ""."""


def create_record_migration[M: Message](
    name: str,
    records: Collection[M],
    query: Query,
    migrate_record: Callable[[M], Awaitable[object]],
) -> Migration:
    """Return a migration that calls `migrate_record` once for each record that matches `query`."""

    async def migrate_batch(cursor: str) -> str:
        batch, next_cursor = await records.find_page(query, BATCH_SIZE, cursor)
        for record in batch:
            await migrate_record(record)
        return next_cursor

    return Migration(name, migrate_batch)


async def run_migrations(database: MongoDatabase, migrations: Iterable[Migration]) -> None:
    """Run, in order, each of the service's `migrations` that has not completed."""
    progress_rows = database.get_collection("migrations", MigrationProgress)
    # Creates the collection. Transactions that each created it would conflict only at their commit.
    await progress_rows.create_index("completed")

    async def run_batch(migration: Migration) -> bool:
        stored = await progress_rows.find_one({"_id": migration.name})
        progress = stored or MigrationProgress(id=migration.name)
        if not progress.completed:
            progress.batch_count += 1
            await progress_rows.upsert(progress)  # Another replica conflicts here, before any work.
            progress.cursor = await migration.migrate_batch(progress.cursor)
            progress.completed = not progress.cursor
            await progress_rows.upsert(progress)
        return progress.completed

    for migration in migrations:
        while not await database.run_transaction(partial(run_batch, migration)):
            log.info("migrated a batch", migration=migration.name)
