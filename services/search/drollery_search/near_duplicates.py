"""The `copy` likeness: `subject` retrieves candidates, and the features service aligns them."""

from drollery_core.errors import InvalidError
from drollery_core.numerics.patch_alignment import CANDIDATE_COUNT
from drollery_core.numerics.vector_encoding import decode_vector
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.search_results import fetch_visible_pictures
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.features_pb2 import AlignCopiesRequest, DescribeQueryRequest
from drollery_core.stubs.library_pb2 import GetPictureRequest
from drollery_core.stubs.records_pb2 import LIKENESS_SUBJECT, Hit, Picture
from drollery_core.stubs.search_pb2 import SearchRequest
from drollery_search.query_planner import QueryPlanner


def build_subject_request(request: SearchRequest) -> SearchRequest:
    subject_request = SearchRequest()
    subject_request.CopyFrom(request)
    subject_request.likeness = LIKENESS_SUBJECT
    return subject_request


async def find_copies(
    request: SearchRequest, caller: Caller, planner: QueryPlanner, clients: ServiceClients
) -> list[Hit]:
    """Return the candidates that align with the query, by descending score."""
    if request.text or request.like_tags:
        raise InvalidError("The `copy` likeness needs a `picture`, a `box` or an `upload`.")
    subject_request = build_subject_request(request)
    planner.check(subject_request)
    source: SearchRequest | Picture = request
    if request.picture:
        source = await clients.library.GetPicture(GetPictureRequest(picture=request.picture))
    image = DescribeQueryRequest(
        likeness=LIKENESS_SUBJECT,
        page=source.page,
        box=source.box,
        upload=subject_request.upload,
        mirrored_grey=True,
    )
    mirrored = decode_vector((await clients.features.DescribeQuery(image)).values)
    plan = await planner.create_plan(subject_request, caller)
    candidate_ids = [
        picture
        for view in (plan.query, mirrored)
        for picture in plan.picture_index.get_picture_ids(
            plan.picture_index.index.search_ranked(view, CANDIDATE_COUNT, plan.allowed)[0]
        )
    ]
    pictures = await fetch_visible_pictures(clients, candidate_ids)
    aligned = await clients.features.AlignCopies(AlignCopiesRequest(query=image, pictures=pictures))
    return sorted(aligned.hits, key=lambda hit: -hit.score)
