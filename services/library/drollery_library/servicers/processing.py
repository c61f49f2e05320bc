"""The RPCs that report the result of a page's processing step, or retry it."""

from google.protobuf.empty_pb2 import Empty

from drollery_core.stubs import library_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.events_pb2 import PageQueued
from drollery_core.stubs.records_pb2 import PAGE_STATE_FAILED, Learning, Page
from drollery_library.domain import page_state
from drollery_library.domain.region_merge import apply_predictions
from drollery_library.presenters import build_page_response
from drollery_library.repository import LibraryRepository

MAX_CHANGED_PAGES = 100


class ProcessingMixin:
    _repository: LibraryRepository

    async def ProposeRegions(self, request: pb.ProposeRegionsRequest, caller: Caller) -> Empty:
        async def save_predictions() -> None:
            document, page = await self._repository.get_page(
                request.page, caller, require_write=True
            )
            if page.segmented:
                return
            if request.classifier < document.learning.classifier:
                await self._repository.emit(PageQueued(page=page.id))
                return
            before = _get_shapes(page)
            apply_predictions(page, request.regions, request.model)
            if request.classifier and page.revision:
                _count_changes(document.learning, page, before)
                await self._repository.documents.upsert(document)
            page.certainty = request.certainty
            await self._repository.save_revision(page)

        await self._repository.run_transaction(save_predictions)
        return Empty()

    async def MarkSearchable(self, request: pb.MarkSearchableRequest, caller: Caller) -> Empty:
        field = "glyphs_indexed" if request.glyphs else "pictures_indexed"
        current = {"id": request.page, "revision": request.revision}
        if await self._repository.update_pages({field: request.revision}, **current):
            document, _ = await self._repository.get_page(request.page, caller)
            condition = page_state.get_ready_condition(
                request.revision, has_glyphs=bool(document.writing)
            )
            await self._repository.update_pages(page_state.READY, **current, **condition)
        return Empty()

    async def RetryPage(self, request: pb.RetryPageRequest, caller: Caller) -> Page:
        async def retry_page() -> Page:
            document, page = await self._repository.get_page(
                request.page, caller, require_write=True
            )
            if page.state == PAGE_STATE_FAILED and not page.removed:
                await self._repository.resume_page(page)
            return build_page_response(page, document, caller)

        return await self._repository.run_transaction(retry_page)


def _get_shapes(page: Page) -> dict[str, tuple[int, ...]]:
    """Return the kind and the box of each picture, by id."""
    return {p.id: (p.kind, p.box.x, p.box.y, p.box.width, p.box.height) for p in page.pictures}


def _count_changes(learning: Learning, page: Page, before: dict[str, tuple[int, ...]]) -> None:
    after = _get_shapes(page)
    learning.added += len(after.keys() - before.keys())
    learning.removed += len(before.keys() - after.keys())
    is_listed = page.id in learning.changed_pages
    if after != before and not is_listed and len(learning.changed_pages) < MAX_CHANGED_PAGES:
        learning.changed_pages.append(page.id)
