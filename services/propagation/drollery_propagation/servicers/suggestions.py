"""The suggestion RPCs.

Suggestions are not stored. Each call fetches the current labels, and fits a model unless one for
the same labels is cached. So suggestions reflect every tag, picture, rejection and undo.
"""

import asyncio
import math
from collections.abc import Sequence
from hashlib import sha256

from cachetools import TTLCache

from drollery_core.auth.permissions import require_curator
from drollery_core.errors import ConflictError, InvalidError
from drollery_core.proto.reflection import get_enum_names
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.search_results import DEFAULT_LIMIT, fetch_visible_pictures
from drollery_core.stubs import suggestions_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.changes_pb2 import ACTION_REVIEW, Change
from drollery_core.stubs.library_pb2 import GetPictureRequest
from drollery_core.stubs.search_pb2 import (
    BatchGetDescriptorsRequest,
    BatchGetDescriptorsResponse,
    FindCandidatesRequest,
    FindCandidatesResponse,
    SearchRequest,
)
from drollery_core.stubs.suggestions_pb2_grpc import SuggestionsServiceServicer
from drollery_core.stubs.tags_pb2 import (
    GetVerdictsRequest,
    ListExamplesRequest,
    RecordVerdictsRequest,
    Verdicts,
)
from drollery_propagation.algorithms.classifier import METHODS
from drollery_propagation.domain.label_matrix import DescriptorResponse, decode_descriptors
from drollery_propagation.domain.tag_model import TagModel

VERSION = 1
"""The version of the algorithms, which accepted suggestions record."""
MODEL_CACHE_SIZE, MODEL_CACHE_SECONDS = 8, 30
"""Entries expire because cropping an example changes its descriptor but not its labels."""
DEFAULT_SUGGESTION_COUNT = 20
SEED_COUNT = 4
"""How many of a tag's pictures add their neighbours to its queue."""
TAG_FILTER_THRESHOLD = 250
"""From this many tagged pictures, search must exclude them, or they would fill the candidates."""


class SuggestionServicer(SuggestionsServiceServicer):
    def __init__(self, clients: ServiceClients) -> None:
        self._clients = clients
        self._model_cache: TTLCache[tuple[str, bytes], TagModel] = TTLCache(
            MODEL_CACHE_SIZE, MODEL_CACHE_SECONDS
        )

    async def SuggestTags(self, request: pb.SuggestTagsRequest, caller: Caller) -> pb.Suggestions:
        clients, method = self._clients, _get_method_name(request.method)
        picture = await clients.library.GetPicture(GetPictureRequest(picture=request.picture))
        require_curator(caller, picture.museum)
        vectors = await self._fetch_descriptors([picture.id])
        if not vectors.pictures:
            raise ConflictError("This picture is still being described. Try again shortly.")
        query = SearchRequest(picture=picture.id, museums=[caller.museum], limit=1)
        near = await clients.search.FindCandidates(FindCandidatesRequest(query=query))
        tag_labels = await clients.tags.ListExamples(
            ListExamplesRequest(near=[picture.id, *near.pictures])
        )
        tag_model, known = await asyncio.gather(
            self._get_tag_model(method, tag_labels), self._fetch_labels(vectors, tag_labels)
        )
        return await self._suggest(
            method,
            tag_model,
            vectors,
            known,
            slice(None),
            request.limit or DEFAULT_SUGGESTION_COUNT,
        )

    async def ListQueue(self, request: pb.ListQueueRequest, caller: Caller) -> pb.Suggestions:
        method, limit = _get_method_name(request.method), request.limit or DEFAULT_LIMIT
        tag_labels = await self._clients.tags.ListExamples(ListExamplesRequest(tag=request.tag))
        positive_ids = (
            await self._fetch_descriptors(
                [tag_labels.pictures[n] for n in tag_labels.tags[0].given]
            )
        ).pictures
        if not positive_ids:
            return pb.Suggestions(model=_format_model_name(method))
        query = SearchRequest(museums=[caller.museum], limit=limit)
        if len(positive_ids) < TAG_FILTER_THRESHOLD:
            query.picture = positive_ids[0]
        else:
            query.like_tags.append(tag_labels.tags[0].id)

        async def find_candidates() -> tuple[FindCandidatesResponse, Verdicts]:
            seeds = positive_ids[:: math.ceil(len(positive_ids) / SEED_COUNT)]
            response = await self._clients.search.FindCandidates(
                FindCandidatesRequest(query=query, examples=seeds)
            )
            return response, await self._fetch_labels(response, tag_labels)

        tag_model, (response, known) = await asyncio.gather(
            self._get_tag_model(method, tag_labels), find_candidates()
        )
        return await self._suggest(method, tag_model, response, known, slice(1), limit)

    async def ReviewSuggestions(
        self, request: pb.ReviewSuggestionsRequest, _caller: Caller
    ) -> Change:
        if not (request.accepted or request.rejected):
            raise InvalidError("Name some pictures as `accepted` or `rejected`.")
        return await self._clients.tags.RecordVerdicts(
            RecordVerdictsRequest(
                tags=[request.tag],
                given=request.accepted,
                denied=request.rejected,
                action=ACTION_REVIEW,
                model=_format_model_name(_get_method_name(request.method)),
                request_id=request.request_id,
            )
        )

    async def _suggest(
        self,
        method: str,
        tag_model: TagModel | None,
        vectors: DescriptorResponse,
        known: Verdicts,
        tags: slice,
        limit: int,
    ) -> pb.Suggestions:
        response = pb.Suggestions(model=_format_model_name(method))
        if not (tag_model and vectors.pictures):
            return response
        predictions = await asyncio.to_thread(
            tag_model.predict_tags,
            list(vectors.pictures),
            decode_descriptors(vectors),
            known,
            tags,
            limit,
        )
        picture_ids = {
            picture
            for prediction in predictions
            for picture in (prediction.picture, *prediction.rests_on)
        }
        pictures = await fetch_visible_pictures(self._clients, picture_ids)
        shown = {picture.id: picture for picture in pictures}
        response.suggestions.extend(
            pb.Suggestion(
                tag_id=prediction.tag_id,
                name=prediction.tag,
                score=prediction.probability,
                likely=prediction.likely,
                picture=shown[prediction.picture],
                rests_on=[shown[picture] for picture in prediction.rests_on if picture in shown],
            )
            for prediction in predictions
            if prediction.picture in shown
        )
        return response

    async def _fetch_labels(self, vectors: DescriptorResponse, tag_labels: Verdicts) -> Verdicts:
        """Return the labels of the pictures in `vectors` for the tags in `tag_labels`."""
        request = GetVerdictsRequest(
            pictures=vectors.pictures, tags=[tag.id for tag in tag_labels.tags]
        )
        return await self._clients.tags.GetVerdicts(request)

    async def _get_tag_model(self, method: str, tag_labels: Verdicts) -> TagModel | None:
        if not tag_labels.tags:
            return None
        key = (method, sha256(tag_labels.SerializeToString()).digest())
        if tag_model := self._model_cache.get(key):
            return tag_model
        vectors = await self._fetch_descriptors(tag_labels.pictures)
        if not vectors.pictures:
            return None
        tag_model = await asyncio.to_thread(TagModel, method, tag_labels, vectors)
        if len(vectors.pictures) == len(tag_labels.pictures):
            self._model_cache[key] = tag_model
        return tag_model

    async def _fetch_descriptors(self, pictures: Sequence[str]) -> BatchGetDescriptorsResponse:
        request = BatchGetDescriptorsRequest(pictures=pictures)
        return await self._clients.search.BatchGetDescriptors(request)


def _get_method_name(method: pb.Annotation.ValueType) -> str:
    return get_enum_names(pb.Annotation.DESCRIPTOR)[method] if method else next(iter(METHODS))


def _format_model_name(method: str) -> str:
    return f"{method}/{VERSION}"
