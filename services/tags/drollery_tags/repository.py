"""Storage of notes and piles, and the queries that RPCs run on changes and commentaries."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from drollery_core.errors import ForbiddenError, NotFoundError, TooLargeError
from drollery_core.storage.mongo import Collection, MongoDatabase, Query
from drollery_core.stubs.api_pb2 import ROLE_ADMINISTRATOR, Caller
from drollery_core.stubs.changes_pb2 import Change
from drollery_core.stubs.commentaries_pb2 import Commentary
from drollery_core.stubs.notes_pb2 import Note
from drollery_core.stubs.piles_pb2 import Pile

RETENTION = timedelta(days=30)
UNDELETED: Query = {"delete_time": {"$exists": False}}
_DELETED: Query = {"delete_time": {"$exists": True}}


class SoftDeleteRepository[M: (Note, Pile)]:
    """An account has at most `quota` undeleted records, and as many deleted ones."""

    def __init__(self, records: Collection[M], plural_name: str, quota: int) -> None:
        self._records: Collection[M] = records
        self._plural_name, self._quota = plural_name, quota

    async def create_indexes(self) -> None:
        await self._records.create_ttl_index("delete_time", RETENTION)

    async def check_quota(self, account: str) -> None:
        if await self._records.count({"account": account, **UNDELETED}) >= self._quota:
            raise TooLargeError(f"You may have {self._quota} {self._plural_name} at most.")

    async def get_undeleted(self, record_id: str) -> M:
        if record := await self._records.find_one({"_id": record_id, **UNDELETED}):
            return record
        raise self._records.create_not_found_error(record_id)

    async def delete_record(self, record: M, caller: Caller, **extra_fields: bool) -> None:
        """Mark `record` as deleted by `caller`, and set `extra_fields` in the same write."""
        fields = {"delete_time": datetime.now(UTC), "deleted_by": caller.account, **extra_fields}
        await self._records.update({"_id": record.id, **UNDELETED}, {"$set": fields})
        deleted = {"account": record.account, **_DELETED}
        if await self._records.count(deleted) > self._quota:
            for oldest in await self._records.find(deleted, order=["delete_time"], limit=1):
                await self._records.delete({"_id": oldest.id, **_DELETED})

    async def restore_record(self, record_id: str, caller: Caller) -> M:
        """Undo the deletion that `caller` made. Call inside `MongoDatabase.run_transaction`."""
        record = await self._records.get(record_id)
        is_owner, is_deleter = record.account == caller.account, record.deleted_by == caller.account
        if not (is_owner or (is_deleter and caller.role >= ROLE_ADMINISTRATOR)):
            raise self._records.create_not_found_error(record_id)
        if record.HasField("delete_time"):
            if not is_deleter:
                raise ForbiddenError("An administrator deleted this, and only they can restore it.")
            await self.check_quota(record.account)
            record.ClearField("delete_time")
            record.ClearField("deleted_by")
            await self._records.upsert(record)
        return record

    async def insert(self, record: M) -> None:
        await self._records.insert_many([record])

    async def save(self, record: M) -> None:
        await self._records.upsert(record)

    def create_not_found_error(self, record_id: str) -> NotFoundError:
        return self._records.create_not_found_error(record_id)


class NoteRepository(SoftDeleteRepository[Note]):
    def __init__(self, database: MongoDatabase, quota: int) -> None:
        super().__init__(get_note_collection(database), "notes", quota)

    async def create_indexes(self) -> None:
        for fields in [("picture", "_id"), ("account", "_id"), ("document",)]:
            await self._records.create_index(*fields)
        await super().create_indexes()

    async def list_sharing_accounts(self, picture_ids: Sequence[str]) -> list[str]:
        match = {"$match": {"picture": {"$in": picture_ids}, "shared": True}}
        rows = await self._records.aggregate(match, {"$group": {"_id": "$account"}})
        return [row["_id"] for row in rows]

    async def list_page(
        self,
        account: str,
        size: int,
        token: str,
        picture_ids: Sequence[str] = (),
        sharing_accounts: Sequence[str] = (),
    ) -> tuple[list[Note], str]:
        """List the notes of `account`. With `picture_ids`, list those and the shared ones there."""
        query: Query = {"account": account}
        if picture_ids:
            shared = {"shared": True, "account": {"$in": sharing_accounts}}
            query = {"picture": {"$in": picture_ids}, "$or": [shared, query]}
        return await self._records.find_page({**query, **UNDELETED}, size, token, order="-_id")

    async def update_fields(self, note_id: str, fields: Query) -> Note:
        await self._records.update({"_id": note_id}, {"$set": fields, "$inc": {"revision": 1}})
        return await self._records.get(note_id)


class PileRepository(SoftDeleteRepository[Pile]):
    def __init__(self, database: MongoDatabase, quota: int) -> None:
        super().__init__(database.get_collection("piles", Pile), "piles", quota)

    async def create_indexes(self) -> None:
        await self._records.create_index("account", "name")
        await self._records.create_index("members")
        await self._records.create_index("account", unique=True, only={"favourites": True})
        await super().create_indexes()

    async def list_piles(self, account: str) -> list[Pile]:
        query = {"account": account, **UNDELETED}
        return await self._records.find(query, order=["-favourites", "name"])

    async def find_favourites(self, account: str) -> Pile | None:
        return await self._records.find_one({"account": account, "favourites": True})

    async def list_last_deleted_favourites(self, account: str) -> list[Pile]:
        query = {"account": account, "was_favourites": True}
        return await self._records.find(query, order=["-delete_time"], limit=1)


def get_note_collection(database: MongoDatabase) -> Collection[Note]:
    return database.get_collection("notes", Note)


async def list_changes(
    changes: Collection[Change], museum: str, member_ids: Sequence[str], size: int, token: str
) -> tuple[list[Change], str]:
    """List a museum's changes, newest first. `member_ids` is a node and those merged into it."""
    query: dict[str, object] = {"museum": museum, "erased": {"$ne": True}}
    if member_ids:
        query["$or"] = [{"steps.places": {"$in": member_ids}}, {"pages": member_ids[0]}]
    return await changes.find_page(query, size, token, order="-number")


async def list_changes_after(
    changes: Collection[Change], revision: int, limit: int, **filters: str
) -> list[Change]:
    query = {**filters, "revision": {"$gt": revision}}
    return await changes.find(query, order=["revision"], limit=limit)


async def search_commentaries(
    commentaries: Collection[Commentary],
    term_sets: Sequence[set[str]],
    document_ids: list[str],
    after_id: str,
    limit: int,
) -> list[Commentary]:
    """Return the commentaries that have a term of each of `term_sets`, in id order."""
    terms = [{"terms": {"$in": list(forms)}} for forms in term_sets]
    query = {"$and": terms, "document": {"$in": document_ids}, "_id": {"$gt": after_id}}
    return await commentaries.find(query, order=["_id"], limit=limit)
