"""Ranks the collection under a session's judgements."""

import numpy as np

from drollery_core.numerics.text_matches import find_confident_matches
from drollery_core.numerics.vector_encoding import decode_vector
from drollery_core.proto.reflection import get_enum_names
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.search_results import fetch_visible_hits
from drollery_core.stubs.feedback_pb2 import Session
from drollery_core.stubs.records_pb2 import LIKENESS_COPY, Hit, Likeness
from drollery_core.stubs.search_pb2 import FeedbackMethod, FindCandidatesRequest
from drollery_feedback.algorithms.registry import get_method
from drollery_feedback.near_duplicates import rank_near_duplicates


async def rank_session(clients: ServiceClients, session: Session) -> list[Hit]:
    judged = [*session.relevant, *session.irrelevant]
    if not judged:
        return list((await clients.search.Search(session.query)).hits)
    if session.query.likeness == LIKENESS_COPY:
        return await rank_near_duplicates(clients, session)
    response = await clients.search.FindCandidates(
        FindCandidatesRequest(query=session.query, examples=session.relevant, include=judged)
    )
    query = decode_vector(response.query)
    candidates = decode_vector(response.descriptors).reshape(-1, len(query))
    pictures = np.array(response.pictures, dtype=str)
    relevant = candidates[np.isin(pictures, session.relevant)]
    irrelevant = candidates[np.isin(pictures, session.irrelevant)]
    method = get_method(
        get_enum_names(Likeness.DESCRIPTOR)[response.likeness],
        get_enum_names(FeedbackMethod.DESCRIPTOR)[session.query.feedback_method],
    )
    scores = method(query, relevant, irrelevant, candidates)
    best = np.argsort(-scores, kind="stable")[: session.query.limit]
    ranking = dict(zip(pictures[best].tolist(), scores[best].tolist(), strict=True))
    matches = pictures[find_confident_matches(query, candidates)] if session.query.text else ()
    confident = set(matches) - set(session.irrelevant)
    return await fetch_visible_hits(clients, ranking, session.query, confident)
