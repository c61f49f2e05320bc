"""Loads and updates this replica's glyph index from the service's stored pages."""

from collections.abc import AsyncIterator

from drollery_core.auth.context import use_caller
from drollery_core.index_replica.replica import PAGES_PER_REQUEST, IndexReplica
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs.api_pb2 import ROLE_SERVICE, Caller
from drollery_core.stubs.events_pb2 import GlyphsCut
from drollery_core.stubs.glyphs_pb2 import CutPage
from drollery_core.stubs.library_pb2 import GetPageOrderRequest, MarkSearchableRequest
from drollery_glyphs.index_state import GlyphIndexState
from drollery_glyphs.repository import GlyphRepository


class GlyphReplica(IndexReplica[GlyphIndexState]):
    def __init__(self, context: ServiceContext) -> None:
        super().__init__(context, "glyphs")
        self._repository = GlyphRepository(context)
        self._outbox = context.outbox

    async def load_synced_page(self, page_id: str) -> CutPage:
        """Return the stored page once it is indexed, or an empty record if there is none."""
        record = await self._repository.find_page(page_id) or CutPage()
        is_stale = record.version > self.state.locations.get_page(page_id).version
        if is_stale or record.document in self.state.unlinked_documents:
            with use_caller(Caller(role=ROLE_SERVICE)):
                await self.sync_index()
        return record

    async def handle_glyphs_cut(self, event: GlyphsCut) -> None:
        """Mark the page searchable in the library, once this replica has indexed it."""
        if revision := (await self.load_synced_page(event.page)).page_revision:
            await self.clients.library.MarkSearchable(
                MarkSearchableRequest(page=event.page, revision=revision, glyphs=True)
            )

    async def create_empty_state(self) -> GlyphIndexState:
        return GlyphIndexState()

    async def load_all_pages(self, state: GlyphIndexState) -> AsyncIterator[int]:
        position, token = await self._outbox.get_last_number(), None
        while token != "":
            pages, token = await self._repository.list_pages(PAGES_PER_REQUEST, token or "")
            state.apply(pages)
            yield position

    async def apply_changes(self, state: GlyphIndexState) -> None:
        while events := await self._outbox.list_events_after(
            state.last_event_number, GlyphsCut, PAGES_PER_REQUEST
        ):
            cuts = (event.glyphs_cut for event in events)
            new = [
                cut.page for cut in cuts if cut.version > state.locations.get_page(cut.page).version
            ]
            state.apply(await self._repository.find_pages(new))
            state.last_event_number = events[-1].number
        for document in list(state.unlinked_documents):
            order = await self.clients.library.GetPageOrder(GetPageOrderRequest(document=document))
            state.locations.link_pages(order.pages)
            state.unlinked_documents.remove(document)
