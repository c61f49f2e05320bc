"""The RPCs of `SearchService` and `PictureIndexService`."""

import asyncio
from itertools import compress, islice

import numpy as np

from drollery_core.errors import InvalidError
from drollery_core.index_replica.page_token import SearchPageToken, parse_page_token
from drollery_core.numerics import diffusion
from drollery_core.numerics.text_matches import find_confident_matches
from drollery_core.numerics.vector_encoding import encode_vector
from drollery_core.proto.reflection import get_descriptor, get_field_rule
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.search_results import (
    DEFAULT_LIMIT,
    fetch_visible_hits,
    fetch_visible_pictures,
    sort_hits,
)
from drollery_core.stubs import search_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.library_pb2 import BatchGetPagesRequest
from drollery_core.stubs.records_pb2 import LIKENESS_COPY
from drollery_core.stubs.search_pb2_grpc import SearchServiceServicer
from drollery_core.stubs.upkeep_pb2 import CheckIndexRequest, CheckIndexResponse
from drollery_core.stubs.upkeep_pb2_grpc import PictureIndexServiceServicer
from drollery_search.algorithms import sammon
from drollery_search.index_sync import PictureReplica
from drollery_search.near_duplicates import build_subject_request, find_copies
from drollery_search.query_planner import QueryPlan, QueryPlanner

EXTRA_CANDIDATE_COUNT, NEIGHBOURS_PER_EXAMPLE, MAX_EXAMPLES = diffusion.CANDIDATE_COUNT, 100, 20
"""Limits of `FindCandidates`, which uses only the most recent examples."""
MAP_SIZE = get_field_rule(get_descriptor(pb.DrawMapRequest).fields_by_name["pictures"]).max_items


class SearchServicer(SearchServiceServicer, PictureIndexServiceServicer):
    def __init__(self, replica: PictureReplica, clients: ServiceClients) -> None:
        self._replica = replica
        self._planner = QueryPlanner(replica, clients)
        self._clients = clients

    async def Search(self, request: pb.SearchRequest, caller: Caller) -> pb.SearchResponse:
        seen_hits = parse_page_token(request.page_token)
        find = self._search_copies if request.likeness == LIKENESS_COPY else self._search_index
        response, has_more = await find(request, caller, seen_hits)
        if has_more:
            response.next_page_token = seen_hits.build_next_token(
                hit.picture.id for hit in response.hits
            )
        return response

    async def DrawMap(self, request: pb.DrawMapRequest, caller: Caller) -> pb.Map:
        if request.pictures:
            pictures = await fetch_visible_pictures(
                self._clients, request.pictures, request.query.picture
            )
        elif request.query.limit <= MAP_SIZE:
            pictures = [hit.picture for hit in (await self.Search(request.query, caller)).hits]
        else:
            raise InvalidError(f"For a map, `limit` may be {MAP_SIZE} at most.")
        is_copy = request.query.likeness == LIKENESS_COPY
        plan = await self._planner.create_plan(
            build_subject_request(request.query) if is_copy else request.query, caller
        )
        indexed = [picture for picture in pictures if plan.picture_index.find_rows([picture.id])]
        if not indexed:
            return pb.Map()
        descriptors = plan.picture_index.get_descriptors(
            plan.picture_index.find_rows(p.id for p in indexed)
        )
        distances = plan.picture_index.index.compute_distances(np.vstack([plan.query, descriptors]))
        points = (await asyncio.to_thread(sammon.compute_layout, distances))[1:]
        points /= np.linalg.norm(points, axis=1).max()
        return pb.Map(
            points=[
                pb.MapPoint(picture=picture, x=x, y=y)
                for picture, (x, y) in zip(indexed, points.tolist(), strict=True)
            ]
        )

    async def FindCandidates(
        self, request: pb.FindCandidatesRequest, caller: Caller
    ) -> pb.FindCandidatesResponse:
        plan = await self._planner.create_plan(request.query, caller)
        picture_index, count = plan.picture_index, plan.limit + EXTRA_CANDIDATE_COUNT
        nearest = picture_index.index.search_nearest(plan.query, count, plan.allowed)[0].tolist()
        neighbours = picture_index.find_neighbours(
            request.examples[-MAX_EXAMPLES:], NEIGHBOURS_PER_EXAMPLE, plan.allowed
        )
        included = picture_index.find_rows(request.include)
        rows = list(dict.fromkeys([*nearest, *included, *sorted(neighbours)]))
        return pb.FindCandidatesResponse(
            likeness=plan.likeness,
            query=encode_vector(plan.query),
            pictures=picture_index.get_picture_ids(rows),
            descriptors=encode_vector(picture_index.get_descriptors(rows)),
        )

    async def BatchGetDescriptors(
        self, request: pb.BatchGetDescriptorsRequest, _caller: Caller
    ) -> pb.BatchGetDescriptorsResponse:
        picture_index = self._replica.picture_indexes[self._replica.default_likeness]
        rows = picture_index.find_rows(request.pictures)
        return pb.BatchGetDescriptorsResponse(
            likeness=self._replica.default_likeness,
            pictures=picture_index.get_picture_ids(rows),
            descriptors=encode_vector(picture_index.get_descriptors(rows)),
        )

    async def FilterVisible(
        self, request: pb.FilterVisibleRequest, _caller: Caller
    ) -> pb.FilterVisibleResponse:
        batch, pictures = await asyncio.gather(
            self._clients.library.BatchGetPages(BatchGetPagesRequest(pages=request.pages)),
            fetch_visible_pictures(self._clients, request.pictures),
        )
        return pb.FilterVisibleResponse(
            pages=[page.id for page in batch.pages], pictures=[picture.id for picture in pictures]
        )

    async def CheckPictures(
        self, request: CheckIndexRequest, _caller: Caller
    ) -> CheckIndexResponse:
        await self._replica.sync_index()
        expected = {page.id: {picture.id for picture in page.pictures} for page in request.pages}
        return CheckIndexResponse(
            pages=[p for p in expected if not self._replica.state.has_pictures(p, expected[p])]
        )

    async def _search_index(
        self, request: pb.SearchRequest, caller: Caller, seen_hits: SearchPageToken
    ) -> tuple[pb.SearchResponse, bool]:
        """Return the next page of hits, and whether more follow."""
        plan = await self._planner.create_plan(request, caller)
        count = len(seen_hits) + plan.limit + 1
        rows, scores = plan.picture_index.index.search_ranked(plan.query, count, plan.allowed)
        ranked = zip(plan.picture_index.get_picture_ids(rows), scores.tolist(), strict=True)
        unseen = ((picture, score) for picture, score in ranked if picture not in seen_hits)
        ranking = dict(islice(unseen, plan.limit))
        confident = _find_text_matches(plan, list(ranking)) if request.text else set()
        hits = await fetch_visible_hits(self._clients, ranking, request, confident)
        return pb.SearchResponse(hits=hits, likeness=plan.likeness), any(unseen)

    async def _search_copies(
        self, request: pb.SearchRequest, caller: Caller, seen_hits: SearchPageToken
    ) -> tuple[pb.SearchResponse, bool]:
        copies = await find_copies(request, caller, self._planner, self._clients)
        unseen = (hit for hit in copies if hit.picture.id not in seen_hits)
        hits = sort_hits(list(islice(unseen, request.limit or DEFAULT_LIMIT)), request)
        return pb.SearchResponse(hits=hits, likeness=LIKENESS_COPY), any(unseen)


def _find_text_matches(plan: QueryPlan, pictures: list[str]) -> set[str]:
    descriptors = plan.picture_index.get_descriptors(plan.picture_index.find_rows(pictures))
    return set(compress(pictures, find_confident_matches(plan.query, descriptors)))
