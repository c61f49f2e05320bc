"""MongoDB: collections of proto records, and transactions. The only module that imports motor."""

import asyncio
import itertools
import random
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

import orjson
from google.protobuf.message import Message
from motor.motor_asyncio import (
    AsyncIOMotorClient,
    AsyncIOMotorClientSession,
    AsyncIOMotorCollection,
)
from pymongo import ReturnDocument
from pymongo.errors import (
    ConnectionFailure,
    CursorNotFound,
    DuplicateKeyError,
    OperationFailure,
    WriteConcernError,
)
from pymongo.read_concern import ReadConcern

from drollery_core.errors import DrolleryError, InvalidError, NotFoundError
from drollery_core.proto.serialization import dict_to_message, message_to_dict
from drollery_core.runtime.settings import Settings
from drollery_core.storage.disk_space import DiskUsage

FORMAT_VERSION = 2
"""The version of all stored data. Earlier versions are upgraded by `migrations`."""
FORMAT_COLLECTION, RESTORE_IN_PROGRESS = "format", 0
"""The collection that holds the version, and the version's value during a restore."""

DEFAULT_PAGE_SIZE = 100
CURSOR_BATCH_SIZE = 10_000
"""Rows in each response from MongoDB, whose first batch would otherwise have only 101."""

MAX_CONFLICT_DELAY_SECONDS, CONFLICTS_PER_CHECK = 0.02, 50
"""The longest delay before a retry, and how often to look for an abandoned transaction."""
MAJORITY_NOT_AVAILABLE, INTERRUPTED, OUT_OF_DISK_SPACE = 134, 11601, 14031

NotUniqueError = DuplicateKeyError

type Query = Mapping[str, Any]
type Row = dict[str, Any]

_transaction: ContextVar[AsyncIOMotorClientSession | None] = ContextVar("transaction", default=None)


def is_transient_mongo_error(error: BaseException) -> bool:
    """Return whether `error` is a lost connection, or results from a failover in mid-operation."""
    if isinstance(error, ConnectionFailure | CursorNotFound | WriteConcernError):
        return True
    return isinstance(error, OperationFailure) and (
        error.code in (MAJORITY_NOT_AVAILABLE, INTERRUPTED)
        or error.has_error_label("TransientTransactionError")
    )


def is_database_full(error: BaseException) -> bool:
    return isinstance(error, OperationFailure) and error.code == OUT_OF_DISK_SPACE


class MongoDatabase:
    """One service's collections and transactions."""

    def __init__(self, settings: Settings, service: str) -> None:
        self._client: AsyncIOMotorClient[Row] = AsyncIOMotorClient(
            settings.mongo_url.get_secret_value(),
            tz_aware=True,
            w="majority",
            serverSelectionTimeoutMS=10_000,
        )
        self._database = self._client[settings.database]
        self._service = service
        self._transaction_lock = asyncio.Lock()
        self.committed = asyncio.Event()

    async def check_format(self) -> None:
        """Refuse a later format, and raise an earlier one so that its release refuses the data."""
        earlier = {"version": {"$gt": RESTORE_IN_PROGRESS, "$lt": FORMAT_VERSION}}
        await self._database[FORMAT_COLLECTION].update_one(
            earlier, {"$set": {"version": FORMAT_VERSION}}
        )
        format_row = await self._database[FORMAT_COLLECTION].find_one_and_update(
            {"_id": "drollery"},
            {"$setOnInsert": {"version": FORMAT_VERSION}},
            upsert=True,
            return_document=ReturnDocument.AFTER,
        )
        if format_row["version"] == RESTORE_IN_PROGRESS:
            raise DrolleryError("A restore of this data has not finished. Run it again.")
        if format_row["version"] != FORMAT_VERSION:
            raise DrolleryError(
                f"This data is in format {format_row['version']}, and this Drollery reads format "
                f"{FORMAT_VERSION}. Upgrade Drollery."
            )

    async def measure_disk(self) -> DiskUsage | None:
        """The primary's disk. None if the server does not report it, as some hosted ones do not."""
        stats = await self._database.command("dbStats")
        if (total_bytes := int(stats.get("fsTotalSize", 0))) <= 0:
            return None
        return DiskUsage("the database", total_bytes - int(stats["fsUsedSize"]), total_bytes)

    def close(self) -> None:
        self._client.close()

    def get_collection[M: Message](
        self, name: str, message_type: type[M], *, shared: bool = False
    ) -> Collection[M]:
        return Collection(
            self._database[name if shared else f"{self._service}.{name}"], message_type
        )

    async def run_transaction[T](self, body: Callable[[], Awaitable[T]]) -> T:
        """Run `body` in a transaction, and again from its start after a write conflict.

        Transactions that emit events all write the outbox's counter, so they are serialized. The
        lock only saves retries within one process.
        """
        attempt_numbers = itertools.count()

        async def run_attempt(session: AsyncIOMotorClientSession) -> T:
            if conflict_count := next(attempt_numbers):
                await asyncio.sleep(random.uniform(0, MAX_CONFLICT_DELAY_SECONDS))
                if not conflict_count % CONFLICTS_PER_CHECK:
                    await self._kill_abandoned_transactions()
            token = _transaction.set(session)
            try:
                return await body()
            finally:
                _transaction.reset(token)

        async with self._transaction_lock, await self._client.start_session() as session:
            result: T = await session.with_transaction(run_attempt)
        self.committed.set()
        return result

    async def _kill_abandoned_transactions(self) -> None:
        """MongoDB lets the transaction of a killed process block all others for over a minute."""
        admin = self._client.admin
        operations = await admin.aggregate([{"$currentOp": {"idleConnections": True}}]).to_list(
            None
        )
        connected = {
            operation.get("connectionId") for operation in operations if operation["type"] == "op"
        }
        idle = [operation for operation in operations if operation["type"] == "idleSession"]
        if abandoned := [
            operation["lsid"] for operation in idle if operation["connectionId"] not in connected
        ]:
            await admin.command("killSessions", [{"id": session["id"]} for session in abandoned])

    async def allocate_event_numbers(self, count: int) -> range:
        """Return the service's next `count` outbox numbers. Call it inside a transaction."""
        session = _transaction.get()
        assert session, "an event must commit together with its change"
        counter = await self._database[f"{self._service}.counters"].find_one_and_update(
            {"_id": "outbox"},
            {"$inc": {"last": count}},
            upsert=True,
            return_document=ReturnDocument.AFTER,
            session=session,
        )
        return range(counter["last"] - count + 1, counter["last"] + 1)


class Collection[M: Message]:
    """A collection of one kind of message, whose `id` is stored as `_id`.

    Inside `MongoDatabase.run_transaction`, every method takes part in the transaction.
    """

    def __init__(self, collection: AsyncIOMotorCollection[Row], message_type: type[M]) -> None:
        self._collection = collection
        self._message_type = message_type

    def with_majority_reads(self) -> Collection[M]:
        """Return a view without the writes that a failover could still roll back.

        Use it to follow numbered rows, because a rolled-back number is reused. A transaction sees
        such writes, so `find` on the view runs outside of it.
        """
        collection = self._collection.with_options(read_concern=ReadConcern("majority"))
        return Collection(collection, self._message_type)

    async def create_index(
        self, *fields: str, unique: bool = False, only: Query | None = None
    ) -> None:
        partial = {"partialFilterExpression": only} if only else {}
        await self._collection.create_index(fields, unique=unique, **partial)  # type: ignore[arg-type]

    async def create_ttl_index(self, field: str, lifetime: timedelta) -> None:
        await self._collection.create_index(field, expireAfterSeconds=int(lifetime.total_seconds()))

    async def get(self, record_id: str, **conditions: str) -> M:
        if record := await self.find_one({"_id": record_id, **conditions}):
            return record
        raise self.create_not_found_error(record_id)

    def create_not_found_error(self, record_id: str) -> NotFoundError:
        """Also for a record that the caller may not see, so as not to reveal that it exists."""
        return NotFoundError(
            f"There is no {self._message_type.DESCRIPTOR.name.lower()} {record_id!r}."
        )

    async def find_one(self, query: Query) -> M | None:
        row = await self._collection.find_one(query, session=_transaction.get())
        return self.decode_row(row) if row else None

    async def find(
        self,
        query: Query,
        *,
        order: Sequence[str] = (),
        limit: int = 0,
        without: Iterable[str] = (),
    ) -> list[M]:
        """`order` names fields, with a minus for descending. Those in `without` are not read."""
        sort = [(name.lstrip("-"), -1 if name.startswith("-") else 1) for name in order]
        session = None if self._collection.read_concern.level == "majority" else _transaction.get()
        rows = self._collection.find(
            query,
            dict.fromkeys(without, 0),
            sort=sort,
            limit=limit,
            batch_size=CURSOR_BATCH_SIZE,
            session=session,
        )
        return [self.decode_row(row) for row in await rows.to_list(None)]

    async def find_page(
        self,
        query: Query,
        size: int,
        token: str,
        *,
        order: str = "_id",
        without: Iterable[str] = (),
    ) -> tuple[list[M], str]:
        """Return one page of records and the next page's token, by keyset pagination."""
        size = size or DEFAULT_PAGE_SIZE
        field, descending = order.lstrip("-"), order.startswith("-")
        comparison, tie_break = ("$lt", "-_id") if descending else ("$gt", "_id")
        if token:
            value, last_id = _parse_page_token(token)
            remaining = [
                {field: {comparison: value}},
                {field: {"$eq": value}, "_id": {comparison: last_id}},
            ]
            query = {"$and": [query, {"$or": remaining}]}
        records = await self.find(query, order=[order, tie_break], limit=size + 1, without=without)
        if len(records) <= size:
            return records, ""
        last = self._encode_row(records[size - 1])
        return records[:size], urlsafe_b64encode(orjson.dumps([last[field], last["_id"]])).decode()

    async def count(self, query: Query) -> int:
        return await self._collection.count_documents(query, session=_transaction.get())

    async def aggregate(self, *stages: Query) -> list[Row]:
        rows = self._collection.aggregate(
            list(stages), session=_transaction.get(), batchSize=CURSOR_BATCH_SIZE
        )
        return await rows.to_list(None)

    async def insert_many(self, records: Iterable[M]) -> None:
        if rows := [self._encode_row(record) for record in records]:
            await self._collection.insert_many(rows, session=_transaction.get())

    async def upsert(self, record: M) -> None:
        row = self._encode_row(record)
        await self._collection.replace_one(
            {"_id": row["_id"]}, row, upsert=True, session=_transaction.get()
        )

    async def update(self, query: Query, change: Query, *, where: Query | None = None) -> int:
        """Return how many records matched. `where` selects array elements, as `$[item]`."""
        result = await self._collection.update_many(
            query, change, array_filters=[where] if where else None, session=_transaction.get()
        )
        return result.matched_count

    async def delete(self, query: Query) -> int:
        result = await self._collection.delete_many(query, session=_transaction.get())
        return result.deleted_count

    def _encode_row(self, record: M) -> Row:
        row = message_to_dict(record, internal=True)
        if "id" in row:
            row["_id"] = row.pop("id")
        return row

    def decode_row(self, row: Row) -> M:
        return dict_to_message(self._message_type, row | {"id": row["_id"]})


def _parse_page_token(token: str) -> tuple[str | float, str]:
    with suppress(ValueError):
        match orjson.loads(urlsafe_b64decode(token)):
            case [str() | int() | float() as value, str() as last_id]:
                return value, last_id
    raise InvalidError("`page_token` is not one that this list gave out.")
