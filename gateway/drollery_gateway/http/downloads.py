"""Streams a file from a service to the client, and handles CORS for IIIF resources."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from urllib.parse import quote

from aiohttp import web

from drollery_core.errors import DrolleryError
from drollery_core.stubs.api_pb2 import Download

NO_STORE = {"Cache-Control": "no-store"}


def build_routes() -> list[web.RouteDef]:
    return [web.route("*", "/iiif/{rest:.*}", _handle_preflight)]


async def add_cors_header(request: web.Request, response: web.StreamResponse) -> None:
    """IIIF viewers run on other origins. With `*`, browsers block requests that use cookies."""
    if request.path.startswith("/iiif/"):
        response.headers["Access-Control-Allow-Origin"] = "*"


async def _handle_preflight(request: web.Request) -> web.Response:
    if request.method != "OPTIONS":
        raise web.HTTPNotFound
    return web.Response(
        status=204, headers={"Access-Control-Allow-Headers": "Accept, Authorization"}
    )


async def send_file(request: web.Request, parts: AsyncGenerator[Download]) -> web.StreamResponse:
    async with aclosing(parts):
        first_part = await anext(parts)
        if first_part.location:
            return web.Response(status=303, headers={"Location": first_part.location, **NO_STORE})
        response = web.StreamResponse(headers=_build_headers(first_part))
        await response.prepare(request)
        if request.method == "HEAD":
            return response
        try:
            await response.write(first_part.chunk)
            async for part in parts:
                await response.write(part.chunk)
        except DrolleryError, ConnectionError:
            # The status has been sent, so only aborting can signal that the file is truncated.
            if request.transport:
                request.transport.abort()
        return response


def _build_headers(file: Download) -> dict[str, str]:
    headers = {"Content-Type": file.media_type, **NO_STORE}
    if file.file_name:
        name = quote(file.file_name, safe="")
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{name}"
    return headers
