"""The library's event handlers and its periodic erasure."""

from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

from drollery_core.auth.context import use_caller
from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.storage.blob_store import SCANS_PREFIX, BlobStore, build_document_prefix
from drollery_core.stubs.api_pb2 import ROLE_SERVICE, Caller
from drollery_core.stubs.events_pb2 import (
    CorrectionsLearnt,
    DocumentErased,
    PageAdded,
    WorkParked,
)
from drollery_core.stubs.records_pb2 import (
    DOCUMENT_KIND_PICTURES,
    Page,
)
from drollery_library.decoding.frames import Frame
from drollery_library.decoding.process_pool import DecoderPool
from drollery_library.domain import page_state
from drollery_library.domain.corrections import rescale_regions
from drollery_library.domain.region_merge import apply_whole_page_picture
from drollery_library.repository import LibraryRepository


class LibraryHandlers:
    def __init__(
        self, repository: LibraryRepository, blob_store: BlobStore, decoders: DecoderPool
    ) -> None:
        self._repository = repository
        self._blob_store = blob_store
        self._decoders = decoders

    async def handle_page_added(self, event: PageAdded) -> None:
        """Decode the page's original into a tile pyramid, and start the next steps."""
        page = await self._repository.find_page(id=event.page, unread=True)
        if not page:
            return
        query = {"id": page.id, "unread": True, "original": page.original}
        try:
            pyramid, frame = await self._store_pyramid(page)
        except (InvalidError, TooLargeError) as error:
            await self._repository.update_pages(page_state.FAILED | {"error": str(error)}, **query)
            return

        async def save_pyramid() -> None:
            if not (page := await self._repository.find_page(**query)):
                return
            if page.pyramid:
                rescale_regions(page, frame.width, frame.height)
                await self._repository.delete_reversals([page.id])
            page.width, page.height = frame.width, frame.height
            page_state.mark_decoded(page, pyramid)
            document = await self._repository.documents.get(page.document)
            if document.kind == DOCUMENT_KIND_PICTURES:
                apply_whole_page_picture(page)
            await self._repository.resume_page(page)
            await self._repository.update_cover(document)

        await self._repository.run_transaction(save_pyramid)

    async def _store_pyramid(self, page: Page) -> tuple[str, Frame]:
        async with self._blob_store.open_local_path(page.original) as scan_path:
            frame = Frame(page.frame, page.width, page.height)
            if page.pyramid or not page.width:  # The stored size is not that of this scan.
                frame = (await self._decoders.read_frame_headers(scan_path))[0]
            with NamedTemporaryFile() as pyramid:
                frame = await self._decoders.write_pyramid(scan_path, frame, Path(pyramid.name))
                prefix = build_document_prefix(page.museum, page.document, SCANS_PREFIX)
                return await self._blob_store.put(prefix, Path(pyramid.name)), frame

    async def handle_dead_letter(self, event: WorkParked) -> None:
        """Record the page's unreported dead letters, and mark it as failed if it is pending."""

        async def record_failure() -> None:
            if not (page := await self._repository.find_page(id=event.page)):
                return
            if failures := await self._repository.list_unreported_failures(page):
                failure_ids, errors = zip(*failures, strict=True)
                page.reported_failures.extend(failure_ids)
                page_state.mark_failed(page, errors[-1])
                await self._repository.pages.upsert(page)

        await self._repository.run_transaction(record_failure)

    async def handle_classifier_updated(self, event: CorrectionsLearnt) -> None:
        """Queue the unreviewed pages whose regions may be out of date with the classifier."""

        async def queue_pages() -> None:
            document = await self._repository.documents.get(event.document)
            learning = document.learning
            is_replaced = event.classifier > learning.classifier
            if document.erased or not (is_replaced or event.corrections > learning.learnt):
                return
            if is_replaced:
                learning.classifier = event.classifier
                for field in ("added", "removed", "changed_pages"):
                    learning.ClearField(field)
                await self._repository.queue_unreviewed(document.id)
            elif learning.classifier:
                # An undo can return a page to the regions of an earlier classifier.
                await self._repository.queue_unreviewed(
                    document.id, corrected_after=learning.learnt
                )
            learning.learnt, learning.adopted = max(learning.learnt, event.corrections), is_replaced
            await self._repository.documents.upsert(document)

        await self._repository.run_transaction(queue_pages)

    async def handle_document_erased(self, event: DocumentErased) -> None:
        """Erase the pages, reversals and blobs. Other services react to each `PageRemoved`."""
        document = await self._repository.documents.get(event.document)
        while await self._repository.run_transaction(
            partial(self._repository.erase_page_batch, document.id)
        ):
            pass
        await self._repository.delete_reversals(
            await self._repository.list_removed_page_ids(document.id)
        )
        await self._blob_store.delete_prefix(build_document_prefix(document.museum, document.id))

    async def erase_dead_letters(self, event: DocumentErased) -> None:
        """Delete the document's dead letters, whose error messages may quote its content."""
        await self._repository.delete_dead_letters(event.document)

    async def erase_overdue_documents(self) -> None:
        now = datetime.now(UTC)

        async def erase_next_document() -> bool:
            if document := await self._repository.find_overdue_document(now):
                with use_caller(Caller(museum=document.museum, role=ROLE_SERVICE)):
                    await self._repository.erase_document(document)
            return bool(document)

        while await self._repository.run_transaction(erase_next_document):
            pass
        await self._repository.expire_external_ids(now)
