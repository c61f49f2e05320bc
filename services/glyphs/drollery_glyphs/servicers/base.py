"""The dependencies that the mixins of `GlyphServicer` share."""

from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs.glyphs_pb2_grpc import GlyphServiceServicer
from drollery_glyphs.index_sync import GlyphReplica
from drollery_glyphs.repository import GlyphRepository


class GlyphServicerBase(GlyphServiceServicer):
    def __init__(self, context: ServiceContext, replica: GlyphReplica) -> None:
        self._replica = replica
        self._repository = GlyphRepository(context)
        self._library = context.clients.library
        self._blobs = context.blob_store
