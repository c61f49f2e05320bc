"""Which pictures are learnt from, in a museum with more than fit."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from drollery_core.stubs.api_pb2 import ROLE_CURATOR, Caller
from drollery_core.stubs.changes_pb2 import Change
from drollery_core.stubs.outline_pb2 import OutlinePart, PageOutline
from drollery_core.stubs.records_pb2 import Document
from drollery_core.stubs.tags_pb2 import ListExamplesRequest
from drollery_tags.domain.change_builder import ChangeBuilder
from drollery_tags.domain.hierarchy import Hierarchy
from drollery_tags.domain.projection import TagProjection
from drollery_tags.servicers.assignments import AssignmentServicer
from drollery_tags.servicers.training_labels import (
    SAMPLE_SIZE,
    UNTAGGED_COUNT,
)

PICTURES = [f"p{number}" for number in range(5000)]


@pytest.fixture
def examples():
    projection = TagProjection(Hierarchy())
    page = PageOutline(id="page", document="book", pictures=PICTURES, parents=[""] * len(PICTURES))
    projection.hierarchy.apply(
        OutlinePart(documents=[Document(id="book", museum="m")], pages=[page])
    )
    operations = [
        ("rare", ["p1", "p2"]),
        ("near", ["p3"]),
        ("usual", PICTURES[:4000]),
        ("new", ["p7"]),
    ]
    for number, (tag, pictures) in enumerate(operations, 1):
        change = Change(id=tag, museum="m", number=number, revision=number)
        ChangeBuilder(projection, change).add_tags([tag], pictures)
        projection.apply(change)
    projection.rebuild_dirty_entries()
    return AssignmentServicer(
        SimpleNamespace(projection=projection, hierarchy=projection.hierarchy, sync=AsyncMock()),
        SimpleNamespace(library=None),
    )


async def test_the_sample_includes_the_requested_tag_neighbours_and_latest(examples):
    request = ListExamplesRequest(tag="rare", near=["p4999", "p3"])

    labels = await examples.ListExamples(request, Caller(museum="m", role=ROLE_CURATOR))

    assigned = {tag.name: [labels.pictures[number] for number in tag.given] for tag in labels.tags}
    assert labels.tags[0].name == "rare"
    assert [assigned[tag] for tag in ("rare", "near", "new")] == [["p1", "p2"], ["p3"], ["p7"]]
    assert (len(assigned["usual"]), len(set(labels.pictures))) == (
        SAMPLE_SIZE,
        SAMPLE_SIZE + UNTAGGED_COUNT // 2,
    )


async def test_another_museum_gets_none(examples):
    outsider = Caller(museum="other", role=ROLE_CURATOR)

    labels = await examples.ListExamples(ListExamplesRequest(near=["p3"]), outsider)

    assert (labels.pictures, labels.tags) == ([], [])
