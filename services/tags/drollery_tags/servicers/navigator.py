"""RPCs that select pictures by their tags."""

import heapq

from bson import ObjectId

from drollery_core.errors import InvalidError
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.search_results import fetch_visible_pictures
from drollery_core.storage.mongo import DEFAULT_PAGE_SIZE
from drollery_core.stubs import navigator_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.navigator_pb2_grpc import NavigatorServiceServicer
from drollery_tags.domain.facets import FacetQuery, list_completions
from drollery_tags.domain.filter_resolver import FilterResolver
from drollery_tags.domain.tag_names import build_sort_key
from drollery_tags.event_store import TagEventStore

DEFAULT_LIMIT = 50


class NavigatorServicer(NavigatorServiceServicer):
    def __init__(self, event_store: TagEventStore, clients: ServiceClients) -> None:
        self._event_store = event_store
        self._hierarchy = event_store.hierarchy
        self._clients = clients

    async def Navigate(self, request: pb.NavigateRequest, caller: Caller) -> pb.NavigateResponse:
        selection, limit = await self._select(request, caller), request.limit or DEFAULT_LIMIT
        return pb.NavigateResponse(
            pictures=len(selection.pictures),
            tags=selection.count_tags(request.prefix, limit),
            documents=selection.count_documents(request.prefix, limit),
            keywords=selection.count_keywords(request.prefix, limit),
        )

    async def ListTaggedPictures(
        self, request: pb.ListTaggedPicturesRequest, caller: Caller
    ) -> pb.ListTaggedPicturesResponse:
        size, token = request.page_size or DEFAULT_PAGE_SIZE, request.page_token
        if token and not ObjectId.is_valid(token):
            raise InvalidError("`page_token` is not one that this list gave out.")
        ids = map(self._hierarchy.ids.__getitem__, (await self._select(request, caller)).pictures)
        sorted_ids = heapq.nsmallest(size + 1, (picture for picture in ids if picture > token))
        matches = await fetch_visible_pictures(self._clients, sorted_ids[:size])
        return pb.ListTaggedPicturesResponse(
            pictures=matches, next_page_token=sorted_ids[size - 1] if sorted_ids[size:] else ""
        )

    async def ListTags(self, request: pb.ListTagsRequest, caller: Caller) -> pb.ListTagsResponse:
        await self._event_store.sync()
        projection = self._event_store.projection
        selection = FacetQuery(
            projection, self._hierarchy.list_museum_documents(caller), (), caller
        )
        tags = list_completions([projection.get_vocabulary(caller.museum)], request.prefix)
        tags.sort(key=lambda tag: build_sort_key(tag.name))
        counts = [selection.count([tag]) for tag in tags]
        return pb.ListTagsResponse(tags=[tag for tag in counts if tag.levels or request.unused])

    async def ResolveTags(
        self, request: pb.ResolveTagsRequest, caller: Caller
    ) -> pb.ResolveTagsResponse:
        await self._event_store.sync()
        resolver = FilterResolver(self._event_store.projection, caller)
        return pb.ResolveTagsResponse(tags=map(resolver.describe_reference, request.tags))

    async def _select(
        self, request: pb.NavigateRequest | pb.ListTaggedPicturesRequest, caller: Caller
    ) -> FacetQuery:
        await self._event_store.sync()
        documents = self._hierarchy.list_visible_documents(caller, request.documents)
        if request.museum:
            documents = [document for document in documents if document.museum == request.museum]
        return FacetQuery(self._event_store.projection, documents, request.tags, caller)
