"""PresentationService: the IIIF Presentation API, and the redirect behind citation URLs."""

from collections.abc import AsyncIterator, Iterable

import orjson

from drollery_catalog.library_reader import list_regions
from drollery_catalog.publishing import urls
from drollery_catalog.publishing.iiif import annotations, metadata, resources
from drollery_catalog.publishing.iiif.resources import CONTEXT, MEDIA_TYPE
from drollery_catalog.publishing.streaming import Json, stream_file, stream_json
from drollery_catalog.servicers.content_search import ContentSearchMixin
from drollery_core.errors import NotFoundError
from drollery_core.stubs import presentation_pb2 as pb
from drollery_core.stubs.accounts_pb2 import GetMuseumRequest, Museum
from drollery_core.stubs.accounts_pb2_grpc import AccountServiceStub
from drollery_core.stubs.api_pb2 import Caller, Download
from drollery_core.stubs.digest_pb2 import SelectDocumentsRequest
from drollery_core.stubs.library_pb2 import FindHeirsRequest
from drollery_core.stubs.presentation_pb2_grpc import PresentationServiceServicer
from drollery_core.stubs.records_pb2 import Document, Page


class PresentationServicer(ContentSearchMixin, PresentationServiceServicer):
    async def GetCollection(
        self, request: pb.GetCollectionRequest, caller: Caller
    ) -> AsyncIterator[Download]:
        collection = resources.build_collection(await self._get_museum(request.museum))
        documents = self.reader.iterate_documents(SelectDocumentsRequest(museum=request.museum))
        items = (
            resources.build_manifest_reference(d) | metadata.build_rights(d)
            async for d in documents
        )
        chunks = stream_json({"@context": CONTEXT} | collection, items=items)
        async for part in stream_file(chunks, MEDIA_TYPE):
            yield part

    async def GetManifest(
        self, request: pb.GetManifestRequest, caller: Caller
    ) -> AsyncIterator[Download]:
        document = await self.reader.get_document(request.document)
        tags = await self.reader.get_document_tags(document.id)
        manifest = resources.build_manifest(document, await self._get_museum(document.museum), tags)
        batches = self.reader.iterate_page_batches(document.id, bare=True)
        items = (resources.build_canvas(page) async for pages in batches for page in pages)
        chunks = stream_json({"@context": CONTEXT} | manifest, items=items)
        async for part in stream_file(chunks, MEDIA_TYPE):
            yield part

    async def GetManifestAnnotations(
        self, request: pb.GetManifestRequest, caller: Caller
    ) -> AsyncIterator[Download]:
        document = await self.reader.get_document(request.document)
        tags = await self.reader.get_document_tags(document.id)
        items = [annotations.build_document_annotation(document, tags)] if tags else []
        yield _encode_annotation_page(urls.build_document_url(document.id, "annotations"), items)

    async def GetCanvas(
        self, request: pb.GetCanvasRequest, caller: Caller
    ) -> AsyncIterator[Download]:
        document, page = await self._get_document_and_page(request.page)
        parent = {"partOf": [resources.build_manifest_reference(document)]}
        yield _encode_resource(
            resources.build_canvas(page) | metadata.build_rights(document) | parent
        )

    async def GetCanvasAnnotations(
        self, request: pb.GetCanvasRequest, caller: Caller
    ) -> AsyncIterator[Download]:
        document, page = await self._get_document_and_page(request.page)
        (tagged,) = await self.reader.attach_tags(document, [page])
        items = annotations.iterate_page_annotations(tagged)
        yield _encode_annotation_page(urls.build_page_url(page.id, "annotations"), items)

    async def FollowCitation(
        self, request: pb.FollowCitationRequest, caller: Caller
    ) -> AsyncIterator[Download]:
        """Redirect to the picture, to the picture that it was merged into, or else to its page."""
        page = await self.reader.get_page(request.page)
        picture_ids = [region.id for region in list_regions(page) if region.id == request.picture]
        if not picture_ids:
            targets = await self.reader.library.FindHeirs(
                FindHeirsRequest(pictures=[request.picture])
            )
            picture_ids = [target.id for target in targets.pictures if target.page == page.id]
        query = f"?picture={picture_ids[0]}" if picture_ids else ""
        yield Download(location=urls.build_web_app_url(f"pages/{page.id}{query}"))

    async def _get_museum(self, museum_id: str) -> Museum:
        accounts = AccountServiceStub(self.clients.get_channel("gateway"))
        return await accounts.GetMuseum(GetMuseumRequest(museum=museum_id))

    async def _get_document_and_page(self, page_id: str) -> tuple[Document, Page]:
        page = await self.reader.get_page(page_id)
        if not page.image:
            raise NotFoundError("This page's scan has not been read.")
        return await self.reader.get_document(page.document), page


def _encode_annotation_page(url: str, items: Iterable[Json]) -> Download:
    return _encode_resource({"id": url, "type": "AnnotationPage", "items": list(items)})


def _encode_resource(resource: Json) -> Download:
    return Download(media_type=MEDIA_TYPE, chunk=orjson.dumps({"@context": CONTEXT} | resource))
