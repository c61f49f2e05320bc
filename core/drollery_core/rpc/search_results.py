"""Converts a ranking to hits. Every result of an index passes the visibility check here."""

from collections.abc import Container, Iterable, Mapping

from drollery_core.domain.metadata import get_year_range
from drollery_core.errors import NotFoundError
from drollery_core.rpc.clients import ServiceClients
from drollery_core.stubs.library_pb2 import BatchGetPicturesRequest
from drollery_core.stubs.records_pb2 import HIT_ORDER_DATE, Hit, Picture
from drollery_core.stubs.search_pb2 import SearchRequest

DEFAULT_LIMIT = 50


async def fetch_visible_pictures(
    clients: ServiceClients, pictures: Iterable[str], query: str = ""
) -> list[Picture]:
    """Return those of `pictures` that exist and that the caller may see, in the same order.

    The `query` picture, if given, is checked in the same call. Raise `NotFoundError` if it is not
    visible.
    """
    requested_ids = [query, *pictures] if query else pictures
    visible = (
        await clients.library.BatchGetPictures(BatchGetPicturesRequest(pictures=requested_ids))
    ).pictures
    if query and not (visible and visible[0].id == query):
        raise NotFoundError(f"There is no picture {query!r}.")
    return visible[bool(query) :]


async def fetch_visible_hits(
    clients: ServiceClients,
    ranking: Mapping[str, float],
    request: SearchRequest,
    confident: Container[str] = (),
) -> list[Hit]:
    """`ranking` maps picture ids to scores, best first. `confident` has the real matches' ids."""
    pictures = await fetch_visible_pictures(clients, ranking, request.picture)
    hits = [
        Hit(picture=picture, score=ranking[picture.id], confident=picture.id in confident)
        for picture in pictures
    ]
    return sort_hits(hits, request)


def sort_hits(hits: list[Hit], request: SearchRequest) -> list[Hit]:
    return sorted(hits, key=_get_date_sort_key) if request.order == HIT_ORDER_DATE else hits


def _get_date_sort_key(hit: Hit) -> tuple[bool, tuple[int, int] | None]:
    year_range = get_year_range(hit.picture.details)
    return not year_range, year_range
