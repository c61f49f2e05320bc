"""Which documents and pages have changed, by the library's events and the event store."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from drollery_core.proto.timestamps import create_timestamp
from drollery_core.rpc.clients import ServiceClients
from drollery_core.stubs import digest_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.changes_pb2 import Change
from drollery_core.stubs.outline_pb2 import FollowOutlineRequest
from drollery_core.stubs.tags_pb2 import LEVEL_PAGE
from drollery_tags.domain.hierarchy import Hierarchy
from drollery_tags.domain.projection import list_target_ids
from drollery_tags.event_store import BATCH_SIZE, TagEventStore
from drollery_tags.feed_cursor import ORIGIN, Cursor, Position, parse_cursor
from drollery_tags.repository import list_changes_after

type Key = tuple[str, str]
"""(document id, page id). The page id is empty for the document itself."""


class _Span(NamedTuple):
    """The keys that a batch of events and changes affects, and the position after it."""

    document_ids: set[str]
    """Documents, with all their pages."""
    keys: set[Key]
    until: Position
    more: bool = False


class ChangeFeedMixin:
    _event_store: TagEventStore
    _hierarchy: Hierarchy
    _clients: ServiceClients

    async def ListAltered(
        self, request: pb.ListAlteredRequest, caller: Caller
    ) -> pb.ListAlteredResponse:
        museum, seconds = caller.museum, create_timestamp().seconds
        cursor = Cursor(museum, seconds, ORIGIN)
        if request.cursor:
            cursor = parse_cursor(request.cursor, museum, seconds)
        if cursor.since == ORIGIN:
            span = await self._read_initial_span(request.from_now, caller)
        else:
            span = await self._read_span(cursor.since, museum)

        unread = list(islice(self._iterate_keys(span, cursor), request.limit + 1))
        page_keys, until = unread[: request.limit], span.until
        if len(page_keys) < len(unread):
            cursor, more = cursor._replace(until=cursor.until or until, after=page_keys[-1]), True
        else:
            more = span.more or cursor.until not in (None, until)
            cursor = Cursor(museum, cursor.seconds if more else seconds, cursor.until or until)
        return pb.ListAlteredResponse(
            places=[pb.Altered(document=document, page=page) for document, page in page_keys],
            documents=[
                self._hierarchy.documents[document_id]
                for document_id in {document for document, _ in page_keys}
            ],
            cursor=cursor.encode(),
            more=more,
        )

    async def _read_initial_span(self, from_now: bool, caller: Caller) -> _Span:
        await self._event_store.sync()
        documents = [] if from_now else self._hierarchy.list_museum_documents(caller)
        until = Position(self._event_store.position, self._event_store.projection.revision)
        return _Span({document.id for document in documents}, set(), until)

    async def _read_span(self, since: Position, museum: str) -> _Span:
        response = await self._clients.outline.FollowOutline(
            FollowOutlineRequest(position=since.library)
        )
        changes = await list_changes_after(
            self._event_store.durable_changes, since.revision, BATCH_SIZE, museum=museum
        )
        await self._event_store.sync()
        keys = {(page.document, page.id) for page in (*response.pages, *response.removed)}
        node_ids = (node_id for change in changes for node_id in self._iterate_affected_ids(change))
        touched = set(map(self._hierarchy.get_survivor, node_ids))
        keys.update(
            (node.document, node.page) for node in map(self._hierarchy.nodes.get, touched) if node
        )
        until = Position(response.position, changes[-1].revision if changes else since.revision)
        document_ids = {document.id for document in response.documents}
        return _Span(document_ids, keys, until, response.more or len(changes) == BATCH_SIZE)

    def _iterate_keys(self, span: _Span, cursor: Cursor) -> Iterator[Key]:
        """Yield the keys of the cursor's museum that follow `cursor.after`, in order."""
        hierarchy, pages = (
            self._hierarchy,
            defaultdict(set, {document: {""} for document in span.document_ids}),
        )
        for document, page in span.keys:
            pages[document].add(page)
        for document in sorted(
            document_id for document_id in pages if document_id >= cursor.after[0]
        ):
            if hierarchy.documents[document].museum != cursor.museum:
                continue
            if hierarchy.documents[document].deleted:
                pages[document] &= {""}
            elif document in span.document_ids:
                rows = hierarchy.get_document_rows(document) & hierarchy.levels[LEVEL_PAGE]
                pages[document].update(hierarchy.ids[row] for row in rows)
            keys = ((document, page) for page in sorted(pages[document]))
            yield from (key for key in keys if key > cursor.after)

    def _iterate_affected_ids(self, change: Change) -> Iterator[str]:
        yield from list_target_ids(change)
        yield from change.commented
        projection = self._event_store.projection
        for tag in projection.get_vocabulary(change.museum).expand_merged_ids(
            {edit.tag for edit in change.edits}
        ):
            yield from map(self._hierarchy.ids.__getitem__, projection.get_rows_by_tag_id(tag))
