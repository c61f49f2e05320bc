"""`confident` separates real matches from hits that are only the nearest."""

import pytest

from drollery_core.proto.serialization import message_to_dict

pytestmark = pytest.mark.networks


def get_confident_ids(hits):
    return {hit.picture.id for hit in hits if hit.confident}


def test_a_shared_frame_makes_no_confident_copy(sample):
    castles = sample.get_picture_ids("castle")
    hits = sample.curator.search(picture=castles[0], likeness="copy", documents=[sample.document])

    assert {hit.picture.id for hit in hits} & set(sample.get_picture_ids("stag"))
    assert get_confident_ids(hits) <= set(castles)


def test_a_box_finds_a_confident_copy_until_that_is_judged_irrelevant(sample):
    curator, page = sample.curator, sample.pages[0]
    original = next(picture for picture in page.pictures if picture.id in sample.motifs)
    same_motif = set(sample.get_picture_ids(sample.motifs[original.id]))
    query = {"page": page.id, "box": message_to_dict(original.box), "documents": [sample.document]}
    session = curator.create_session(**query, likeness="copy", limit=1000)
    assert session.hits[0].picture.id == original.id
    assert original.id in get_confident_ids(session.hits) <= same_motif

    other = session.hits[-1].picture.id
    refined = curator.give_feedback(session.id, [], [other]).hits
    assert get_confident_ids(refined) == get_confident_ids(session.hits)

    refined = curator.give_feedback(session.id, [], [original.id]).hits
    assert get_confident_ids(refined) == get_confident_ids(session.hits) - {original.id}


def test_words_are_confident_only_for_pictures_that_show_them(sample):
    curator, scope = sample.curator, {"documents": [sample.document], "limit": 1000}
    session = curator.create_session(text="fish", **scope)
    confident = get_confident_ids(session.hits)
    assert confident
    assert confident <= set(sample.get_picture_ids("fish"))
    assert not get_confident_ids(curator.search(text="aeroplane", **scope))
    assert not get_confident_ids(curator.search(picture=sample.get_picture_ids("fish")[0], **scope))

    rejected = min(confident)
    refined = curator.give_feedback(session.id, [], [rejected]).hits
    assert get_confident_ids(refined) == confident - {rejected}
