"""ExportService."""

from collections.abc import AsyncIterator, Callable, Mapping
from functools import partial

from drollery_catalog.library_reader import LibraryReader, TaggedPage
from drollery_catalog.publishing.exports import coco, crops, csv_table, web_annotations
from drollery_catalog.publishing.iiif.resources import MEDIA_TYPE
from drollery_catalog.publishing.streaming import stream_file
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs import exports_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller, Download
from drollery_core.stubs.digest_pb2 import SelectDocumentsRequest
from drollery_core.stubs.exports_pb2_grpc import ExportServiceServicer
from drollery_core.stubs.piles_pb2 import GetPileRequest
from drollery_core.stubs.piles_pb2_grpc import PilesServiceStub

type ExportWriter = Callable[[AsyncIterator[TaggedPage]], AsyncIterator[bytes]]


class ExportServicer(ExportServiceServicer):
    def __init__(self, reader: LibraryReader, context: ServiceContext) -> None:
        self._reader = reader
        self._piles = PilesServiceStub(context.clients.get_channel("tags"))
        stream_crops = partial(crops.stream_export, context.blob_store)
        stream_annotations = web_annotations.stream_export
        self._formats: dict[int, tuple[ExportWriter, str, str]] = {
            pb.EXPORT_FORMAT_CSV: (csv_table.stream_export, "text/csv; charset=utf-8", ".csv"),
            pb.EXPORT_FORMAT_ANNOTATIONS: (stream_annotations, MEDIA_TYPE, ".annotations.json"),
            pb.EXPORT_FORMAT_COCO: (coco.stream_export, "application/json", ".coco.json"),
            pb.EXPORT_FORMAT_CROPS: (stream_crops, "application/zip", ".zip"),
        }

    async def Export(self, request: pb.ExportRequest, caller: Caller) -> AsyncIterator[Download]:
        names = [(await self._reader.get_document(id_)).title for id_ in request.documents]
        selection = SelectDocumentsRequest(documents=request.documents, tags=request.tags)
        pile_pages = None
        if request.pile:
            pile = await self._piles.GetPile(GetPileRequest(pile=request.pile))
            names, pile_pages = [pile.name], {picture.id: picture.page for picture in pile.pictures}
            if not request.documents:
                selection.documents.extend({picture.document for picture in pile.pictures})
        elif not request.documents:
            selection.museum = caller.museum
        writer, media_type, suffix = self._formats[request.format or pb.EXPORT_FORMAT_CSV]
        stem = crops.sanitize_file_name(" ".join([*names[:1], *request.tags]) or "pictures")
        chunks = writer(self._iterate_pages(selection, pile_pages))
        async for part in stream_file(chunks, media_type, stem + suffix):
            yield part

    async def _iterate_pages(
        self, selection: SelectDocumentsRequest, pile_pages: Mapping[str, str] | None
    ) -> AsyncIterator[TaggedPage]:
        """Yield the selected pages. `pile_pages` maps a pile's picture ids to their page ids."""
        if pile_pages == {}:
            return
        page_ids, is_filtered = (pile_pages or {}).values(), pile_pages or selection.tags
        async for document in self._reader.iterate_documents(selection):
            async for pages in self._reader.iterate_page_batches(document.id, page_ids):
                batch = await self._reader.attach_tags(document, pages, selection.tags, pile_pages)
                for tagged in batch:
                    if tagged.pictures or not is_filtered:
                        yield tagged
