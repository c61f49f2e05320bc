"""The library's collections, indexes and queries. A method that takes `caller` checks access."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from drollery_core.auth.permissions import can_view, is_curator_of, require_curator
from drollery_core.errors import NotFoundError
from drollery_core.messaging.dead_letters import get_dead_letters
from drollery_core.messaging.jetstream import EVENT_RETENTION
from drollery_core.proto.serialization import dict_to_message
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.storage.mongo import Query, Row
from drollery_core.stubs import library_pb2 as pb
from drollery_core.stubs.api_pb2 import ROLE_CURATOR, ROLE_SERVICE, Caller
from drollery_core.stubs.corrections_pb2 import Reversal
from drollery_core.stubs.events_pb2 import (
    DocumentChanged,
    DocumentErased,
    Event,
    PageQueued,
    PageRemoved,
    PicturesChanged,
)
from drollery_core.stubs.records_pb2 import (
    Document,
    Page,
    Picture,
)
from drollery_core.stubs.uploads_pb2 import Upload
from drollery_library.domain import page_state
from drollery_library.domain.tombstones import create_document_tombstone, create_page_tombstone
from drollery_library.presenters import populate_picture

_SEGMENTED_ONCE = {"$or": [{"segmented": True}, {"revision": {"$gt": 0}}]}
"""Includes the pages that are being segmented again, which still have their earlier regions."""
_SELECTIONS: dict[int, tuple[Query, str]] = {
    pb.PAGE_SELECTION_ALL: ({}, "sort_key"),
    pb.PAGE_SELECTION_TO_REVIEW: ({"reviewed": False, **_SEGMENTED_ONCE}, "certainty"),
    pb.PAGE_SELECTION_CORRECTED: ({"correction": {"$gt": 0}}, "-correction"),
    pb.PAGE_SELECTION_FAILED: ({"state": "failed"}, "sort_key"),
    pb.PAGE_SELECTION_REMOVED: ({}, "sort_key"),
}
_REGION_FIELDS = ("pictures", "text", "rejected", "superseded")
_UNDO_FIELDS = ("pictures", "rejected_regions")
"""The large fields of a reversal, which only its own undo reads."""
ERASE_BATCH_SIZE = 100
HIERARCHY_BATCH_SIZE = 2000
UPLOAD_RETENTION = timedelta(days=30)
READING_ORDER = ("sort_key", "_id")
_LARGE_DOCUMENT_FIELDS = ("entry.titles", "entry.summary", "entry.lines", "learning")


class LibraryRepository:
    """A page's record holds its pictures and objects, so that a correction is one write."""

    def __init__(self, context: ServiceContext) -> None:
        self.documents = context.database.get_collection("documents", Document)
        self.pages = context.database.get_collection("pages", Page)
        self.removed_pages = context.database.get_collection("removed_pages", Page)
        self.reversals = context.database.get_collection("reversals", Reversal)
        self.dead_letters = get_dead_letters(context.database)
        self.uploads = context.database.get_collection("uploads", Upload)
        self.events = context.database.get_collection("outbox", Event)
        self.run_transaction = context.database.run_transaction
        self.emit = context.outbox.emit

    async def create_indexes(self) -> None:
        id_filter = {"external_id": {"$gt": ""}, "deleted": False}
        await self.documents.create_index("museum", "external_id", unique=True, only=id_filter)
        await self.documents.create_index("museum", "_id")
        await self.documents.create_index("published", "_id")
        await self.documents.create_index("erase_time")
        await self.removed_pages.create_index("document")
        await self.pages.create_index("document", "sort_key", "_id")
        await self.pages.create_index("document", "file_name")
        await self.pages.create_index("document", "external_id")
        await self.pages.create_index("document", "state")
        await self.pages.create_index("pictures.id")
        await self.pages.create_index("pictures.absorbed")
        await self.dead_letters.create_index("page")
        await self.reversals.create_index("page", "revision")
        await self.reversals.create_ttl_index("create_time", timedelta(days=30))
        await self.uploads.create_ttl_index("create_time", UPLOAD_RETENTION)
        await self.uploads.create_index("account")

    async def count_uploads(self, account: str) -> int:
        return await self.uploads.count({"account": account})

    async def get_document(
        self, document_id: str, caller: Caller, *, require_write: bool = False
    ) -> Document:
        document = await self.documents.get(document_id)
        _check_access(
            document, caller, require_write, self.documents.create_not_found_error(document_id)
        )
        return document

    async def get_deletable_document(self, document_id: str, caller: Caller) -> Document:
        document = await self.documents.get(document_id)
        if document.erased or not is_curator_of(caller, document.museum):
            raise self.documents.create_not_found_error(document_id)
        return document

    async def get_page(
        self, page_id: str, caller: Caller, *, require_write: bool = False
    ) -> tuple[Document, Page]:
        page = await self.pages.find_one({"_id": page_id}) or await self._get_emptied_page(
            page_id, caller
        )
        document = await self.documents.get(page.document)
        _check_access(document, caller, require_write, self.pages.create_not_found_error(page_id))
        return document, page

    async def get_picture(self, picture_id: str, caller: Caller) -> Picture:
        for picture in await self.get_pictures([picture_id], caller):
            return picture
        raise NotFoundError(f"There is no picture {picture_id!r}.")

    async def get_pictures(self, ids: Iterable[str], caller: Caller) -> list[Picture]:
        """Return the pictures of `ids` that exist and are visible, in order, as responses."""
        requested_ids = list(dict.fromkeys(ids))
        id_filter = {"$match": {"pictures.id": {"$in": requested_ids}}}
        rows = await self.pages.aggregate(
            id_filter,
            {"$project": {"label": 1, "document": 1, "pictures": 1}},
            {"$unwind": "$pictures"},
            id_filter,
        )
        visible = await self.get_visible_documents((row["document"] for row in rows), caller)
        matches = {}
        for row in rows:
            if document := visible.get(row["document"]):
                picture = dict_to_message(Picture, row["pictures"])
                populate_picture(picture, document, row["_id"], row["label"], caller)
                matches[picture.id] = picture
        return [matches[picture_id] for picture_id in requested_ids if picture_id in matches]

    async def get_visible_documents(
        self, documents: Iterable[str], caller: Caller
    ) -> dict[str, Document]:
        """Return the documents that `caller` may view, by id, without their large fields."""
        matches = await self.documents.find(
            {"_id": {"$in": list(set(documents))}}, without=_LARGE_DOCUMENT_FIELDS
        )
        return {document.id: document for document in matches if can_view(caller, document)}

    async def save_revision(self, page: Page) -> None:
        """Store a page whose pictures changed. It is pending until they can be searched."""
        event = page_state.start_revision(page)
        await self.pages.upsert(page)
        await self.emit(event)

    async def resume_page(self, page: Page) -> None:
        """Store `page`, and start each processing step that it still needs."""
        events = page_state.resume_processing(page)
        await self.pages.upsert(page)
        for event in events:
            await self.emit(event)

    async def remove_page(self, page: Page) -> None:
        page.revision += 1
        await self.pages.delete({"_id": page.id})
        await self.removed_pages.upsert(page)
        await self.emit(PageRemoved(page=page.id, document=page.document))

    async def _find_page_ids(self, query: Query) -> list[str]:
        return [page.id for page in await self._find_partial_pages(query, "sort_key")]

    async def list_page_ids(self, document_id: str) -> list[str]:
        return await self._find_page_ids({"document": document_id})

    async def _find_partial_pages(self, query: Query, *fields: str) -> list[Page]:
        """Return the pages in reading order, with only their ids and `fields`."""
        rows = await self.pages.aggregate(
            {"$match": query},
            {"$sort": dict.fromkeys(READING_ORDER, 1)},
            {"$project": dict.fromkeys(fields, 1)},
        )
        return [self.pages.decode_row(row) for row in rows]

    async def update_cover(self, document: Document) -> None:
        decoded = {"document": document.id, "pyramid": {"$gt": ""}}
        first = await self.pages.find(decoded, order=READING_ORDER, limit=1)
        if (cover := first[0].id if first else "") != document.cover:
            await self.documents.update({"_id": document.id}, {"$set": {"cover": cover}})

    async def find_by_external_id(self, external_id: str, museum: str) -> Document | None:
        query = {"museum": museum, "deleted": False, **_match_external_id(external_id)}
        return await self.documents.find_one(query)

    async def list_documents(
        self, request: pb.ListDocumentsRequest, caller: Caller
    ) -> tuple[list[Document], str]:
        owned = {"museum": caller.museum, "deleted": request.deleted, "erased": False}
        filters = [owned if request.deleted else _build_visibility_filter(caller)]
        if request.museum:
            filters.append({"museum": request.museum})
        if request.external_id:
            filters.append(owned | _match_external_id(request.external_id))
        documents, token = await self.documents.find_page(
            {"$and": filters}, request.page_size, request.page_token
        )
        return [
            d for d in documents if can_view(caller, d) or is_curator_of(caller, d.museum)
        ], token

    async def list_document_names(self, museum: str) -> list[Row]:
        return await self.documents.aggregate(
            {"$match": {"museum": museum, "deleted": False}},
            {"$project": {"title": True, "shelfmark": "$details.shelfmark"}},
        )

    async def find_documents(
        self, museum: str, ids: list[str], external_ids: list[str]
    ) -> list[Document]:
        documents = await self.documents.find(
            {"_id": {"$in": ids}, "museum": museum, "erased": False}
        )
        if external_ids:
            query = {"external_id": {"$in": external_ids, "$gt": ""}}
            documents += await self.documents.find({"museum": museum, "deleted": False, **query})
        return list({document.id: document for document in documents}.values())

    async def load_progress(self, documents: list[Document]) -> None:
        """Set each document's count of pages in each state."""
        by_id = {document.id: document for document in documents}
        for row in await self.pages.aggregate(
            {"$match": {"document": {"$in": list(by_id)}}},
            {"$group": {"_id": {"document": "$document", "state": "$state"}, "pages": {"$sum": 1}}},
        ):
            setattr(by_id[row["_id"]["document"]].progress, row["_id"]["state"], row["pages"])

    async def find_page(self, **fields: object) -> Page | None:
        """Return a page with these field values."""
        return await self.pages.find_one(_build_filter(fields))

    async def find_removed_page(self, page_id: str) -> Page | None:
        return await self.removed_pages.find_one({"_id": page_id})

    async def count_pages(self, **fields: object) -> int:
        return await self.pages.count(fields)

    async def update_pages(self, values: Query, **fields: object) -> int:
        """Set `values` on the pages that match `fields`, and return their count."""
        return await self.pages.update(_build_filter(fields), {"$set": values})

    async def list_pages(self, request: pb.ListPagesRequest) -> tuple[list[Page], str]:
        query, order = _SELECTIONS[request.select or pb.PAGE_SELECTION_ALL]
        id_filter = {"_id": {"$in": list(request.pages)}} if request.pages else {}
        is_removed = request.select == pb.PAGE_SELECTION_REMOVED
        return await (self.removed_pages if is_removed else self.pages).find_page(
            {"document": request.document, **query, **id_filter},
            request.page_size,
            request.page_token,
            order=order,
            without=_REGION_FIELDS if request.bare else (),
        )

    async def list_page_fields(self, document_id: str, *fields: str) -> list[Page]:
        return await self._find_partial_pages({"document": document_id}, *fields)

    async def list_page_summaries(self, page_ids: Iterable[str]) -> list[Page]:
        query = {"_id": {"$in": list(page_ids)}}
        return await self._find_partial_pages(query, "document", "label", "width", "height")

    async def list_removed_pages(self, document_id: str) -> list[Page]:
        return await self.removed_pages.find({"document": document_id})

    async def list_removed_page_ids(self, document_id: str) -> list[str]:
        rows = await self.removed_pages.aggregate(
            {"$match": {"document": document_id}}, {"$project": {"_id": 1}}
        )
        return [row["_id"] for row in rows]

    async def find_by_source(
        self, document_id: str, pages: list[Page], *, removed: bool = False
    ) -> list[Page]:
        """Return the stored pages with the `external_id` of `pages`, or else their file names."""
        query: Query = {"file_name": {"$in": list({page.file_name for page in pages})}}
        if pages[0].external_id:
            query = {"external_id": pages[0].external_id}
        collection = self.removed_pages if removed else self.pages
        return await collection.find({"document": document_id, **query})

    async def has_reordered_pages(self, document_id: str) -> bool:
        """Whether a curator moved a page from the position that its catalogue gave."""
        moved = {
            "source_sort_key": {"$gt": ""},
            "$expr": {"$ne": ["$sort_key", "$source_sort_key"]},
        }
        return bool(await self.pages.find_one({"document": document_id, **moved}))

    async def restore_page(self, page: Page) -> None:
        await self.removed_pages.delete({"_id": page.id})
        await self.resume_page(page)

    async def queue_unreviewed(self, document_id: str, corrected_after: int | None = None) -> None:
        query: Row = {"document": document_id, "reviewed": False, "segmented": True}
        if corrected_after is not None:
            query["correction"] = {"$gt": corrected_after}
        page_ids = await self._find_page_ids(query)
        await self.pages.update(query, {"$set": page_state.REQUEUED})
        await self.emit(*(PageQueued(page=page_id) for page_id in page_ids))

    async def queue_as_book(self, document_id: str) -> None:
        """Queue the unreviewed pages of a document that became a book for segmentation."""
        query = {"document": document_id, "reviewed": False, "segmented": True}
        await self.removed_pages.update(query, {"$set": page_state.UNSEGMENTED})
        if page_ids := await self._find_page_ids(query):
            await self.pages.update(query, {"$set": page_state.REQUEUED | page_state.PENDING})
            await self.emit(*(PageQueued(page=page_id) for page_id in page_ids))

    async def queue_reindexing(self, document_id: str) -> None:
        query = {"document": document_id, "unread": False, "segmented": True}
        await self.pages.update(query, {"$set": page_state.PENDING, "$inc": {"revision": 1}})
        if page_ids := await self._find_page_ids(query):
            await self.emit(*(PicturesChanged(page=page_id) for page_id in page_ids))

    async def find_merge_targets(self, picture_ids: set[str]) -> list[str]:
        """Return the ids of the pictures that `picture_ids` were merged into."""
        pages = await self.pages.find(
            {"pictures.absorbed": {"$in": list(picture_ids)}}, without=["pictures.outline"]
        )
        return [p.id for page in pages for p in page.pictures if picture_ids & {*p.absorbed}]

    async def pin_pictures(self, picture_ids: tuple[str, ...], account: str) -> None:
        """In a transaction, so that it is serialized with a re-run or correction of the page."""
        await self.pages.update(
            {"pictures.id": {"$in": picture_ids}},
            {
                "$set": {"pictures.$[item].kept": True},
                "$addToSet": {"pictures.$[item].annotators": account},
            },
            where={"item.id": {"$in": picture_ids}},
        )

    async def list_reversals(
        self, page_id: str, page_size: int, token: str
    ) -> tuple[list[Reversal], str]:
        return await self.reversals.find_page(
            {"page": page_id}, page_size, token, order="-revision", without=_UNDO_FIELDS
        )

    async def list_later_reversals(self, reversal: Reversal) -> list[Reversal]:
        query = {"page": reversal.page, "revision": {"$gt": reversal.revision}}
        return await self.reversals.find(query, without=_UNDO_FIELDS)

    async def find_reversal(self, page_id: str, reversal_id: str, account: str) -> Reversal | None:
        """Return the reversal `reversal_id` or, if that is empty, the latest of `account`."""
        # Format 1 recorded no account, so its reversals match every curator.
        query: Query = {"_id": reversal_id} if reversal_id else {"account": {"$in": [account, ""]}}
        reversals = await self.reversals.find(
            {"page": page_id, **query}, order=["-revision"], limit=1
        )
        return reversals[0] if reversals else None

    async def delete_reversal(self, reversal_id: str) -> None:
        await self.reversals.delete({"_id": reversal_id})

    async def delete_reversals(self, page_ids: list[str]) -> None:
        await self.reversals.delete({"page": {"$in": page_ids}})

    async def find_removed_regions(self, ids: list[str]) -> tuple[list[Page], list[Reversal]]:
        """Return the removed pages and the reversals that hold any of the page or picture `ids`."""
        query = {
            "$or": [{key: {"$in": ids}} for key in ("_id", "pictures.id", "pictures.absorbed")]
        }
        return await self.removed_pages.find(query), await self.reversals.find(query)

    async def list_unreported_failures(self, page: Page) -> list[tuple[str, str]]:
        """Return the id and the error of each new dead letter of `page`, oldest first."""
        query = {"page": page.id, "_id": {"$nin": list(page.reported_failures)}}
        letters = await self.dead_letters.find(query, order=["create_time"])
        return [(letter.id, letter.error) for letter in letters]

    async def list_active_page_ids(self, since: datetime) -> set[str]:
        page_id = {"$ifNull": ["$page_added.page", "$page_queued.page", "$pictures_changed.page"]}
        rows = await self.events.aggregate(
            {"$match": {"create_time": {"$gt": since}}}, {"$group": {"_id": page_id}}
        )
        return {row["_id"] for row in rows}

    async def save_tombstone(self, document: Document) -> None:
        await self.documents.upsert(create_document_tombstone(document, EVENT_RETENTION))

    async def erase_document(self, document: Document) -> None:
        await self.save_tombstone(document)
        await self.emit(DocumentChanged(document=document.id), DocumentErased(document=document.id))

    async def find_overdue_document(self, now: datetime) -> Document | None:
        return await self.documents.find_one({"erase_time": {"$lte": now}, "erased": False})

    async def expire_external_ids(self, now: datetime) -> None:
        change = {"$set": {"external_id": ""}, "$unset": {"erase_time": ""}}
        await self.documents.update({"erase_time": {"$lte": now}, "erased": True}, change)

    async def erase_page_batch(self, document_id: str) -> bool:
        """Replace a batch of pages with tombstones. Return False if none remained."""
        has_content = [{"original": {"$gt": ""}}, {"external_id": {"$gt": ""}}]
        query = {"document": document_id, "$or": has_content}
        pages = await self.pages.find(query, limit=ERASE_BATCH_SIZE)
        pages = pages or await self.removed_pages.find(query, limit=ERASE_BATCH_SIZE)
        for page in pages:
            await self.remove_page(create_page_tombstone(page))
        return bool(pages)

    async def delete_dead_letters(self, document_id: str) -> None:
        # In this order, because the erasure concurrently moves pages to `removed_pages`.
        page_ids = await self.list_page_ids(document_id)
        page_ids += await self.list_removed_page_ids(document_id)
        # The handlers of `PageRemoved` delete a page's data, so their dead letters must stay.
        by_page = {"page": {"$in": page_ids}, "event.page_removed": {"$exists": False}}
        event_types = ("document_corrected", "corrections_learnt")
        by_document = ({f"event.{name}.document": document_id} for name in event_types)
        await self.dead_letters.delete({"$or": [by_page, *by_document]})

    async def _get_emptied_page(self, page_id: str, caller: Caller) -> Page:
        """Return a removed page without pictures, so that a service deletes its copies."""
        if caller.role != ROLE_SERVICE:
            raise self.pages.create_not_found_error(page_id)
        page = await self.removed_pages.get(page_id)
        page.removed = page.segmented = True
        del page.pictures[:]
        return page


class HierarchyRepository:
    """Reads with majority concern, so that a follower caches nothing that a failover can undo."""

    def __init__(self, repository: LibraryRepository) -> None:
        self._documents = repository.documents.with_majority_reads()
        self._pages = repository.pages.with_majority_reads()
        self._removed_pages = repository.removed_pages.with_majority_reads()
        self._events = repository.events.with_majority_reads()

    async def get_last_event_number(self) -> int:
        events = await self._events.find({}, order=["-number"], limit=1)
        return events[0].number if events else 0

    async def list_events_after(self, number: int) -> list[Event]:
        query = {"number": {"$gt": number}}
        return await self._events.find(query, order=["number"], limit=HIERARCHY_BATCH_SIZE)

    async def list_documents(self, ids: set[str] | None = None) -> list[Document]:
        return await self._documents.find({} if ids is None else {"_id": {"$in": list(ids)}})

    async def list_removed_pages(self, ids: list[str]) -> list[Page]:
        return await self._removed_pages.find({"_id": {"$in": ids}})

    async def list_page_rows(self, ids: set[str] | None = None, *, after: str = "") -> list[Row]:
        query = {"_id": {"$gt": after} if ids is None else {"$in": list(ids)}}
        fields = {"document": 1, "pictures": {"id": 1, "parent": 1, "absorbed": 1}}
        return await self._pages.aggregate(
            {"$match": query},
            {"$sort": {"_id": 1}},
            {"$limit": HIERARCHY_BATCH_SIZE},
            {"$project": fields},
        )


def _build_filter(fields: Query) -> Query:
    return {"_id" if name == "id" else name: value for name, value in fields.items()}


def _check_access(
    document: Document, caller: Caller, require_write: bool, not_found: NotFoundError
) -> None:
    if not can_view(caller, document):
        raise not_found
    if require_write:
        require_curator(caller, document.museum)


def _match_external_id(external_id: str) -> dict[str, object]:
    """The second condition lets MongoDB use the partial index."""
    return {"external_id": {"$eq": external_id, "$gt": ""}}


def _build_visibility_filter(caller: Caller) -> Query:
    """Return a prefilter for the database. `can_view` makes the final decision."""
    if caller.role == ROLE_SERVICE:
        return {}
    if caller.role >= ROLE_CURATOR:
        return {"$or": [{"published": True}, {"museum": caller.museum}], "deleted": False}
    return {"published": True, "deleted": False}
