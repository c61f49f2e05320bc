"""The internal HTTP server for Prometheus metrics and for probes."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from drollery_core.errors import DrolleryError


@asynccontextmanager
async def serve_health_endpoints(
    host: str, port: int, is_ready: Callable[[], bool]
) -> AsyncIterator[None]:
    async def handle_liveness(_request: web.Request) -> web.Response:
        return web.Response()

    async def handle_readiness(_request: web.Request) -> web.Response:
        return web.Response(status=200 if is_ready() else 503)

    app = web.Application()
    app.router.add_get("/metrics", make_aiohttp_handler())
    app.add_routes([web.get("/livez", handle_liveness), web.get("/readyz", handle_readiness)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise DrolleryError(f"The metrics port cannot be opened: {error.strerror}.") from error
    try:
        yield
    finally:
        await runner.cleanup()
