"""Import jobs and their items."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import batched

from drollery_core.domain.ids import create_id
from drollery_core.proto.reflection import get_enum_names
from drollery_core.storage.mongo import MongoDatabase, Query
from drollery_core.stubs import imports_pb2 as pb

JOB_RETENTION = timedelta(days=180)
INSERT_BATCH_SIZE, DEFAULT_JOB_PAGE_SIZE, MAX_LISTED_DOCUMENTS = 1000, 20, 100

_UNFINISHED: dict[str, object] = {"state": {"$in": ["waiting", "failed"]}}
_ERASE_ITEM = {
    "$set": {"erased": True, "label": "", "url": "", "note": "", "conflicts": []},
    "$unset": {"record": "", "image": ""},
}
_ERASED_MATCH_NOTE = "It conflicted with a document that was since erased. Import it again."


class ImportJobRepository:
    def __init__(self, database: MongoDatabase) -> None:
        self._jobs = database.get_collection("imports", pb.ImportJob)
        self._items = database.get_collection("items", pb.ImportItem)
        self.get_job, self.save_job = self._jobs.get, self._jobs.upsert
        self.run_transaction = database.run_transaction

    async def create_indexes(self) -> None:
        await self._jobs.create_index("museum", "_id")
        await self._jobs.create_index("resume_time")
        await self._items.create_index("job", "key", unique=True)
        for fields in (("_id",), ("kind",), ("state", "kind", "_id")):
            await self._items.create_index("job", *fields)
        for field in ("document", "record.document", "record.match_conflict.document"):
            await self._items.create_index(field)
        await self._jobs.create_ttl_index("create_time", JOB_RETENTION)
        await self._items.create_ttl_index("create_time", JOB_RETENTION)

    async def find_running_job(self, job_id: str) -> pb.ImportJob | None:
        return await self._jobs.find_one({"_id": job_id, "state": "running"})

    async def find_job_with_current_item(self, item: pb.ImportItem) -> pb.ImportJob | None:
        return await self._jobs.find_one({"_id": item.job, "item": item.id})

    async def list_jobs(
        self, request: pb.ListImportsRequest, museum_id: str
    ) -> tuple[list[pb.ImportJob], str]:
        size, token = request.page_size or DEFAULT_JOB_PAGE_SIZE, request.page_token
        return await self._jobs.find_page({"museum": museum_id}, size, token, order="-_id")

    async def list_due_jobs(self, job_id: str = "") -> list[pb.ImportJob]:
        """Return the jobs whose `resume_time` has passed, limited to `job_id` if given."""
        id_filter = {"_id": job_id} if job_id else {}
        return await self._jobs.find({"resume_time": {"$lte": datetime.now(UTC)}, **id_filter})

    async def fill_progress(self, job: pb.ImportJob) -> pb.ImportJob:
        """Set the counts, `documents` and `error` of `job`, which derive from its items."""
        job.records.SetInParent()
        job.pages.SetInParent()
        group = {
            "_id": {"kind": "$kind", "state": "$state"},
            "count": {"$sum": 1},
            "conflict_count": {"$sum": {"$cond": [{"$first": "$conflicts"}, 1, 0]}},
        }
        for row in await self._items.aggregate({"$match": {"job": job.id}}, {"$group": group}):
            job.conflict_count += row["conflict_count"]
            kind, state = row["_id"]["kind"], row["_id"]["state"]
            if kind != "list":
                counts = job.pages if kind == "page" else job.records
                setattr(counts, state, getattr(counts, state) + row["count"])
        imported = {"job": job.id, "state": "done", "kind": "record"}
        items = await self._items.find(imported, order=["_id"], limit=MAX_LISTED_DOCUMENTS)
        job.documents.extend(dict.fromkeys(item.document for item in items if item.document))
        if failed_item := await self.find_failed_item(job):
            job.error = failed_item.note
        return job

    async def find_item(self, item_id: str) -> pb.ImportItem | None:
        return await self._items.find_one({"_id": item_id})

    async def list_items(
        self, request: pb.ListImportItemsRequest
    ) -> tuple[list[pb.ImportItem], str]:
        query = {"job": request.job}
        if request.state:
            query["state"] = get_enum_names(pb.ItemState.DESCRIPTOR)[request.state]
        return await self._items.find_page(query, request.page_size, request.page_token)

    async def count_items(self, job: pb.ImportJob, *kinds: str) -> int:
        return await self._items.count({"job": job.id, "kind": {"$in": kinds}})

    async def add_items(self, job: pb.ImportJob, items: Sequence[pb.ImportItem]) -> None:
        """Insert the items whose keys are new to `job`, so that cyclic links terminate."""
        for batch in batched(items, INSERT_BATCH_SIZE, strict=False):
            new_items = await self.filter_new_items(job, batch)
            for item in new_items:
                item.id, item.job, item.state = create_id(), job.id, pb.ITEM_STATE_WAITING
                item.create_time.CopyFrom(job.create_time)
            await self._items.insert_many(new_items)

    async def filter_new_items(
        self, job: pb.ImportJob, items: Sequence[pb.ImportItem]
    ) -> list[pb.ImportItem]:
        items_by_key = {item.key: item for item in items}
        existing = {"job": job.id, "key": {"$in": list(items_by_key)}}
        for row in await self._items.aggregate({"$match": existing}, {"$project": {"key": True}}):
            del items_by_key[row["key"]]
        return list(items_by_key.values())

    async def save_item_unless_erased(self, item: pb.ImportItem) -> bool:
        if await self._items.count({"_id": item.id, "erased": True}):
            return False
        await self._items.upsert(item)
        return True

    async def find_next_item_id(self, job: pb.ImportJob) -> str:
        for kind in ("list", "page", "record", "manifest"):
            waiting = {"job": job.id, "state": "waiting", "kind": kind}
            if items := await self._items.find(waiting, order=["_id"], limit=1):
                return items[0].id
        return ""

    async def find_failed_item(self, job: pb.ImportJob) -> pb.ImportItem | None:
        return await self._items.find_one({"job": job.id, "state": "failed"})

    async def has_recoverable_failure(self, job: pb.ImportJob) -> bool:
        """Return whether a list failed, or an item failed after a transient error."""
        causes = [{"kind": "list"}, {"tries": {"$gt": 0}}]
        return bool(await self._items.find_one({"job": job.id, "state": "failed", "$or": causes}))

    async def reset_failed_items(self, job: pb.ImportJob) -> None:
        update = {"$set": {"state": "waiting", "tries": 0, "note": ""}}
        await self._items.update({"job": job.id, "state": "failed"}, update)

    async def select_document_items(
        self, document_id: str, claims: list[pb.SourceClaim], museum_id: str
    ) -> Query:
        """Return a filter for a document's items. Skipped and unfinished ones lack its id."""
        queries: list[Query] = [{"document": document_id}, {"record.document": document_id}]
        if claims:
            projection = {"$project": {"_id": True}}
            jobs = await self._jobs.aggregate({"$match": {"museum": museum_id}}, projection)
            identifiers = [claim.identifier for claim in claims]
            labels = {"$in": list(filter(None, [*identifiers, *(c.values.title for c in claims)]))}
            unlinked = {"job": {"$in": [job["_id"] for job in jobs]}, "document": ""}
            unmatched = {"record.identifier": {"$in": identifiers}, "record.document": ""}
            queries += [
                {**unlinked, "state": "skipped", "kind": "record", "label": labels},
                {**unlinked, **_UNFINISHED, "url": {"$in": identifiers}},
                {**unlinked, **_UNFINISHED, **unmatched, "label": labels},
            ]
        return {"$or": queries}

    async def list_jobs_with_items(self, selection: Query) -> list[pb.ImportJob]:
        rows = await self._items.aggregate({"$match": selection}, {"$group": {"_id": "$job"}})
        return await self._jobs.find({"_id": {"$in": [row["_id"] for row in rows]}})

    async def erase_items(
        self, document_id: str, selection: Query, jobs: list[pb.ImportJob]
    ) -> None:
        """Clear the selected items, and the name and URL of any job that has no other content."""
        items = self._items
        rows = await items.aggregate({"$match": selection}, {"$project": {"_id": True}})
        selected = {"_id": {"$in": [row["_id"] for row in rows]}}
        await items.update(selected | _UNFINISHED, {"$set": {"state": "skipped"}})
        await items.update(selected, _ERASE_ITEM)

        conflicts, note = {"record.match_conflict.document": document_id}, _ERASED_MATCH_NOTE
        await items.update(conflicts | {"state": "failed"}, {"$set": {"note": note}})
        await items.update(
            conflicts | {"record.error": {"$gt": ""}}, {"$set": {"record.error": note}}
        )
        await items.update(conflicts, {"$unset": {"record.match_conflict": ""}})
        for job in jobs:
            remaining = {"job": job.id, "erased": {"$ne": True}}
            if not await items.find_one(
                remaining | {"$or": [{"kind": {"$ne": "list"}}, _UNFINISHED]}
            ):
                await items.update(remaining, _ERASE_ITEM)
                await self._jobs.update({"_id": job.id}, {"$set": {"name": "", "plan.url": ""}})
