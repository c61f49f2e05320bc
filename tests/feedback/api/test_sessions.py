"""Sessions and spreading, while the collection changes under them."""

import pytest

from drollery_core.errors import InvalidError
from tests.images import create_picture_files


def import_pictures(curator, count, seed=0):
    document, pages = curator.import_files(create_picture_files(count, seed))
    return document, [page.pictures[0].id for page in pages]


def test_propagating_again_does_not_restore_a_removed_tag(curator):
    _, (query, first, second) = import_pictures(curator, 3)
    session = curator.create_session(picture=query).id
    curator.give_feedback(session, [first])
    curator.undo_change(curator.propagate(session, "wolf").id)
    curator.propagate(session, "wolf")
    assert curator.list_tags(first) == ["wolf"]
    curator.request_json("DELETE", f"/pictures/{first}/tags", tags="wolf")
    curator.give_feedback(session, [second])

    change = curator.propagate(session, "wolf")

    assert (change.skipped, curator.list_tags(first), curator.list_tags(second)) == (
        [first],
        [],
        ["wolf"],
    )


def test_a_tag_does_not_name_a_private_source(drollery, curator):
    _, (query,) = import_pictures(curator, 1)
    public, (picture,) = import_pictures(curator, 1, 1)
    curator.request_json("PATCH", f"/documents/{public}", published=True)
    session = curator.create_session(picture=query).id
    curator.give_feedback(session, [picture])
    curator.propagate(session, "wolf")

    sources = [
        member.request_json("GET", f"/pictures/{picture}/tags")["tags"][0]["source"]
        for member in (curator, drollery.anonymous)
    ]

    curator.delete_document(public)
    assert sources == [query, ""]


def test_a_round_that_is_repeated_or_that_fails_is_not_counted(curator):
    _, (tagged, first, second) = import_pictures(curator, 3)
    change = curator.add_tags(tagged, "\ufeffha\u00adrt")
    session = curator.create_session(like_tags=["hart"]).id
    for _ in range(2):
        curator.give_feedback(session, [first])
    curator.undo_change(change.id)

    with pytest.raises(InvalidError):
        curator.give_feedback(session, [second])

    curator.add_tags(tagged, "hart")
    after = curator.give_feedback(session)
    assert (after.rounds, after.relevant) == (1, [first])


def test_the_query_and_the_judgements_follow_a_merge_and_its_undoing(curator):
    document, (page,) = curator.import_files(create_picture_files(1))
    boxes = [{"x": 20 * n, "y": 0, "width": 20, "height": 60} for n in range(5)]
    parts = curator.request_json("POST", f"/pictures/{page.pictures[0].id}/split", boxes=boxes)[
        "pictures"
    ]
    query, query_target, right, between, target = parts
    curator.wait_until_processed(document)
    session = curator.create_session(picture=query, documents=[document]).id
    curator.give_feedback(session, [right])
    merges = [(query, query_target), (right, between), (between, target)]
    for absorbed, kept in merges:
        curator.request_json("POST", f"/pictures/{kept}/merge", others=[absorbed])
    curator.wait_until_processed(document)

    merged = curator.request_json("POST", f"/sessions/{session}/feedback", shown=[target])
    assert (merged["query"]["picture"], merged["relevant"]) == (query_target, [target])
    assert [hit["picture"]["id"] for hit in merged["hits"]] == [target]

    for _ in merges:
        curator.request_json("POST", f"/pages/{page.id}/undo")
    curator.wait_until_processed(document)
    parted = curator.give_feedback(session)
    assert (parted.query.picture, parted.relevant, parted.irrelevant) == (query, [right], [])


def test_a_picture_that_was_only_shown_is_not_protected_from_reruns(drollery, curator):
    document, (query, right, wrong, shown) = import_pictures(curator, 4)
    session = curator.create_session(picture=query).id
    judgements = {"relevant": [right], "irrelevant": [wrong], "shown": [right, shown, "unknown"]}

    response = curator.request_json("POST", f"/sessions/{session}/feedback", **judgements)

    with drollery.open_database() as database:
        pages = list(database["library.pages"].find({"document": document}))
    kept = {picture["id"] for page in pages for picture in page["pictures"] if picture.get("kept")}
    assert (kept, response["irrelevant"]) == ({query, right, wrong}, [wrong, shown])
