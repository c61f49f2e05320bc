"""The IIIF Content Search API over a document's tags. Viewers support only version 1."""

import html
from collections.abc import AsyncIterator
from dataclasses import dataclass
from urllib.parse import quote, urlencode

import orjson

from drollery_catalog.library_reader import LibraryReader
from drollery_catalog.publishing.streaming import Json
from drollery_catalog.publishing.urls import build_document_url, build_page_url, format_xywh
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.search_results import fetch_visible_pictures
from drollery_core.stubs.api_pb2 import Caller, Download
from drollery_core.stubs.digest_pb2 import MatchTagsRequest, MatchTagsResponse
from drollery_core.stubs.presentation_pb2 import SearchManifestRequest
from drollery_core.stubs.tags_pb2 import LEVEL_PAGE, LEVEL_PICTURE, Assignment

SEARCH_CONTEXT = "http://iiif.io/api/search/1/context.json"
PAGE_SIZE = 100
MOTIVATIONS = {"tagging", "oa:tagging", "non-painting"}


@dataclass(frozen=True)
class ContentSearchMixin:
    reader: LibraryReader
    clients: ServiceClients

    async def SearchManifest(
        self, request: SearchManifestRequest, caller: Caller
    ) -> AsyncIterator[Download]:
        matches, start = await self._match_tags(request, PAGE_SIZE), request.start
        targets = await self._resolve_targets(request.document, matches)
        tags = [tag for tag in matches.tags if tag.place in targets]
        resources = [_build_annotation(request.document, tag, targets[tag.place]) for tag in tags]
        response: Json = {
            "@context": ["http://iiif.io/api/presentation/2/context.json", SEARCH_CONTEXT],
            "@id": _build_request_url(request, "search", start),
            "@type": "sc:AnnotationList",
            "within": {
                "@type": "sc:Layer",
                "total": matches.total,
                "first": _build_request_url(request, "search", 0),
                "ignored": _list_ignored_parameters(request),
            },
            "startIndex": start,
            "resources": resources,
            "hits": [
                {"@type": "search:Hit", "annotations": [r["@id"]], "match": r["resource"]["chars"]}
                for r in resources
            ],
        }
        if start + PAGE_SIZE < matches.total:
            response["next"] = _build_request_url(request, "search", start + PAGE_SIZE)
        yield Download(media_type="application/json", chunk=orjson.dumps(response))

    async def CompleteManifestSearch(
        self, request: SearchManifestRequest, caller: Caller
    ) -> AsyncIterator[Download]:
        names = (await self._match_tags(request, 0)).names[:PAGE_SIZE]
        search_url = build_document_url(request.document, "search")
        response = {
            "@context": SEARCH_CONTEXT,
            "@id": _build_request_url(request, "autocomplete", 0),
            "@type": "search:TermList",
            "ignored": _list_ignored_parameters(request),
            "terms": [{"match": n, "url": f"{search_url}?{urlencode({'q': n})}"} for n in names],
        }
        yield Download(media_type="application/json", chunk=orjson.dumps(response))

    async def _match_tags(self, request: SearchManifestRequest, limit: int) -> MatchTagsResponse:
        query = MatchTagsRequest(
            document=request.document, words=request.q, start=request.start, limit=limit
        )
        matches = await self.reader.bulk_tags.MatchTags(query)
        excludes_tags = request.motivation and MOTIVATIONS.isdisjoint(request.motivation.split())
        return MatchTagsResponse() if excludes_tags else matches

    async def _resolve_targets(
        self, document_id: str, matches: MatchTagsResponse
    ) -> dict[str, str]:
        """Map tagged ids to canvas URLs. Viewers need a canvas, so a document maps to its first."""
        targets = {t.place: build_page_url(t.place) for t in matches.tags if t.level == LEVEL_PAGE}
        picture_ids = [tag.place for tag in matches.tags if tag.level >= LEVEL_PICTURE]
        for picture in await fetch_visible_pictures(self.clients, picture_ids):
            targets[picture.id] = f"{build_page_url(picture.page)}#xywh={format_xywh(picture)}"
        if any(tag.place == document_id for tag in matches.tags):
            for page in (await anext(self.reader.iterate_page_batches(document_id, bare=True)))[:1]:
                targets[document_id] = build_page_url(page.id)
        return targets


def _build_annotation(document_id: str, tag: Assignment, target_url: str) -> Json:
    return {
        "@id": build_document_url(document_id, f"search#{tag.place}/{quote(tag.name)}"),
        "@type": "oa:Annotation",
        "motivation": "oa:tagging",
        # Viewers render a hit as HTML.
        "resource": {"@type": "oa:Tag", "chars": html.escape(tag.name, quote=False)},
        "on": target_url,
    }


def _build_request_url(request: SearchManifestRequest, endpoint: str, start: int) -> str:
    parameters = {"q": request.q, "motivation": request.motivation, "start": start}
    query = urlencode({name: value for name, value in parameters.items() if value})
    return build_document_url(request.document, f"{endpoint}?{query}")


def _list_ignored_parameters(request: SearchManifestRequest) -> list[str]:
    return [name for name in ("date", "user", "min") if getattr(request, name)]
