"""Serves page images by the IIIF Image API 3, at compliance level 2."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aiohttp import web
from cachetools import TTLCache

from drollery_core.auth.context import get_current_caller
from drollery_core.errors import NotFoundError
from drollery_core.imaging.image_sizes import MAX_AREA, MAX_SIDE
from drollery_core.imaging.pyramid_layout import TILE_SIZE, compute_levels
from drollery_core.imaging.pyramid_reader import (
    encode_image,
    find_tile_index,
    read_region,
    read_tile_offsets,
)
from drollery_core.runtime.concurrency import CPU_COUNT
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs.library_pb2 import GetDocumentRequest, GetPageRequest
from drollery_core.stubs.records_pb2 import Page
from drollery_gateway.http.middleware.rate_limit import RequestLimiter
from drollery_gateway.http.middleware.request_costs import get_render_cost
from drollery_gateway.iiif.request_parser import QUALITIES, ImageRequest, parse_image_request

CACHE_SECONDS = 0.8
"""How long an access check is cached, from the time of the request to the library."""
LARGE_AREA = 4_000_000
"""Larger images are rendered on a single separate thread, so that they delay no thumbnail."""
CONTEXT_URL = "http://iiif.io/api/image/3/context.json"
PROFILE_LINK = '<http://iiif.io/api/image/3/level2.json>;rel="profile"'
FEATURES = ["canonicalLinkHeader", "mirroring", "profileLinkHeader", "sizeUpscaling"]
RIGHTS_PATTERN = re.compile(r"https?://(creativecommons\.org/\S+|rightsstatements\.org/\S+)")

type AuthorizedPage = tuple[Page, memoryview]
"""A page that the caller may see, and the byte offsets of its tiles."""


class ImageHandlers:
    def __init__(self, context: ServiceContext, limiter: RequestLimiter) -> None:
        self._limiter = limiter
        self._library, self._blob_store = context.clients.library, context.blob_store
        self._pages: TTLCache[object, asyncio.Task[AuthorizedPage]] = TTLCache(2000, CACHE_SECONDS)
        self._executor, self._large_executor = ThreadPoolExecutor(CPU_COUNT), ThreadPoolExecutor(1)

    def build_routes(self) -> list[web.RouteDef]:
        return [
            web.get("/iiif/3/{page}/{region}/{size}/{rotation}/{file}", self._serve_image),
            web.get("/iiif/3/{page}/info.json", self._serve_info),
            web.get("/iiif/3/{page}", self._redirect_to_info),
        ]

    async def _redirect_to_info(self, request: web.Request) -> web.Response:
        page, _ = await self._authorize_page(request)
        return web.Response(status=303, headers={"Location": f"{page.image}/info.json"})

    async def _serve_info(self, request: web.Request) -> web.Response:
        page, _ = await self._authorize_page(request)
        document = await self._library.GetDocument(GetDocumentRequest(document=page.document))
        is_json_ld = "application/ld+json" in request.headers.get("Accept", "")
        media_type = (
            f'application/ld+json;profile="{CONTEXT_URL}"' if is_json_ld else "application/json"
        )
        return web.json_response(
            _build_info(page, document.entry.rights),
            content_type=media_type,
            headers={"Cache-Control": "private, no-cache", "Link": PROFILE_LINK},
        )

    async def _serve_image(self, request: web.Request) -> web.Response:
        page, offsets = await self._authorize_page(request)
        parsed = parse_image_request(request.match_info, page)
        canonical_url = f"{page.image}/{parsed.format_canonical_path(page)}"
        headers = {
            "Cache-Control": "private, max-age=5",
            "Vary": "Cookie, Authorization",
            "ETag": (etag := f'"{page.pyramid[-20:]}"'),
            "Link": f'<{canonical_url}>;rel="canonical", {PROFILE_LINK}',
        }
        if etag in request.headers.get("If-None-Match", ""):
            return web.Response(status=304, headers=headers)
        tile_index = find_tile_index(page, parsed.region, parsed.width, parsed.height)
        if tile_index is not None and parsed.is_untransformed:
            start, end = offsets[tile_index], offsets[tile_index + 1]
            body = await self._blob_store.get_range(page.pyramid, start, end)
        else:
            self._limiter.consume_tokens(request, get_render_cost(parsed.width, parsed.height))
            is_large = parsed.width * parsed.height > LARGE_AREA
            body = await asyncio.get_running_loop().run_in_executor(
                self._large_executor if is_large else self._executor, self._render, page, parsed
            )
        headers["Content-Type"] = "image/jpeg" if parsed.suffix == "jpg" else "image/png"
        return web.Response(body=body, headers=headers)

    def _render(self, page: Page, parsed: ImageRequest) -> bytes:
        image = read_region(self._blob_store, page, parsed.region, parsed.width, parsed.height)
        return encode_image(parsed.apply_transforms(image), parsed.suffix)

    async def _authorize_page(self, request: web.Request) -> AuthorizedPage:
        """Check access once for all of a viewer's concurrent requests. Errors are not cached."""
        caller, page_id = get_current_caller(), request.match_info["page"]
        key = (page_id, caller.museum, caller.role, caller.origin)
        task = self._pages.get(key)
        if not task or (task.done() and task.exception()):
            task = self._pages[key] = asyncio.create_task(self._fetch_page(page_id))
        return await asyncio.shield(task)

    async def _fetch_page(self, page_id: str) -> AuthorizedPage:
        page = await self._library.GetPage(GetPageRequest(page=page_id))
        if not page.pyramid:
            raise NotFoundError("This page's scan has not been processed yet.")
        return page, await asyncio.to_thread(
            read_tile_offsets, self._blob_store, page.pyramid, page.width, page.height
        )


def _build_info(page: Page, rights: str) -> dict[str, Any]:
    levels = compute_levels(page.width, page.height)
    # The specification allows only these two vocabularies, with the scheme `http`.
    rights_match = RIGHTS_PATTERN.fullmatch(rights)
    return {
        "@context": CONTEXT_URL,
        "id": page.image,
        "type": "ImageService3",
        "protocol": "http://iiif.io/api/image",
        "profile": "level2",
        "width": page.width,
        "height": page.height,
        "maxWidth": MAX_SIDE,
        "maxArea": MAX_AREA,
        "sizes": [{"width": levels[-1].width, "height": levels[-1].height}],
        "tiles": [{"width": TILE_SIZE, "scaleFactors": [level.factor for level in levels]}],
        "extraQualities": QUALITIES[1:],
        "extraFeatures": FEATURES,
        **({"rights": f"http://{rights_match[1]}"} if rights_match else {}),
    }
