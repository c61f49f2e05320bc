"""The servicer of `GlyphService` and `GlyphIndexService`."""

from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.upkeep_pb2 import CheckIndexRequest, CheckIndexResponse
from drollery_core.stubs.upkeep_pb2_grpc import GlyphIndexServiceServicer
from drollery_glyphs.servicers.corrections import GlyphCorrectionMixin
from drollery_glyphs.servicers.search import GlyphSearchMixin


class GlyphServicer(GlyphSearchMixin, GlyphCorrectionMixin, GlyphIndexServiceServicer):
    async def CheckGlyphs(self, request: CheckIndexRequest, _caller: Caller) -> CheckIndexResponse:
        page_ids = [page.id for page in request.pages]
        versions = await self._repository.find_versions(page_ids)
        await self._replica.sync_index()
        locations = self._replica.state.locations
        indexed = {p for p in versions if versions[p] <= locations.get_page(p).version}
        return CheckIndexResponse(pages=[p for p in page_ids if p not in indexed])
