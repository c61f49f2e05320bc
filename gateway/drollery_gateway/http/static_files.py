"""Serves the web app's files, and adds security headers to every response."""

from pathlib import Path

from aiohttp import web

STATIC_DIRECTORY = Path(__file__).parents[1] / "static"
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
        "frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def build_routes() -> list[web.RouteDef]:
    return [web.get("/", _serve_index), web.get(r"/assets/{name:\w[\w.-]*}", _serve_asset)]


async def add_security_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(SECURITY_HEADERS)


async def _serve_index(_request: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC_DIRECTORY / "index.html", headers={"Cache-Control": "no-cache"})


async def _serve_asset(request: web.Request) -> web.FileResponse:
    """An asset's file name contains its content hash, so it can be cached indefinitely."""
    path = STATIC_DIRECTORY / "assets" / request.match_info["name"]
    return web.FileResponse(path, headers={"Cache-Control": "max-age=31536000, immutable"})
