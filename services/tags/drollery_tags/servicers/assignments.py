"""RPCs that add, remove and list the tags of a document, page or picture."""

from collections.abc import Sequence

from drollery_core.errors import InvalidError
from drollery_core.rpc.clients import ServiceClients
from drollery_core.stubs import tags_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.changes_pb2 import (
    ACTION_DISMISS_KEYWORDS,
    ACTION_PROPAGATE,
    ACTION_REVIEW,
    ACTION_TAG,
    ACTION_UNTAG,
    Action,
    Change,
)
from drollery_core.stubs.library_pb2 import KeepPicturesRequest
from drollery_core.stubs.tags_pb2_grpc import TagsServiceServicer
from drollery_core.text.normalization import build_comparison_key
from drollery_tags.domain.change_builder import ChangeBuilder
from drollery_tags.domain.facets import FacetQuery
from drollery_tags.domain.keyword_index import KEYWORD_PREFIX
from drollery_tags.domain.tag_names import index_by_key
from drollery_tags.event_store import TagEventStore
from drollery_tags.presenters import build_assignments, list_pending_keywords
from drollery_tags.servicers.training_labels import TrainingLabelMixin

_ContainerRequest = (
    pb.TagPageRequest | pb.UntagPageRequest | pb.TagDocumentRequest | pb.UntagDocumentRequest
)


class AssignmentServicer(TrainingLabelMixin, TagsServiceServicer):
    def __init__(self, event_store: TagEventStore, clients: ServiceClients) -> None:
        self._event_store = event_store
        self._hierarchy = event_store.hierarchy
        self._library = clients.library

    async def TagPicture(self, request: pb.TagPictureRequest, caller: Caller) -> Change:
        labels = _build_labels(request.tags, request.request_id, ACTION_TAG, [request.picture])
        labels.doubt = request.doubt.strip()
        await self._require_write_access(request.picture, pb.LEVEL_PICTURE, caller)
        return await self._record(labels, caller)

    async def UntagPicture(self, request: pb.UntagPictureRequest, caller: Caller) -> Change:
        labels = _build_labels(request.tags, request.request_id, ACTION_UNTAG, [request.picture])
        await self._require_write_access(request.picture, pb.LEVEL_PICTURE, caller)
        return await self._record(labels, caller)

    async def TagPictures(self, request: pb.TagPicturesRequest, caller: Caller) -> Change:
        labels = _build_labels(request.tags, request.request_id, ACTION_TAG, request.pictures)
        return await self.RecordVerdicts(labels, caller)

    async def UntagPictures(self, request: pb.UntagPicturesRequest, caller: Caller) -> Change:
        labels = _build_labels(request.tags, request.request_id, ACTION_UNTAG, request.pictures)
        return await self.RecordVerdicts(labels, caller)

    async def RecordVerdicts(self, request: pb.RecordVerdictsRequest, caller: Caller) -> Change:
        if both := set(request.given) & set(request.denied):
            raise InvalidError(f"The picture {min(both)!r} is both accepted and rejected.")
        await self._event_store.sync_hierarchy()
        return await self._record(request, caller)

    async def TagPage(self, request: pb.TagPageRequest, caller: Caller) -> Change:
        await self._require_write_access(request.page, pb.LEVEL_PAGE, caller)
        return await self._record_container_change(
            request, Change(action=ACTION_TAG, pages=[request.page])
        )

    async def UntagPage(self, request: pb.UntagPageRequest, caller: Caller) -> Change:
        await self._require_write_access(request.page, pb.LEVEL_PAGE, caller)
        return await self._record_container_change(
            request, Change(action=ACTION_UNTAG, pages=[request.page])
        )

    async def DismissKeywords(self, request: pb.DismissKeywordsRequest, caller: Caller) -> Change:
        await self._require_write_access(request.page, pb.LEVEL_PAGE, caller)
        words = [word.removeprefix(KEYWORD_PREFIX) for word in request.words]

        def build_change(builder: ChangeBuilder) -> None:
            builder.change.tags.extend(builder.dismiss_keywords(words, request.page))

        initial_change = Change(action=ACTION_DISMISS_KEYWORDS, pages=[request.page])
        return await self._event_store.append_change(request, initial_change, build_change)

    async def TagDocument(self, request: pb.TagDocumentRequest, caller: Caller) -> Change:
        await self._require_write_access(request.document, pb.LEVEL_DOCUMENT, caller)
        initial_change = Change(action=ACTION_TAG, documents=[request.document])
        return await self._record_container_change(request, initial_change)

    async def UntagDocument(self, request: pb.UntagDocumentRequest, caller: Caller) -> Change:
        await self._require_write_access(request.document, pb.LEVEL_DOCUMENT, caller)
        initial_change = Change(action=ACTION_UNTAG, documents=[request.document])
        return await self._record_container_change(request, initial_change)

    async def ListPictureTags(
        self, request: pb.ListPictureTagsRequest, caller: Caller
    ) -> pb.Assignments:
        return await self._list(request.picture, pb.LEVEL_PICTURE, caller)

    async def ListPageTags(self, request: pb.ListPageTagsRequest, caller: Caller) -> pb.Assignments:
        return await self._list(request.page, pb.LEVEL_PAGE, caller)

    async def ListDocumentTags(
        self, request: pb.ListDocumentTagsRequest, caller: Caller
    ) -> pb.Assignments:
        return await self._list(request.document, pb.LEVEL_DOCUMENT, caller)

    async def FindTagged(
        self, request: pb.FindTaggedRequest, caller: Caller
    ) -> pb.FindTaggedResponse:
        await self._event_store.sync()
        documents = self._hierarchy.list_visible_documents(caller)
        rows = FacetQuery(self._event_store.projection, documents, request.tags, caller).pictures
        return pb.FindTaggedResponse(pictures=[self._hierarchy.ids[row] for row in rows])

    async def _require_write_access(
        self, node_id: str, level: pb.Level.ValueType, caller: Caller
    ) -> None:
        await self._event_store.sync_hierarchy()
        self._hierarchy.find(node_id, level, caller, require_write=True)

    async def _record(self, request: pb.RecordVerdictsRequest, caller: Caller) -> Change:
        requested_ids = [*request.given, *request.denied]
        pin_request = KeepPicturesRequest(
            pictures=self._hierarchy.filter_curated_pictures(requested_ids, caller)
        )
        curated_ids = [
            picture.id for picture in (await self._library.KeepPictures(pin_request)).pictures
        ]
        positive_ids = set(request.given)

        def build_change(builder: ChangeBuilder) -> None:
            overruled: set[str] = set()
            if request.action == ACTION_PROPAGATE:
                overruled = builder.find_overruled(request.tags, curated_ids, request.source)
            elif request.action == ACTION_REVIEW:
                builder.vocabulary.check_not_deleted(request.tags[0])
            affected_ids = [picture for picture in curated_ids if picture not in overruled]
            builder.change.effect.overruled_count = len(overruled)
            builder.change.skipped.extend(sorted(set(requested_ids) - set(affected_ids)))
            builder.record_tag_names(request.tags)
            if request.action == ACTION_UNTAG:
                builder.change.pictures.extend(builder.remove_tags(request.tags, curated_ids))
                return
            given = [picture for picture in affected_ids if picture in positive_ids]
            builder.change.pictures.extend(affected_ids)
            builder.add_tags(request.tags, given, request.source)
            if given:
                builder.remove_exclusive_tags(request.tags, given)
            builder.reject_tags(
                request.tags, [picture for picture in curated_ids if picture not in positive_ids]
            )

        initial_change = Change(action=request.action, model=request.model, doubt=request.doubt)
        return await self._event_store.append_change(request, initial_change, build_change)

    async def _record_container_change(
        self, request: _ContainerRequest, initial_change: Change
    ) -> Change:
        def build_change(builder: ChangeBuilder) -> None:
            builder.record_tag_names(request.tags)
            targets = [*initial_change.pages, *initial_change.documents]
            if initial_change.action == ACTION_TAG:
                builder.add_tags(request.tags, targets)
                return
            builder.remove_tags(request.tags, targets)
            # Otherwise an accepted keyword would be offered again once its tag is removed.
            for page in initial_change.pages:
                dismissed = index_by_key(builder.dismiss_keywords(builder.change.tags, page))
                unknown = builder.change.effect.unknown_tags
                unknown[:] = [
                    name for name in unknown if build_comparison_key(name) not in dismissed
                ]

        return await self._event_store.append_change(request, initial_change, build_change)

    async def _list(
        self, node_id: str, level: pb.Level.ValueType, caller: Caller
    ) -> pb.Assignments:
        await self._event_store.sync()
        node = self._hierarchy.find(node_id, level, caller)
        ancestors = [self._hierarchy.nodes[ancestor_id] for ancestor_id in node.ancestor_ids]
        projection = self._event_store.projection
        return pb.Assignments(
            tags=build_assignments(projection, [node], caller),
            inherited=build_assignments(projection, ancestors, caller),
            keywords=list_pending_keywords(projection, node),
        )


def _build_labels(
    tags: Sequence[str], request_id: str, action: Action.ValueType, pictures: Sequence[str]
) -> pb.RecordVerdictsRequest:
    labels = pb.RecordVerdictsRequest(tags=tags, action=action, request_id=request_id)
    (labels.given if action == ACTION_TAG else labels.denied).extend(pictures)
    return labels
