"""The RPCs that relabel, reorder, remove and restore a document's pages."""

from google.protobuf.empty_pb2 import Empty

from drollery_core.auth.permissions import is_curator_of
from drollery_core.errors import ConflictError
from drollery_core.stubs import library_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.events_pb2 import DocumentChanged, PicturesChanged
from drollery_core.stubs.records_pb2 import Page
from drollery_core.text.filenames import build_natural_sort_key
from drollery_library.domain import sort_keys
from drollery_library.presenters import build_page_response
from drollery_library.repository import LibraryRepository


class PageOrderMixin:
    _repository: LibraryRepository

    async def UpdatePage(self, request: pb.UpdatePageRequest, caller: Caller) -> Page:
        async def update_page() -> Page:
            document, page = await self._repository.get_page(
                request.page, caller, require_write=True
            )
            if request.label or request.labels:
                page.label = request.label.strip() or page.label
                del page.labels[:]
                page.labels.extend(request.labels)
                await self._repository.pages.upsert(page)
                await self._repository.emit(PicturesChanged(page=page.id))
            return build_page_response(page, document, caller)

        return await self._repository.run_transaction(update_page)

    async def OrderPages(self, request: pb.OrderPagesRequest, caller: Caller) -> Empty:
        async def reorder_pages() -> None:
            document = await self._repository.get_document(
                request.document, caller, require_write=True
            )
            pages = await self._repository.list_page_fields(document.id, "label", "sort_key")
            keys = {page.id: page.sort_key for page in pages}
            moved_ids = request.pages or [
                p.id for p in sorted(pages, key=lambda p: build_natural_sort_key(p.label))
            ]
            for position, page_id in enumerate(
                sort_keys.move_pages([*keys], moved_ids, request.before), 1
            ):
                if (key := sort_keys.build_position_key(position)) != keys[page_id]:
                    await self._repository.update_pages({"sort_key": key}, id=page_id)
            await self._repository.update_cover(document)
            await self._repository.emit(DocumentChanged(document=document.id))

        await self._repository.run_transaction(reorder_pages)
        return Empty()

    async def DeletePage(self, request: pb.DeletePageRequest, caller: Caller) -> Empty:
        async def remove_page() -> None:
            document, page = await self._repository.get_page(
                request.page, caller, require_write=True
            )
            if not page.removed:
                await self._repository.remove_page(page)
                await self._repository.update_cover(document)

        await self._repository.run_transaction(remove_page)
        return Empty()

    async def RestorePage(self, request: pb.RestorePageRequest, caller: Caller) -> Page:
        async def restore_page() -> Page:
            page = await self._repository.find_removed_page(request.page)
            if not (page and is_curator_of(caller, page.museum)):
                document, page = await self._repository.get_page(
                    request.page, caller, require_write=True
                )
                return build_page_response(page, document, caller)
            document = await self._repository.get_document(
                page.document, caller, require_write=True
            )
            if page.external_id and await self._repository.count_pages(
                document=document.id, external_id=page.external_id
            ):
                raise ConflictError(f"Another page now has the `external_id` {page.external_id!r}.")
            await self._repository.restore_page(page)
            await self._repository.update_cover(document)
            return build_page_response(page, document, caller)

        return await self._repository.run_transaction(restore_page)
