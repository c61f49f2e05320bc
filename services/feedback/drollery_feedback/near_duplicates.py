"""Feedback for the `copy` likeness: a copy of a right picture is likely to be right too."""

import asyncio

from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.search_results import fetch_visible_hits
from drollery_core.stubs.feedback_pb2 import Session
from drollery_core.stubs.records_pb2 import Hit
from drollery_core.stubs.search_pb2 import SearchRequest

MAX_QUERY_EXAMPLES = 3
"""Each example costs one search, so only the latest relevant pictures are used."""


async def rank_near_duplicates(clients: ServiceClients, session: Session) -> list[Hit]:
    """Score each picture by its best alignment, from 0 to 1. A judgement shifts it by 2.

    A hit is confident if it is a confident copy of the query or of a relevant picture, and has not
    been judged irrelevant.
    """
    visible = await fetch_visible_hits(
        clients, dict.fromkeys(session.relevant[-MAX_QUERY_EXAMPLES:], 0), session.query
    )
    requests = [
        session.query,
        *(_build_picture_query(hit.picture.id, session.query) for hit in visible),
    ]
    query_response, *others = await asyncio.gather(*map(clients.search.Search, requests))
    scores = dict.fromkeys([*session.relevant, *session.irrelevant], 0.0)
    for hit in (hit for response in (query_response, *others) for hit in response.hits):
        scores[hit.picture.id] = max(hit.score, scores.get(hit.picture.id, 0))
    scores.pop(session.query.picture, None)
    for judged, shift in ((session.relevant, 2), (session.irrelevant, -2)):
        for picture in judged:
            scores[picture] += shift
    best = sorted(scores.items(), key=lambda item: -item[1])[: session.query.limit]
    confident = {
        h.picture.id for response in (query_response, *others) for h in response.hits if h.confident
    }
    # A confident hit must not carry a `match` that is not: it would claim a false alignment.
    matches = {
        hit.picture.id: hit.match
        for hit in query_response.hits
        if hit.confident or hit.picture.id not in confident
    }
    hits = await fetch_visible_hits(
        clients, dict(best), session.query, confident - {*session.irrelevant}
    )
    for hit in hits:
        if hit.picture.id in matches:
            hit.match.CopyFrom(matches[hit.picture.id])
    return hits


def _build_picture_query(picture: str, query: SearchRequest) -> SearchRequest:
    request = SearchRequest()
    request.CopyFrom(query)
    request.picture, request.page, request.upload = picture, "", ""
    request.ClearField("box")
    return request
