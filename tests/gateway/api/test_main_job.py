"""The main workflow over HTTP, from scans to tagged pictures."""

import pytest

pytestmark = pytest.mark.networks


def get_hit_ids(response):
    return [hit["picture"]["id"] for hit in response["hits"]]


def test_the_sample_books_miniatures_are_found(sample):
    page = sample.curator.request_json("GET", f"/pages/{sample.pages[0].id}")
    document = sample.curator.request_json("GET", f"/documents/{sample.document}")

    assert document["progress"] == {"pending": 0, "failed": 0, "ready": 12}
    assert len(sample.motifs) >= 28
    assert {picture["kind"] for picture in page["pictures"]} >= {"picture", "initial"}
    assert sample.curator.http.get(f"{page['image']}/info.json").json()["width"] == page["width"]


@pytest.mark.parametrize("motif", ["stag", "fish", "castle"])
def test_subject_ranks_the_same_motif_first(sample, motif):
    query_id, *same_motif_ids = sample.get_picture_ids(motif)

    response = sample.curator.request_json("POST", "/search", picture=query_id, limit=10)

    scores = [hit["score"] for hit in response["hits"]]
    assert query_id not in get_hit_ids(response)
    assert scores == sorted(scores, reverse=True)
    assert len(set(get_hit_ids(response)[:5]) & set(same_motif_ids)) >= 4


@pytest.mark.parametrize("method", [None, "warping"])
@pytest.mark.parametrize("likeness", ["subject", "style", "colour"])
def test_feedback_promotes_relevant_pictures_and_respects_the_limit(sample, likeness, method):
    query_id, *relevant_ids = sample.get_picture_ids("bird")
    session = sample.curator.request_json(
        "POST", "/sessions", picture=query_id, likeness=likeness, feedback_method=method, limit=12
    )
    irrelevant_ids = [picture for picture in get_hit_ids(session) if picture not in relevant_ids][
        :3
    ]

    response = sample.curator.request_json(
        "POST",
        f"/sessions/{session['id']}/feedback",
        relevant=relevant_ids[:3],
        irrelevant=irrelevant_ids,
    )

    assert len(get_hit_ids(session)) == len(get_hit_ids(response)) == 12
    assert set(get_hit_ids(response)[:3]) == set(relevant_ids[:3])
    assert not set(get_hit_ids(response)[:9]) & set(irrelevant_ids)
    assert get_hit_ids(
        sample.curator.request_json("GET", f"/sessions/{session['id']}")
    ) == get_hit_ids(response)


def test_a_later_judgement_replaces_an_earlier_one(sample):
    query_id, first, second, *_ = sample.get_picture_ids("fish")
    session = sample.curator.create_session(picture=query_id)
    sample.curator.give_feedback(session.id, relevant=[first, second])

    updated = sample.curator.give_feedback(session.id, irrelevant=[first])

    assert (updated.relevant, updated.irrelevant) == ([second], [first])


def test_propagation_tags_the_query_and_the_relevant_pictures_and_can_be_undone(sample):
    curator, (query_id, *relevant_ids) = sample.curator, sample.get_picture_ids("rose")
    session = curator.create_session(picture=query_id)
    curator.give_feedback(
        session.id, relevant=relevant_ids, irrelevant=sample.get_picture_ids("stag")
    )

    change = curator.propagate(session.id, "rosa")

    assert all("rosa" in curator.list_tags(picture) for picture in (query_id, *relevant_ids))
    assert not any(
        "rosa" in curator.list_tags(picture) for picture in sample.get_picture_ids("stag")
    )
    assert {hit.picture.id for hit in curator.search(picture=query_id, tags=["ROSA"])} == set(
        relevant_ids
    )
    curator.undo_change(change.id)
    assert not any("rosa" in curator.list_tags(picture) for picture in (query_id, *relevant_ids))


def test_ornaments_are_hits_only_when_requested(sample):
    def search_kinds(**filters):
        response = sample.curator.request_json(
            "POST", "/search", picture=sample.get_picture_ids("stag")[0], **filters
        )
        return {hit["picture"]["kind"] for hit in response["hits"]}

    assert search_kinds(limit=1000) == {"picture", "initial"}
    assert search_kinds(kinds=["initial"]) == {"initial"}
