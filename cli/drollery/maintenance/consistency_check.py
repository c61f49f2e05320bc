"""Compares the blobs and the indexes with the database, and optionally repairs them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from drollery_core.auth.context import use_caller, use_service_caller
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.pagination import iterate_responses
from drollery_core.runtime.settings import Settings
from drollery_core.storage.blob_store import SCANS_PREFIX, BlobStore, build_document_prefix
from drollery_core.stubs import upkeep_pb2 as pb
from drollery_core.stubs import upkeep_pb2_grpc as stubs
from drollery_core.stubs.api_pb2 import ROLE_SERVICE, Caller
from drollery_core.stubs.library_pb2 import ListDocumentsRequest
from drollery_core.stubs.records_pb2 import PAGE_STATE_READY, Document, Page

MIN_ORPHAN_AGE = timedelta(days=1)
"""A blob is written before the record that refers to it, so a newer one is not an orphan."""

type Fault = Literal[
    "original", "pyramid", "recovered", "cache", "stray", "stalled", "pictures", "glyphs"
]


@dataclass(frozen=True)
class Inconsistency:
    """A line of `drollery doctor --json`. `about` is a page label, a file name or a blob name."""

    fault: Fault
    document: str
    title: str
    about: str
    mended: bool


@dataclass(frozen=True)
class CheckOptions:
    repair: bool
    skip_checksums: bool
    backup_blobs: BlobStore | None


async def check_documents(
    settings: Settings, options: CheckOptions, report: Callable[[Inconsistency], None]
) -> None:
    """Check every museum's documents, and call `report` with each inconsistency."""
    clients, blobs = ServiceClients(settings), BlobStore(settings.blobs_url)
    request = ListDocumentsRequest(page_size=1000)
    try:
        with use_service_caller():
            async for response in iterate_responses(clients.library.ListDocuments, request):
                for document in response.documents:
                    with use_caller(Caller(museum=document.museum, role=ROLE_SERVICE)):
                        await _DocumentChecker(document, clients, blobs, options, report).run()
    finally:
        await clients.close()


@dataclass(frozen=True)
class _DocumentChecker:
    document: Document
    clients: ServiceClients
    blobs: BlobStore
    options: CheckOptions
    report: Callable[[Inconsistency], None]

    @property
    def _library(self) -> stubs.UpkeepServiceAsyncStub:
        return stubs.UpkeepServiceStub(self.clients.get_channel("library"))

    async def run(self) -> None:
        inventory = await self._library.GetInventory(
            pb.GetInventoryRequest(document=self.document.id)
        )
        pages = [*inventory.pages, *inventory.removed]
        lost = await self._check_blobs({n for p in pages for n in (p.original, p.pyramid) if n})
        for file_name in {p.original: p.file_name for p in pages if p.original in lost}.values():
            self._report_fault("original", file_name, is_repaired=False)
        for page in (page for page in inventory.pages if {page.original, page.pyramid} <= lost):
            self._report_fault("pyramid", page.label, is_repaired=False)
        rebuildable = (p for p in inventory.pages if p.pyramid in lost and p.original not in lost)
        await self._resume_pages("pyramid", rebuildable)
        intact = [page for page in inventory.pages if page.pyramid not in lost]
        stalled_ids = set(inventory.stalled)
        await self._resume_pages("stalled", (page for page in intact if page.id in stalled_ids))
        await self._check_indexes([page for page in intact if page.state == PAGE_STATE_READY])

    async def _check_blobs(self, referenced: set[str]) -> set[str]:
        """Return the `referenced` blobs that are missing or damaged, and were not recovered."""
        prefix = build_document_prefix(self.document.museum, self.document.id)
        lost = set(referenced)
        for name, write_time in [blob async for blob in self.blobs.list_blobs(prefix)]:
            is_scan = name.startswith(f"{prefix}/{SCANS_PREFIX}/")
            if is_scan and name not in referenced:
                if datetime.now(UTC) - write_time > MIN_ORPHAN_AGE:
                    await self._discard_blob("stray", name)
            elif self.options.skip_checksums or await self.blobs.is_intact(name):
                lost.discard(name)
            elif not is_scan:
                await self._discard_blob("cache", name)
        if self.options.repair and (backup := self.options.backup_blobs):
            for name in [name for name in lost if await self.blobs.copy_from(name, backup)]:
                lost.remove(name)
                self._report_fault("recovered", name, is_repaired=True)
        return lost

    async def _check_indexes(self, pages: list[Page]) -> None:
        request, pages_by_id = pb.CheckIndexRequest(pages=pages), {page.id: page for page in pages}
        picture_index = stubs.PictureIndexServiceStub(self.clients.get_channel("search"))
        stale = await picture_index.CheckPictures(request)
        await self._resume_pages("pictures", (pages_by_id[page_id] for page_id in stale.pages))
        if self.document.writing:
            glyph_index = stubs.GlyphIndexServiceStub(self.clients.get_channel("glyphs"))
            stale = await glyph_index.CheckGlyphs(request)
            await self._resume_pages("glyphs", (pages_by_id[page_id] for page_id in stale.pages))

    async def _resume_pages(self, fault: Fault, pages: Iterable[Page]) -> None:
        for page in pages:
            if self.options.repair:
                request = pb.ResumePageRequest(page=page.id, reread=fault == "pyramid")
                await self._library.ResumePage(request)
            self._report_fault(fault, page.label, self.options.repair)

    async def _discard_blob(self, fault: Fault, name: str) -> None:
        if self.options.repair:
            await self.blobs.delete(name)
        self._report_fault(fault, name, self.options.repair)

    def _report_fault(self, fault: Fault, subject: str, is_repaired: bool) -> None:
        self.report(
            Inconsistency(fault, self.document.id, self.document.title, subject, is_repaired)
        )
