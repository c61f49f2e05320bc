"""Serves the OpenAPI document, and Swagger UI for it. The build hook bundles Swagger UI."""

from aiohttp import web

from drollery_gateway.http.openapi import build_document
from drollery_gateway.http.static_files import STATIC_DIRECTORY

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Drollery's API</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<link rel="stylesheet" href="/api/v1/docs/swagger-ui.css"><main id="docs"></main>
<script src="/api/v1/docs/swagger-ui-bundle.js"></script>
<script src="/api/v1/docs/start.js"></script>"""
# The content security policy forbids inline scripts. The validator would contact swagger.io.
_START_SCRIPT = """SwaggerUIBundle({url: "/api/v1/openapi.json", dom_id: "#docs",
validatorUrl: null, deepLinking: true, displayOperationId: true, tagsSorter: "alpha"});"""


def build_routes() -> list[web.RouteDef]:
    return [
        web.get("/api/v1/openapi.json", _serve_document),
        web.get("/api/v1/docs", _serve_page),
        web.get(r"/api/v1/docs/{name:\w[\w.-]*}", _serve_asset),
    ]


async def _serve_document(_request: web.Request) -> web.Response:
    return web.json_response(build_document())


async def _serve_page(_request: web.Request) -> web.Response:
    return web.Response(text=_PAGE, content_type="text/html")


async def _serve_asset(request: web.Request) -> web.StreamResponse:
    if (name := request.match_info["name"]) == "start.js":
        return web.Response(text=_START_SCRIPT, content_type="text/javascript")
    path = STATIC_DIRECTORY / "swagger-ui" / name
    return web.FileResponse(path, headers={"Cache-Control": "no-cache"})
