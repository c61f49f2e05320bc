"""Iteration over a paginated RPC."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Protocol


class PagedRequest(Protocol):
    page_token: str


class PagedResponse(Protocol):
    next_page_token: str


async def iterate_responses[Q: PagedRequest, R: PagedResponse](
    call: Callable[[Q], Awaitable[R]], request: Q
) -> AsyncIterator[R]:
    while True:
        response = await call(request)
        yield response
        if not response.next_page_token:
            return
        request.page_token = response.next_page_token
