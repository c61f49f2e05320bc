"""The RPCs with which other services replicate the document, page and picture hierarchy."""

from drollery_core.storage.mongo import Row
from drollery_core.stubs import outline_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.outline_pb2_grpc import OutlineServiceServicer
from drollery_core.stubs.records_pb2 import Page
from drollery_library.repository import HIERARCHY_BATCH_SIZE, HierarchyRepository, LibraryRepository


class HierarchyServicer(OutlineServiceServicer):
    def __init__(self, repository: LibraryRepository) -> None:
        self._repository = repository
        self._hierarchy = HierarchyRepository(repository)

    async def ListOutline(self, request: pb.ListOutlineRequest, _caller: Caller) -> pb.OutlinePart:
        part = pb.OutlinePart()
        if not request.page_token:
            part.position = await self._hierarchy.get_last_event_number()
            part.documents.extend(await self._hierarchy.list_documents())
        rows = await self._hierarchy.list_page_rows(after=request.page_token)
        part.pages.extend(map(_create_page_outline, rows))
        part.next_page_token = part.pages[-1].id if len(part.pages) == HIERARCHY_BATCH_SIZE else ""
        return part

    async def FollowOutline(
        self, request: pb.FollowOutlineRequest, _caller: Caller
    ) -> pb.OutlinePart:
        events = await self._hierarchy.list_events_after(request.position)
        if not events:
            return pb.OutlinePart(position=request.position)
        documents = {event.document_changed.document for event in events}
        pages = {event.pictures_changed.page or event.page_added.page for event in events}
        removed_ids = [event.page_removed.page for event in events]
        removed = [
            pb.PageOutline(id=page.id, document=page.document)
            for page in await self._hierarchy.list_removed_pages(removed_ids)
        ]
        return pb.OutlinePart(
            documents=await self._hierarchy.list_documents(documents),
            pages=map(_create_page_outline, await self._hierarchy.list_page_rows(pages)),
            removed=removed,
            position=events[-1].number,
            more=len(events) == HIERARCHY_BATCH_SIZE,
        )

    async def LocateRemoved(self, request: pb.LocateRequest, caller: Caller) -> pb.LocateResponse:
        pages, reversals = await self._repository.find_removed_regions(list(request.ids))
        for reversal in reversals:
            _, page = await self._repository.get_page(reversal.page, caller)
            pages.append(Page(id=page.id, document=page.document, pictures=reversal.pictures))
        response = pb.LocateResponse()
        for page in pages:
            page_ids = response.locations.add(document=page.document, ids=[page.id]).ids
            for picture in page.pictures:
                page_ids.extend([picture.id, *picture.absorbed])
        return response


def _create_page_outline(row: Row) -> pb.PageOutline:
    pictures = row["pictures"]
    return pb.PageOutline(
        id=row["_id"],
        document=row["document"],
        pictures=[picture["id"] for picture in pictures],
        parents=[picture["parent"] for picture in pictures],
        merges=[
            pb.Merge(survivor=picture["id"], absorbed=picture["absorbed"])
            for picture in pictures
            if picture["absorbed"]
        ],
    )
