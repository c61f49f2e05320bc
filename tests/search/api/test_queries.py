"""Every kind of query, the filters, paging and the map."""

import math

import pytest
import pyvips

from drollery_core.errors import InvalidError, NotFoundError
from drollery_core.imaging.boxes import compute_iou
from drollery_core.proto.serialization import message_to_dict
from tests.images import create_picture_files, create_random_image
from tests.installation import wait_until

pytestmark = pytest.mark.networks


def get_hit_ids(hits):
    return [hit.picture.id for hit in hits]


@pytest.mark.parametrize(("text", "motif"), [("a stag", "stag"), ("un poisson", "fish")])
def test_words_find_what_they_name(sample, text, motif):
    hits = sample.curator.search(text=text, documents=[sample.document], limit=5)

    assert len(set(get_hit_ids(hits)) & set(sample.get_picture_ids(motif))) >= 4


@pytest.mark.parametrize("likeness", ["subject", "style", "colour"])
def test_a_box_or_an_upload_finds_the_picture_that_it_shows(drollery, sample, likeness):
    curator, page = sample.curator, sample.pages[0]
    picture = next(picture for picture in page.pictures if picture.id in sample.motifs)
    box = message_to_dict(picture.box)
    crop = curator.http.get(f"{page.image}/{','.join(map(str, box.values()))}/max/0/default.jpg")
    queries = [{"page": page.id, "box": box}, {"upload": curator.upload_image(crop.content)}]

    for query in queries:
        session = curator.create_session(**query, likeness=likeness)
        assert picture.id in get_hit_ids(session.hits[:2])
        last = session.hits[-1].picture.id
        assert get_hit_ids(curator.give_feedback(session.id, [last]).hits)[0] == last
        with pytest.raises(NotFoundError):
            drollery.admin.search(**query, likeness=likeness)


def test_a_mirrored_grey_detail_finds_its_original_and_says_where(sample):
    curator, page = sample.curator, sample.pages[0]
    original = next(picture for picture in page.pictures if picture.id in sample.motifs)
    part = message_to_dict(original.box) | {"width": original.box.width * 3 // 4}
    crop = curator.http.get(f"{page.image}/{','.join(map(str, part.values()))}/max/0/default.jpg")
    copy = pyvips.Image.new_from_buffer(crop.content, "").fliphor().colourspace("b-w")
    query = {"upload": curator.upload_image(copy.write_to_buffer(".png")), "likeness": "copy"}

    session = curator.create_session(**query, limit=5)

    best = session.hits[0]
    assert (best.picture.id, best.match.mirrored) == (original.id, True)
    assert compute_iou(best.match.box, tuple(part.values())) > 0.8
    assert compute_iou(best.match.query_box, (0, 0, copy.width, copy.height)) > 0.8
    after = curator.give_feedback(session.id, [session.hits[3].picture.id], [original.id]).hits
    assert (after[0].picture.id, after[0].match) == (
        session.hits[3].picture.id,
        session.hits[3].match,
    )
    assert original.id not in get_hit_ids(after) + get_hit_ids(
        curator.search(picture=original.id, likeness="copy")
    )


def test_tags_find_the_pictures_that_should_have_them(drollery, sample):
    first, second, *rest = sample.get_picture_ids("castle")
    for picture in (first, second):
        sample.curator.add_tags(picture, "keep")

    hits = sample.curator.create_session(like_tags=["keep"], limit=len(rest)).hits

    assert set(get_hit_ids(hits)) == set(rest)
    for likeness in ("style", "colour"):
        query = {"like_tags": ["keep"], "likeness": likeness, "limit": 3}
        assert len(sample.curator.request_json("POST", "/map", query=query)["points"]) == 3
    with pytest.raises(InvalidError, match="No picture has the tag"):
        drollery.admin.search(like_tags=["keep"])


@pytest.mark.parametrize(
    "query",
    [
        {},
        {"text": " "},
        {"text": "a", "picture": "b"},
        {"page": "a"},
        {"text": "a", "page_token": "?"},
        {"text": "a", "likeness": "style"},
        {"text": "a", "details": {"earliest": 9, "latest": 1}},
    ],
)
def test_a_query_that_makes_no_sense_is_refused(drollery, query):
    with pytest.raises(InvalidError):
        drollery.admin.search(**query)


def test_details_are_inherited_filter_before_ranking_and_order_by_date(curator):
    early, early_pages = curator.import_files(create_picture_files(3))
    late, late_pages = curator.import_files(create_picture_files(2, 3))
    query, inheriting, overriding = (page.pictures[0].id for page in early_pages)
    others = {page.pictures[0].id for page in late_pages}
    curator.request_json(
        "PATCH",
        f"/documents/{early}",
        details={"place": "Zürich", "earliest": 1300, "latest": 1340},
    )
    curator.request_json(
        "PATCH", f"/documents/{late}", details={"place": "Ferrara", "earliest": 1455}
    )
    changed = curator.request_json(
        "PATCH", f"/pictures/{overriding}/details", details={"maker": "Crivelli", "latest": 1500}
    )
    curator.wait_until_processed(early)

    def search_by_details(limit=50, **details):
        return set(get_hit_ids(curator.search(picture=query, details=details, limit=limit)))

    assert (changed["details"]["place"], changed["details"]["earliest"]) == ("Zürich", 1300)
    assert wait_until(lambda: search_by_details(place="ferrara")) == others
    assert search_by_details(place="zurich") == {inheriting, overriding}
    assert search_by_details(1, maker="crivelli") == {overriding}
    assert search_by_details(earliest=1330, latest=1460) == {inheriting, overriding, *others}
    assert search_by_details(earliest=1460) == {overriding}
    by_date = get_hit_ids(curator.search(picture=query, museums=[curator.museum], order="date"))
    assert (by_date[:2], set(by_date[2:])) == ([inheriting, overriding], others)
    assert not curator.search(picture=query, museums=["another"])


def test_pages_of_hits_repeat_and_skip_nothing_while_pictures_arrive(curator):
    document, pages = curator.import_files(create_picture_files(6))
    request = {"picture": pages[0].pictures[0].id, "documents": [document], "limit": 2}
    reply = curator.request_json("POST", "/search", **request)
    seen = reply["hits"]
    curator.add_pages(document, "twin.jpg", create_random_image(0).write_to_buffer(".jpg"))
    everything = [page.pictures[0].id for page in curator.wait_until_processed(document)]

    while token := reply["next_page_token"]:
        reply = curator.request_json("POST", "/search", **request, page_token=token)
        seen += reply["hits"]

    assert sorted(hit["picture"]["id"] for hit in seen) == sorted(everything[1:])


def test_one_touch_counts_the_rest_as_wrong_and_a_round_can_be_undone(sample):
    session = sample.curator.create_session(picture=sample.get_picture_ids("stag")[0], limit=6)
    shown, path = get_hit_ids(session.hits), f"/sessions/{session.id}"

    first = sample.curator.request_json("POST", f"{path}/feedback", relevant=shown[:2], shown=shown)
    second = sample.curator.request_json(
        "POST", f"{path}/feedback", relevant=shown[2:3], shown=shown
    )

    assert (first["relevant"], first["irrelevant"]) == (shown[:2], shown[2:])
    assert (second["relevant"], second["rounds"]) == (shown[:3], 2)
    assert sample.curator.request_json("POST", f"{path}/undo")["hits"] == first["hits"]
    assert [
        h["picture"]["id"] for h in sample.curator.request_json("POST", f"{path}/undo")["hits"]
    ] == shown


def test_the_map_puts_the_querys_motif_nearest_the_centre(drollery, sample):
    query, *same = sample.get_picture_ids("fish")
    request = {"query": {"picture": query}, "pictures": [*same, *sample.get_picture_ids("castle")]}

    points = sample.curator.request_json("POST", "/map", **request)["points"]

    radii = {point["picture"]["id"]: math.hypot(point["x"], point["y"]) for point in points}
    assert set(sorted(radii, key=radii.get)[: len(same)]) == set(same)
    assert max(radii.values()) == pytest.approx(1)
    assert (
        drollery.admin.request_json("POST", "/map", **request | {"query": {"text": "x"}})["points"]
        == []
    )


@pytest.mark.parametrize("likeness", ["subject", "copy"])
def test_judged_pictures_that_are_gone_take_no_place_among_the_hits(curator, likeness):
    query, *rest = (
        page.pictures[0].id for page in curator.import_files(create_picture_files(4))[1]
    )
    document, pages = curator.import_files(create_picture_files(2, 4))
    deleted_ids = [page.pictures[0].id for page in pages]
    request = {"picture": query, "likeness": likeness, "museums": [curator.museum], "limit": 2}
    session = curator.create_session(**request).id
    curator.give_feedback(session, deleted_ids)

    curator.delete_document(document)

    wait_until(lambda: len(curator.give_feedback(session).hits) == 2, 30)
    assert {hit.picture.id for hit in curator.give_feedback(session).hits} <= set(rest)
