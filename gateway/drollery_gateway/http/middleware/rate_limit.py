"""Rate and concurrency limits, which turn overload into an immediate 429 and not a queue."""

import math
import time
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network

from aiohttp import web
from cachetools import LRUCache
from google.protobuf.message import Message

from drollery_core.auth.context import get_current_caller
from drollery_core.errors import ThrottledError
from drollery_core.proto.reflection import Route, RpcMethod
from drollery_core.stubs.api_pb2 import ROLE_CURATOR, Caller
from drollery_gateway.http.middleware.request_costs import IMAGE_QUERY_COST, CostEstimator
from drollery_gateway.settings import GatewaySettings

FILES_IN_FLIGHT, IMAGES_IN_FLIGHT = 128, 2048
EXPENSIVE_QUERIES_IN_FLIGHT = 16
"""The limit for all visitors together, so that curators' queries do not queue behind theirs."""


class RateLimitError(ThrottledError):
    def __init__(self, retry_seconds: int) -> None:
        super().__init__(f"Too many requests from this visitor. Try again in {retry_seconds} s.")
        self.retry_seconds = retry_seconds


class ConcurrencyLimiter:
    """A non-blocking semaphore: entering raises `ThrottledError` if no slot is free."""

    def __init__(self, slot_count: int) -> None:
        self._free_slots = slot_count

    def __enter__(self) -> None:
        if not self._free_slots:
            raise ThrottledError("Drollery is very busy. Try again in a moment.")
        self._free_slots -= 1

    def __exit__(self, *_: object) -> None:
        self._free_slots += 1


class TokenBuckets:
    """One token bucket per client, with a capacity of one minute's tokens."""

    def __init__(self, per_minute: int) -> None:
        self._capacity = per_minute
        self._buckets: LRUCache[str, tuple[float, float]] = LRUCache(100_000)

    def consume(self, client: str, now: float, cost: int = 1) -> None:
        cost = min(cost, self._capacity)  # Otherwise a low limit would never allow the request.
        tokens, update_time = self._buckets.get(client, (self._capacity, now))
        tokens = min(self._capacity, tokens + (now - update_time) * self._capacity / 60)
        if tokens < cost:
            raise RateLimitError(math.ceil((cost - tokens) * 60 / self._capacity))
        self._buckets[client] = (tokens - cost, now)


class RequestLimiter:
    def __init__(self, settings: GatewaySettings, estimator: CostEstimator) -> None:
        self._estimator = estimator
        self._expensive_queries = ConcurrencyLimiter(EXPENSIVE_QUERIES_IN_FLIGHT)
        self._proxy_count = settings.proxies
        self._token_buckets = TokenBuckets(settings.queries_per_minute)
        # Each pair is indexed by `is_staff`, so that visitors cannot use up the curators' slots.
        self._calls, self._files, self._images = (
            (ConcurrencyLimiter(slot_count), ConcurrencyLimiter(slot_count))
            for slot_count in (settings.calls_in_flight, FILES_IN_FLIGHT, IMAGES_IN_FLIGHT)
        )

    def get_image_limiter(self, caller: Caller) -> ConcurrencyLimiter:
        return self._images[caller.role >= ROLE_CURATOR]

    async def apply_limits(
        self, request: web.Request, method: RpcMethod, route: Route, message: Message
    ) -> ConcurrencyLimiter:
        """Charge the call to the caller's rate limit, and return its concurrency limit."""
        is_staff = get_current_caller().role >= ROLE_CURATOR
        cost = 0 if is_staff else await self._estimator.get_cost(route, message)
        self.consume_tokens(request, cost)
        if method.is_upload or method.is_download:
            return self._files[is_staff]
        return self._expensive_queries if cost >= IMAGE_QUERY_COST else self._calls[is_staff]

    def consume_tokens(self, request: web.Request, cost: int) -> None:
        """Raise `RateLimitError` if a caller below curator cannot afford `cost`."""
        caller = get_current_caller()
        if cost and caller.role < ROLE_CURATOR:
            client = caller.account or self.get_client_address(request)
            self._token_buckets.consume(client, time.monotonic(), cost)

    def get_client_address(self, request: web.Request) -> str:
        """Count from the end of X-Forwarded-For, because a client can forge its start."""
        hops = ",".join([*request.headers.getall("X-Forwarded-For", ()), request.remote or ""])
        address = hops.split(",")[-1 - self._proxy_count :][0].strip()
        with suppress(ValueError):  # One subscriber has a whole /64.
            ipv6 = IPv6Address(address)
            return str(ipv6.ipv4_mapped or IPv6Network((int(ipv6), 64), strict=False))
        return address
