"""Suggestions, their review, and the pictures offered after a propagation."""

import json

import pytest

from tests.images import create_picture_files
from tests.installation import run_command

pytestmark = pytest.mark.networks


@pytest.fixture
def curator(sample):
    """The sample's, with a clean slate."""
    earlier = sample.curator.request_json("GET", "/tags", unused=True)["tags"]
    for tag in earlier:
        sample.curator.request_json("DELETE", "/tags", tag=tag["name"])
    yield sample.curator
    for tag in sample.curator.request_json("GET", "/tags", unused=True)["tags"]:
        sample.curator.request_json("DELETE", "/tags", tag=tag["name"])


def get_queue(curator, tag):
    suggestions = curator.request_json("GET", "/suggestions", tag=tag, limit=1000)["suggestions"]
    return {item["picture"]["id"]: item["score"] for item in suggestions}


@pytest.mark.parametrize("method", ["regression", "random-walk"])
def test_suggestions_follow_tags_and_show_what_they_rest_on(curator, sample, method):
    (stag, *stags), roses = sample.get_picture_ids("stag"), sample.get_picture_ids("rose")
    assert curator.list_suggestions(stag, method) == []
    change = curator.add_tags_to_pictures(stags, "stag")
    curator.add_tags_to_pictures(roses, "rose")

    best, worst = curator.list_suggestions(stag, method)

    assert (best.name, best.likely, worst.name, worst.likely) == ("stag", True, "rose", False)
    assert 1 > best.score > worst.score > 0
    assert set() < {picture.id for picture in best.rests_on} <= set(stags)
    assert curator.list_tags(stag) == []
    curator.undo_change(change.id)
    assert [item.name for item in curator.list_suggestions(stag, method)] == ["rose"]


def test_a_rejected_suggestion_stays_rejected_and_becomes_a_negative_example(curator, sample):
    (stag, *stags), (rose, other_rose, *_) = (
        sample.get_picture_ids("stag"),
        sample.get_picture_ids("rose"),
    )
    curator.add_tags_to_pictures(stags, "stag")
    before = get_queue(curator, "stag")
    assert next(iter(before)) == stag

    review = curator.request_json("POST", "/suggestions/review", tag="stag", rejected=[rose])
    after = get_queue(curator, "stag")
    assert rose not in after
    assert after[other_rose] < before[other_rose]
    assert curator.list_suggestions(rose) == []

    curator.request_json("POST", "/suggestions/review", tag="stag", accepted=[stag])
    (given,) = curator.request_json("GET", f"/pictures/{stag}/tags")["tags"]
    assert (given["action"], given["made_by"]["model"]) == ("review", "regression/1")
    assert not {stag, rose} & get_queue(curator, "stag").keys()
    curator.undo_change(review["id"])
    assert rose in get_queue(curator, "stag")


def test_suggestions_respect_groups(curator, sample):
    stag, other, *stags = sample.get_picture_ids("stag")
    curator.request_json("POST", "/tags", name="hunt", group="theme")
    curator.request_json("POST", "/tags", name="legend", group="theme")
    curator.add_tags_to_pictures(stags, "hunt")
    curator.add_tags(other, "legend")

    suggestions = curator.list_suggestions(stag)

    assert sum(item.score for item in suggestions) <= 1.000001
    assert [item.likely for item in suggestions] == [True, False]
    assert curator.list_suggestions(other) == []


def test_one_museum_learns_nothing_from_another(drollery, curator, sample):
    curator.add_tags_to_pictures(sample.get_picture_ids("stag"), "stag")
    outsider = drollery.create_member()
    _, (page,) = outsider.import_files(create_picture_files(1))

    assert outsider.list_suggestions(page.pictures[0].id) == []
    assert outsider.http.get("/api/v1/suggestions?tag=stag").status_code == 404
    stolen = outsider.request_json(
        "POST", "/suggestions/review", tag="stag", accepted=sample.get_picture_ids("rose")
    )
    assert (stolen["pictures"], stolen["skipped"]) == ([], sorted(sample.get_picture_ids("rose")))


def test_propagation_offers_the_next_ones_until_exhausted(curator, sample):
    query, *stags = sample.get_picture_ids("stag")
    session, seen = curator.create_session(picture=query), []

    while not (offer := curator.propagate(session.id, "stag").next).dry:
        shown = [hit.picture.id for hit in offer.hits]
        seen += shown
        curator.give_feedback(session.id, set(shown) & set(stags), set(shown) - set(stags))

    assert len(seen) == len(set(seen))
    assert set(seen[: len(stags)]) == set(stags)
    assert all(curator.list_tags(picture) == ["stag"] for picture in stags)
    fresh = curator.create_session(picture=query)
    hits = curator.request_json("GET", f"/sessions/{fresh.id}/next")["hits"]
    assert not {hit["picture"]["id"] for hit in hits} & set(stags)


def test_the_command_scores_a_labelled_set_and_leaves_no_tags(drollery, tmp_path):
    member, rows = drollery.create_member(), ["file,label"]
    for number, content in enumerate(list(create_picture_files(2).values()) * 3):
        (tmp_path / f"{number}.png").write_bytes(content)
        rows.append(f"{number}.png,{('even;whole', 'odd')[number % 2]}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    token = member.http.headers["Authorization"].split()[1]

    process = run_command(
        "evaluate", "tags", tmp_path, "--json", "--url", member.url, "--token", token
    )

    figures = json.loads(process.stdout)
    assert (figures["labels"], figures["mean_ap"], figures["f1"]) == (3, 1, 1)
    assert member.request_json("GET", "/tags", unused=True)["tags"] == []
