"""RPCs that read tags in bulk."""

import heapq

from drollery_core.rpc.clients import ServiceClients
from drollery_core.stubs import digest_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.digest_pb2_grpc import DigestServiceServicer
from drollery_core.stubs.tags_pb2 import LEVEL_DOCUMENT
from drollery_tags.domain.facets import FacetQuery
from drollery_tags.domain.tag_names import build_prefix_key
from drollery_tags.event_store import TagEventStore
from drollery_tags.presenters import build_assignment, build_assignments, get_node_tags
from drollery_tags.servicers.change_feed import ChangeFeedMixin
from drollery_tags.servicers.tag_import import TagImportMixin

PAGE_SIZE = 500


class BulkReadServicer(ChangeFeedMixin, TagImportMixin, DigestServiceServicer):
    def __init__(self, event_store: TagEventStore, clients: ServiceClients) -> None:
        self._clients = clients
        self._event_store = event_store
        self._projection = event_store.projection
        self._hierarchy = event_store.hierarchy

    async def SelectDocuments(
        self, request: pb.SelectDocumentsRequest, caller: Caller
    ) -> pb.SelectDocumentsResponse:
        await self._event_store.sync()
        documents = [
            document
            for document in self._hierarchy.list_visible_documents(caller, request.documents)
            if document.id > request.page_token and request.museum in ("", document.museum)
        ]
        if request.tags:
            pictures = FacetQuery(self._projection, documents, request.tags, caller).pictures
            documents = [
                d for d in documents if pictures.intersect(self._hierarchy.get_document_rows(d.id))
            ]
        page_documents = heapq.nsmallest(PAGE_SIZE, documents, key=lambda document: document.id)
        token = page_documents[-1].id if len(documents) > PAGE_SIZE else ""
        return pb.SelectDocumentsResponse(documents=page_documents, next_page_token=token)

    async def BatchGetTags(
        self, request: pb.BatchGetTagsRequest, caller: Caller
    ) -> pb.BatchGetTagsResponse:
        await self._event_store.sync()
        self._hierarchy.find(request.document, LEVEL_DOCUMENT, caller)
        nodes = map(self._hierarchy.nodes.get, request.places)
        matching_nodes = [node for node in nodes if node and node.document == request.document]
        document = self._hierarchy.documents[request.document]
        selected = FacetQuery(self._projection, [document], request.having, caller).pictures
        return pb.BatchGetTagsResponse(
            tags=build_assignments(self._projection, matching_nodes, caller),
            selected=[node.id for node in matching_nodes if node.row in selected],
        )

    async def MatchTags(self, request: pb.MatchTagsRequest, caller: Caller) -> pb.MatchTagsResponse:
        await self._event_store.sync()
        projection, hierarchy = self._projection, self._hierarchy
        document = hierarchy.find(request.document, LEVEL_DOCUMENT, caller)
        starts = [build_prefix_key(word) for word in request.words.split()]
        matches = sorted(
            (hierarchy.ids[row], tag.name, tag)
            for tag in projection.get_vocabulary(hierarchy.get_museum(document)).tags.values()
            if all(start in build_prefix_key(tag.name) for start in starts)
            for row in projection.get_assigned_rows(tag) & hierarchy.get_document_rows(document.id)
        )
        response = pb.MatchTagsResponse(
            total=len(matches), names=sorted({name for _, name, _ in matches})
        )
        for node_id, _, tag in matches[request.start : request.start + request.limit]:
            node = hierarchy.nodes[node_id]
            response.tags.append(
                build_assignment(
                    projection, node, tag, get_node_tags(projection, node)[tag], caller
                )
            )
        return response
