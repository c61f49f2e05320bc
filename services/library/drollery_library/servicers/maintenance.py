"""The RPCs of `drollery doctor`."""

from datetime import UTC, datetime, timedelta

from google.protobuf.empty_pb2 import Empty

from drollery_core.stubs import upkeep_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.records_pb2 import PAGE_STATE_PENDING
from drollery_core.stubs.upkeep_pb2_grpc import UpkeepServiceServicer
from drollery_library.domain import page_state
from drollery_library.repository import LibraryRepository

STALL_TIMEOUT = timedelta(hours=1)


class MaintenanceServicer(UpkeepServiceServicer):
    def __init__(self, repository: LibraryRepository) -> None:
        self._repository = repository

    async def GetInventory(self, request: pb.GetInventoryRequest, _caller: Caller) -> pb.Inventory:
        fields = ("label", "file_name", "original", "pyramid", "state", "pictures.id")
        pages = await self._repository.list_page_fields(request.document, *fields)
        pending_ids = {page.id for page in pages if page.state == PAGE_STATE_PENDING}
        cutoff = datetime.now(UTC) - STALL_TIMEOUT
        return pb.Inventory(
            pages=pages,
            removed=await self._repository.list_removed_pages(request.document),
            stalled=pending_ids
            and pending_ids - await self._repository.list_active_page_ids(cutoff),
        )

    async def ResumePage(self, request: pb.ResumePageRequest, _caller: Caller) -> Empty:
        async def resume_page() -> None:
            if page := await self._repository.find_page(id=request.page):
                if request.reread:
                    page.pyramid = ""
                    page_state.mark_unread(page)
                await self._repository.resume_page(page)

        await self._repository.run_transaction(resume_page)
        return Empty()
