"""Resolves a search request to a query vector and a mask of the rows that may be hits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from drollery_core.domain.metadata import validate_details
from drollery_core.errors import ConflictError, InvalidError, UnavailableError
from drollery_core.numerics.types import BoolArray, FloatArray
from drollery_core.numerics.vector_encoding import decode_vector
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.search_results import DEFAULT_LIMIT
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.features_pb2 import DescribeQueryRequest
from drollery_core.stubs.library_pb2 import GetPictureRequest
from drollery_core.stubs.records_pb2 import Likeness
from drollery_core.stubs.search_pb2 import SearchRequest
from drollery_core.stubs.tags_pb2 import FindTaggedRequest
from drollery_search.index_sync import PictureReplica
from drollery_search.indexes.picture_index import PictureIndex

QUERY_FIELDS = ("picture", "text", "page", "upload", "like_tags")
EXAMPLES_PER_TAG = 200


@dataclass(frozen=True)
class QueryPlan:
    """Valid until the next `await`, when the index may change."""

    likeness: Likeness.ValueType
    picture_index: PictureIndex
    query: FloatArray
    allowed: BoolArray
    limit: int


class QueryPlanner:
    def __init__(self, replica: PictureReplica, clients: ServiceClients) -> None:
        self._replica = replica
        self._clients = clients

    def check(self, request: SearchRequest) -> Likeness.ValueType:
        """Validate `request` and return its likeness."""
        provided = [name for name in QUERY_FIELDS if getattr(request, name)]
        if len(provided) != 1 or request.text.isspace():
            raise InvalidError(f"Give exactly one of: {', '.join(f'`{q}`' for q in QUERY_FIELDS)}.")
        if bool(request.page) != request.HasField("box"):
            raise InvalidError("`page` and `box` must be given together.")
        validate_details(request.details)
        likeness = request.likeness or self._replica.default_likeness
        if likeness not in self._replica.picture_indexes:
            raise InvalidError("That likeness needs the networks, and Drollery runs without them.")
        return likeness

    async def create_plan(self, request: SearchRequest, caller: Caller) -> QueryPlan:
        likeness = self.check(request)
        tagged_ids = await self._find_tagged_pictures(request.tags) if request.tags else None
        examples = {tag: await self._find_tagged_pictures([tag]) for tag in request.like_tags}
        query = None if examples else await self._get_query_vector(request, likeness)

        picture_index = self._replica.select_index(likeness, request.picture)
        allowed = self._replica.state.build_filter_mask(picture_index, request, caller, tagged_ids)
        if query is None:
            rows = {tag: picture_index.find_rows(pictures) for tag, pictures in examples.items()}
            query = _compute_centroid(
                [_compute_tag_centroid(tag, rows[tag], picture_index) for tag in rows]
            )
            allowed[list(set.intersection(*map(set, rows.values())))] = False
        allowed[picture_index.find_rows([request.picture])] = False
        allowed.setflags(write=False)
        return QueryPlan(likeness, picture_index, query, allowed, request.limit or DEFAULT_LIMIT)

    async def _get_query_vector(
        self, request: SearchRequest, likeness: Likeness.ValueType
    ) -> FloatArray:
        if request.picture:
            return await self._get_stored_descriptor(request.picture, likeness)
        response = await self._clients.features.DescribeQuery(
            DescribeQueryRequest(
                likeness=likeness,
                text=request.text.strip(),
                page=request.page,
                box=request.box,
                upload=request.upload,
            )
        )
        if response.model != self._replica.models[likeness]:
            raise UnavailableError("The collection is being described by a new model.")
        return decode_vector(response.values)

    async def _get_stored_descriptor(
        self, picture_id: str, likeness: Likeness.ValueType
    ) -> FloatArray:
        """Visibility of `picture_id` is checked later with the hits, which saves an RPC."""
        picture_index = self._replica.select_index(likeness, picture_id)
        for descriptor in picture_index.get_descriptors(picture_index.find_rows([picture_id])):
            return np.asarray(descriptor)
        await self._clients.library.GetPicture(GetPictureRequest(picture=picture_id))
        raise ConflictError("This picture is still being described. Try again shortly.")

    async def _find_tagged_pictures(self, tags: Sequence[str]) -> Sequence[str]:
        """Return the ids of the pictures that have all `tags` and that the caller may see."""
        return (await self._clients.tags.FindTagged(FindTaggedRequest(tags=tags))).pictures


def _compute_tag_centroid(tag: str, rows: list[int], picture_index: PictureIndex) -> FloatArray:
    """Return the centroid of the tag's most recently indexed pictures."""
    if not rows:
        name = "" if re.fullmatch("[0-9a-f]{24}", tag) else f" {tag!r}"  # An id is not for display.
        raise InvalidError(f"No picture has the tag{name} yet.")
    return _compute_centroid(picture_index.get_descriptors(sorted(rows)[-EXAMPLES_PER_TAG:]))


def _compute_centroid(descriptors: Sequence[FloatArray] | FloatArray) -> FloatArray:
    """Return the mean, rescaled to the mean length: a mean of unit vectors is shorter than 1."""
    mean = np.mean(descriptors, axis=0)
    scale = np.linalg.norm(descriptors, axis=1).mean() / np.linalg.norm(mean)
    return np.asarray(mean * scale, np.float32)
