"""Segments a page again when its scan, its writing direction or its pictures change."""

from drollery_core.auth.context import use_caller
from drollery_core.errors import NotFoundError
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.runtime.logging import log
from drollery_core.stubs.api_pb2 import ROLE_SERVICE, Caller
from drollery_core.stubs.events_pb2 import PageQueued, PageRemoved, PicturesChanged
from drollery_core.stubs.glyphs_pb2 import CutPage, CutTerms
from drollery_core.stubs.library_pb2 import GetDocumentRequest, GetPageRequest
from drollery_core.stubs.records_pb2 import DOCUMENT_KIND_BOOK, REGION_KIND_PICTURE, Document, Page
from drollery_glyphs.domain.manual_edits import clear_edits, rescale_edits
from drollery_glyphs.domain.serialization import MODEL
from drollery_glyphs.process_pool import SegmentationPool
from drollery_glyphs.repository import GlyphRepository


def build_segmentation_inputs(page: Page, document: Document) -> CutTerms:
    """Exclude only a book's pictures.

    Initials are text, an ornament may frame text, and a standalone picture is its whole page.
    """
    terms = CutTerms(model=MODEL, pyramid=page.pyramid, width=page.width, height=page.height)
    if not page.removed:
        terms.writing = document.writing
    if document.kind == DOCUMENT_KIND_BOOK:
        for picture in page.pictures:
            if picture.kind == REGION_KIND_PICTURE:
                (terms.pictures if picture.confirmed else terms.proposals).append(picture.box)
    return terms


class SegmentationHandler:
    def __init__(self, context: ServiceContext, pool: SegmentationPool) -> None:
        self._pool = pool
        self._library = context.clients.library
        self._repository = GlyphRepository(context)

    async def handle_page_changed(self, event: PageQueued | PicturesChanged | PageRemoved) -> None:
        """A page is segmented before its pictures are detected, and again only if it has any."""
        while not await self._update_page(event.page):
            pass

    async def resegment_outdated_pages(self) -> None:
        """Resegment the pages whose model is not `MODEL`, one at a time."""
        for row in await self._repository.find_outdated_pages(MODEL):
            with use_caller(Caller(museum=row["museum"], role=ROLE_SERVICE)):
                try:
                    await self._update_page(row["_id"])
                except Exception:
                    log.exception("a page could not be segmented again", page=row["_id"])

    async def _update_page(self, page_id: str) -> bool:
        """Return False if the page's glyphs were changed concurrently."""
        stored = await self._repository.find_page(page_id)
        try:
            page = await self._library.GetPage(GetPageRequest(page=page_id))
        except NotFoundError:
            return True
        document = await self._library.GetDocument(GetDocumentRequest(document=page.document))
        terms = build_segmentation_inputs(page, document)
        if not (stored or terms.writing) or not (page.pyramid or page.removed):
            return True
        record = stored or CutPage(id=page.id, museum=page.museum, document=page.document)
        version = record.version
        if record.terms != terms:
            if stored and page.pyramid:
                rescale_edits(record, terms)
            elif stored:
                clear_edits(record)
            record.terms.CopyFrom(terms)
            record.version, record.boxes, record.descriptors[:] = version + 1, b"", []
            if terms.writing:
                await self._pool.segment(record)
        elif record.page_revision == page.revision:
            return True
        record.page_revision = page.revision
        return await self._repository.save_page(
            record,
            lambda current: current.version == version and current.page_revision <= page.revision,
        )
