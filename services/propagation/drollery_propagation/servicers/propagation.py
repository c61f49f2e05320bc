"""Gives tags to all that a session confirmed, and offers what to judge next."""

import asyncio
from contextlib import suppress

import numpy as np

from drollery_core.errors import DrolleryError, InvalidError
from drollery_core.numerics.vector_encoding import decode_vector
from drollery_core.proto.reflection import get_enum_names
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.search_results import fetch_visible_hits
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.changes_pb2 import ACTION_PROPAGATE, Change, Offer
from drollery_core.stubs.feedback_pb2 import GetJudgementsRequest, Session
from drollery_core.stubs.propagation_pb2 import OfferNextRequest, PropagateRequest
from drollery_core.stubs.propagation_pb2_grpc import PropagationServiceServicer
from drollery_core.stubs.records_pb2 import Likeness
from drollery_core.stubs.search_pb2 import (
    FindCandidatesRequest,
    FindCandidatesResponse,
    SearchRequest,
)
from drollery_core.stubs.tags_pb2 import (
    GetVerdictsRequest,
    ListPictureTagsRequest,
    RecordVerdictsRequest,
)
from drollery_propagation.algorithms import active_learning
from drollery_propagation.algorithms.kernels import EMBEDDINGS
from drollery_propagation.domain.label_matrix import build_label_matrix, decode_descriptors

CANDIDATES = 200
"""The limit of the search for candidates, which gives 400 more, and those near each right one."""


class PropagationServicer(PropagationServiceServicer):
    def __init__(self, clients: ServiceClients) -> None:
        self._clients = clients

    async def Propagate(self, request: PropagateRequest, caller: Caller) -> Change:
        session, tags = await self._fetch_session_and_tags(request)
        if not tags:
            raise InvalidError("Name some `tags`: the query has none of its own to spread.")
        query = session.query.picture
        positive = [query, *session.relevant] if query else session.relevant
        if not positive:
            raise InvalidError("Mark some pictures as relevant first: the query is no picture.")
        change = await self._clients.tags.RecordVerdicts(
            RecordVerdictsRequest(
                tags=tags,
                given=positive,
                action=ACTION_PROPAGATE,
                source=query,
                request_id=request.request_id,
            )
        )
        # The change is committed, so its id must be returned even if search is unavailable.
        with suppress(DrolleryError):
            change.next.CopyFrom(await self._build_offer(session, tags, request.limit, caller))
        return change

    async def OfferNext(self, request: OfferNextRequest, caller: Caller) -> Offer:
        return await self._build_offer(
            *await self._fetch_session_and_tags(request), request.limit, caller
        )

    async def _fetch_session_and_tags(
        self, requested: PropagateRequest | OfferNextRequest
    ) -> tuple[Session, list[str]]:
        clients = self._clients
        session = await clients.feedback.GetJudgements(
            GetJudgementsRequest(session=requested.session)
        )
        if requested.tags or not session.query.picture:
            return session, list(requested.tags)
        own = await clients.tags.ListPictureTags(
            ListPictureTagsRequest(picture=session.query.picture)
        )
        return session, [tag.id for tag in own.tags if not tag.doubt]

    async def _build_offer(
        self, session: Session, tags: list[str], limit: int, caller: Caller
    ) -> Offer:
        response = await self._find_candidates(session, caller)
        if not response.pictures:
            return Offer(dry=True)
        pictures = list(response.pictures)
        tag_labels = await self._clients.tags.GetVerdicts(
            GetVerdictsRequest(pictures=pictures, tags=tags)
        )
        tagged = build_label_matrix(tag_labels, pictures, "given").all(axis=1) & bool(tags)
        is_rejected = build_label_matrix(tag_labels, pictures, "denied", "barred").any(axis=1)
        positive = np.isin(pictures, session.relevant) | tagged
        negative = (np.isin(pictures, session.irrelevant) | is_rejected) & ~positive
        descriptors = np.vstack([decode_descriptors(response), decode_vector(response.query)])
        positive, negative = np.append(positive, True), np.append(negative, False)
        probabilities = await asyncio.to_thread(
            active_learning.predict_relevance,
            _get_likeness_name(response.likeness),
            descriptors,
            positive,
            negative,
        )
        rest = np.flatnonzero(~positive & ~negative)
        best = rest[
            np.argsort(-probabilities[rest], kind="stable")[: limit or active_learning.BATCH_SIZE]
        ]
        ranking = {pictures[row]: float(probabilities[row]) for row in best}
        hits = await fetch_visible_hits(self._clients, ranking, SearchRequest())
        return Offer(hits=hits, dry=active_learning.should_stop(probabilities, positive, negative))

    async def _find_candidates(self, session: Session, caller: Caller) -> FindCandidatesResponse:
        """Only the caller's museum's pictures can be tagged, so only those are offered."""
        request = FindCandidatesRequest(
            query=session.query,
            examples=session.relevant,
            include=[*session.relevant, *session.irrelevant],
        )
        request.query.limit, request.query.museums[:] = CANDIDATES, [caller.museum]
        if _get_likeness_name(request.query.likeness) not in EMBEDDINGS:
            request.query.ClearField("likeness")
        return await self._clients.search.FindCandidates(request)


def _get_likeness_name(likeness: Likeness.ValueType) -> str:
    return get_enum_names(Likeness.DESCRIPTOR)[likeness]
