"""The ledger's bitmaps against a naive replay, under random changes, undos and corrections."""

import random

import pytest

from drollery_core.stubs.api_pb2 import ROLE_CURATOR, Caller
from drollery_core.stubs.changes_pb2 import ACTION_TAG, Change
from drollery_core.stubs.outline_pb2 import OutlinePart, PageOutline
from drollery_core.stubs.records_pb2 import Document
from drollery_tags.domain.change_builder import ChangeBuilder
from drollery_tags.domain.facets import FacetQuery
from drollery_tags.domain.hierarchy import Hierarchy
from drollery_tags.domain.projection import TagProjection

DOCUMENTS = [Document(id=name, museum="m") for name in "AB"]
PAGES = ["A1", "A2", "B1"]
PLACES = ["A", "B", *(page + rest for page in PAGES for rest in ("", "p", "po", "q"))]
"""A place's name begins with the names of those that it lies in."""
TAGS = "wxyz"


def build_page(page, ends):
    parents = [page + "p" if end == "po" else "" for end in ends]
    pictures = [page + end for end in ends]
    return PageOutline(id=page, document=page[0], pictures=pictures, parents=parents)


def select_naively(acts, pictures, tags):
    state = set()
    for absent, pairs in acts.values():
        state = state - pairs if absent else state | pairs
    return {
        p
        for p in pictures
        if all(any(p.startswith(at) for at, t in state if t == tag) for tag in tags)
    }


@pytest.mark.parametrize("seed", range(10))
def test_selections_are_those_of_the_changes_that_stand(seed):
    rng, projection, changes, acts = random.Random(seed), TagProjection(Hierarchy()), {}, {}
    pages = {page: build_page(page, ["p"]) for page in PAGES}
    projection.hierarchy.apply(OutlinePart(documents=DOCUMENTS, pages=pages.values()))

    for number in range(1, 80):
        roll = rng.random()
        if roll < 0.2:
            page = rng.choice(PAGES)
            pages[page] = build_page(page, rng.choice([[], ["q"], ["po", "p"], ["p", "po", "q"]]))
            projection.hierarchy.apply(OutlinePart(pages=[pages[page]]))
        elif roll < 0.45 and acts:
            change = changes[rng.choice(list(acts))]
            change.undone, change.revision = True, number
            del acts[change.id]
            projection.apply(change)
        else:
            places, tags, absent = rng.sample(PLACES, 3), rng.sample(TAGS, 2), roll > 0.75
            change = Change(id=str(number), museum="m", action=ACTION_TAG)
            change.number = change.revision = number
            builder = ChangeBuilder(projection, change)
            (builder.reject_tags if absent else builder.add_tags)(tags, places)
            changes[change.id] = change
            acts[change.id] = absent, {(place, tag) for place in places for tag in tags}
            projection.apply(change)
        projection.rebuild_dirty_entries()

        pictures = [picture for page in pages.values() for picture in page.pictures]
        chosen = rng.sample(TAGS, rng.randrange(3))
        selection = FacetQuery(projection, DOCUMENTS, chosen, Caller(museum="m", role=ROLE_CURATOR))
        assert {projection.hierarchy.ids[row] for row in selection.pictures} == select_naively(
            acts, pictures, chosen
        )
        left = {
            t: len(select_naively(acts, pictures, [*chosen, t])) for t in TAGS if t not in chosen
        }
        counts = {tag.name: tag.pictures for tag in selection.count_tags("", 9)}
        assert counts == {tag: count for tag, count in left.items() if count}
