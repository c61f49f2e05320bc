"""The cost of a request for the rate limit, in units of about one search by picture."""

from typing import Any

from cachetools import LRUCache

from drollery_core.proto.reflection import Route
from drollery_core.rpc.clients import ServiceClients
from drollery_core.stubs import api_pb2
from drollery_core.stubs.feedback_pb2 import GetJudgementsRequest
from drollery_core.stubs.records_pb2 import LIKENESS_COPY
from drollery_core.stubs.search_pb2 import SearchRequest

TEXT_QUERY_COST, IMAGE_QUERY_COST, COPY_QUERY_COST = 5, 25, 50
COPY_SESSION_COST = 4 * COPY_QUERY_COST
"""Each ranking of a `copy` session searches for its query and for up to three examples."""

_FIXED_COSTS = {
    api_pb2.RATE_LIMIT_FREE: 0,
    api_pb2.RATE_LIMIT_LOW: 1,
    api_pb2.RATE_LIMIT_MEDIUM: 5,
    api_pb2.RATE_LIMIT_HIGH: 25,
}


class CostEstimator:
    def __init__(self, clients: ServiceClients) -> None:
        self._clients = clients
        self._session_costs: LRUCache[str, int] = LRUCache(100_000)

    async def get_cost(self, route: Route, request: Any) -> int:
        if route.rate_limit == api_pb2.RATE_LIMIT_QUERY:
            return _get_query_cost(getattr(request, "query", request))
        if route.rate_limit == api_pb2.RATE_LIMIT_SESSION:
            return await self._get_session_cost(request.session)
        return _FIXED_COSTS[route.rate_limit]

    async def _get_session_cost(self, session_id: str) -> int:
        """Every call on a session runs its query again. The query is immutable, so it is cached."""
        if (cost := self._session_costs.get(session_id)) is None:
            request = GetJudgementsRequest(session=session_id)
            query = (await self._clients.feedback.GetJudgements(request)).query
            cost = COPY_SESSION_COST if query.likeness == LIKENESS_COPY else _get_query_cost(query)
            self._session_costs[session_id] = cost
        return cost


def get_render_cost(width: int, height: int) -> int:
    """Return 1 for each whole megapixel, so that tiles and thumbnails are free."""
    return width * height // 1_000_000


def _get_query_cost(query: SearchRequest) -> int:
    if query.likeness == LIKENESS_COPY:
        return COPY_QUERY_COST
    if query.page or query.upload:
        return IMAGE_QUERY_COST
    return TEXT_QUERY_COST if query.text else 1
