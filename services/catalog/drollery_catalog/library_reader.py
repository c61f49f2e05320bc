"""Reads the documents, pages and tags that the caller may see from the other services."""

from collections import defaultdict
from collections.abc import AsyncIterator, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from drollery_core.proto.reflection import get_enum_names
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.pagination import iterate_responses
from drollery_core.stubs.digest_pb2 import BatchGetTagsRequest, SelectDocumentsRequest
from drollery_core.stubs.digest_pb2_grpc import DigestServiceStub
from drollery_core.stubs.library_pb2 import GetDocumentRequest, GetPageRequest, ListPagesRequest
from drollery_core.stubs.provenance_pb2 import FindDocumentsRequest
from drollery_core.stubs.provenance_pb2_grpc import ProvenanceServiceStub
from drollery_core.stubs.records_pb2 import Document, Page, Picture, RegionKind
from drollery_core.stubs.tags_pb2 import Assignment

PAGE_BATCH_SIZE, BARE_PAGE_BATCH_SIZE = 100, 1000


@dataclass(frozen=True)
class TaggedPage:
    document: Document
    page: Page
    pictures: list[Picture]
    """The selected pictures, followed by the selected objects."""
    tags: Mapping[str, list[Assignment]]
    """By document, page or picture id. An id without tags maps to an empty list."""


class LibraryReader:
    def __init__(self, clients: ServiceClients) -> None:
        self.bulk_tags = DigestServiceStub(clients.get_channel("tags"))
        self.provenance = ProvenanceServiceStub(clients.get_channel("library"))
        self.library = clients.library

    async def get_document(self, document_id: str) -> Document:
        return await self.library.GetDocument(GetDocumentRequest(document=document_id))

    async def find_documents(self, request: FindDocumentsRequest) -> list[Document]:
        """Return the documents that match `request` and are not deleted."""
        response = await self.provenance.FindDocuments(request)
        return [document for document in response.documents if not document.deleted]

    async def has_document(self, document_id: str) -> bool:
        request = FindDocumentsRequest(documents=[document_id])
        return bool(document_id and await self.find_documents(request))

    async def get_page(self, page_id: str) -> Page:
        return await self.library.GetPage(GetPageRequest(page=page_id))

    async def find_pages(self, document_id: str, page_ids: Sequence[str]) -> Sequence[Page]:
        request = ListPagesRequest(document=document_id, pages=page_ids, page_size=len(page_ids))
        return (await self.library.ListPages(request)).pages

    async def iterate_documents(self, request: SelectDocumentsRequest) -> AsyncIterator[Document]:
        async for response in iterate_responses(self.bulk_tags.SelectDocuments, request):
            for document in response.documents:
                yield document

    async def iterate_page_batches(
        self, document_id: str, page_ids: Iterable[str] = (), *, bare: bool = False
    ) -> AsyncIterator[list[Page]]:
        """Yield the pages that have a decoded image, in reading order. `bare` omits regions."""
        size = BARE_PAGE_BATCH_SIZE if bare else PAGE_BATCH_SIZE
        request = ListPagesRequest(document=document_id, pages=page_ids, bare=bare, page_size=size)
        async for response in iterate_responses(self.library.ListPages, request):
            yield [page for page in response.pages if page.image]

    async def get_document_tags(self, document_id: str) -> Sequence[Assignment]:
        request = BatchGetTagsRequest(document=document_id, places=[document_id])
        return (await self.bulk_tags.BatchGetTags(request)).tags

    async def attach_tags(
        self,
        document: Document,
        pages: Sequence[Page],
        required_tags: Iterable[str] = (),
        picture_ids: Container[str] | None = None,
    ) -> list[TaggedPage]:
        """Select the regions that have `required_tags` and are in `picture_ids`, if given."""
        node_ids = [document.id, *(page.id for page in pages)]
        node_ids += [region.id for page in pages for region in list_regions(page)]
        request = BatchGetTagsRequest(document=document.id, places=node_ids, having=required_tags)
        response = await self.bulk_tags.BatchGetTags(request)
        tags = defaultdict(list)
        for tag in response.tags:
            tags[tag.place].append(tag)
        selected = {id_ for id_ in response.selected if picture_ids is None or id_ in picture_ids}
        return [
            TaggedPage(document, page, [p for p in list_regions(page) if p.id in selected], tags)
            for page in pages
        ]


def list_regions(page: Page) -> list[Picture]:
    return [*page.pictures, *page.objects]


def get_kind_name(picture: Picture) -> str:
    return get_enum_names(RegionKind.DESCRIPTOR)[picture.kind]
