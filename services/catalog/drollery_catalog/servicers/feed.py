"""FeedService. An entry holds the current state of a document or page, so replays are harmless."""

from itertools import groupby

from drollery_catalog.library_reader import LibraryReader
from drollery_catalog.presenters import build_feed_entry, build_page_feed_entry
from drollery_core.errors import NotFoundError
from drollery_core.storage.mongo import DEFAULT_PAGE_SIZE
from drollery_core.stubs import feed_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.digest_pb2 import ListAlteredRequest
from drollery_core.stubs.feed_pb2_grpc import FeedServiceServicer
from drollery_core.stubs.records_pb2 import Document


class FeedServicer(FeedServiceServicer):
    def __init__(self, reader: LibraryReader) -> None:
        self._reader = reader

    async def ReadFeed(self, request: pb.ReadFeedRequest, caller: Caller) -> pb.Feed:
        limit = request.page_size or DEFAULT_PAGE_SIZE
        query = ListAlteredRequest(cursor=request.cursor, from_now=request.from_now, limit=limit)
        changes = await self._reader.bulk_tags.ListAltered(query)
        documents = {document.id: document for document in changes.documents}
        feed = pb.Feed(cursor=changes.cursor, more=changes.more)
        for document_id, nodes in groupby(changes.places, lambda node: node.document):
            document = documents[document_id]
            try:
                feed.entries.extend(await self._build_entries(document, [n.page for n in nodes]))
            except NotFoundError:  # The document is deleted.
                feed.entries.append(build_feed_entry(document, "", withdrawn=True))
        return feed

    async def _build_entries(
        self, document: Document, changed_ids: list[str]
    ) -> list[pb.FeedEntry]:
        """`changed_ids` holds page ids, and an empty string if the document itself changed."""
        page_ids = list(filter(None, changed_ids))
        pages = await self._reader.find_pages(document.id, page_ids) if page_ids else []
        removed_ids = set(page_ids) - {page.id for page in pages}
        entries = [
            build_feed_entry(document, p, withdrawn=True) for p in page_ids if p in removed_ids
        ]
        if "" in changed_ids:
            entries.insert(0, build_feed_entry(document, ""))
            entries[0].tags.extend(await self._reader.get_document_tags(document.id))
        tagged_pages = await self._reader.attach_tags(document, pages)
        return [*entries, *map(build_page_feed_entry, tagged_pages)]
