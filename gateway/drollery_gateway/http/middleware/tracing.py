"""Gives each request an id and an anonymous caller, and records its duration."""

import random
import time

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from drollery_core.auth.context import use_caller
from drollery_core.runtime import metrics
from drollery_core.stubs.api_pb2 import ROLE_ANONYMOUS, Caller


def create_tracing_middleware(public_url: str | None) -> Middleware:
    @web.middleware
    async def trace_request(request: web.Request, handler: Handler) -> web.StreamResponse:
        origin = (public_url or f"{request.scheme}://{request.host}").rstrip("/")
        caller = Caller(role=ROLE_ANONYMOUS, origin=origin, trace=random.randbytes(8).hex())
        start_time = time.perf_counter()
        with use_caller(caller):
            response = await handler(request)
        response.headers["X-Request-Id"] = caller.trace
        histogram = metrics.request_seconds.labels(*get_route_key(request), response.status)
        histogram.observe(time.perf_counter() - start_time)
        return response

    return trace_request


def get_route_key(request: web.Request) -> tuple[str, str]:
    """Return the HTTP method and the path template, or "other" twice if no route matches."""
    resource = request.match_info.route.resource
    return (request.method, resource.canonical) if resource is not None else ("other", "other")
