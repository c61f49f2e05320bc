"""Tags, commentaries, notes and pile entries across merges, splits and their undos."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.images import create_random_image
from tests.installation import wait_until

BOXES = [{"x": x, "y": 0, "width": 60, "height": 60} for x in (0, 70, 140)]


@pytest.fixture
def page(curator):
    """A page with three drawn pictures."""
    _, (page,) = curator.import_files(
        {"1r.png": create_random_image(1, 200, 200).write_to_buffer(".png")}
    )
    curator.request_json("DELETE", f"/pictures/{page.pictures[0].id}")
    for box in BOXES:
        curator.request_json("POST", f"/pages/{page.id}/pictures", box=box)
    return curator.get_page(page.id)


def annotate_picture(curator, picture, name):
    curator.add_tags(picture, name)
    curator.request_json("POST", f"/pictures/{picture}/commentary", text=f"{name}.")
    curator.request_json("POST", f"/pictures/{picture}/notes", text=f"{name}?")


def get_annotations(curator, picture):
    notes = curator.request_json("GET", f"/pictures/{picture}/notes")["notes"]
    assert {note["picture"] for note in notes} <= {picture}
    return (
        sorted(curator.list_tags(picture)),
        curator.request_json("GET", f"/pictures/{picture}/commentary")["text"],
        sorted(note["text"] for note in notes),
    )


def list_ids(curator, path, **query):
    return [picture["id"] for picture in curator.request_json("GET", path, **query)["pictures"]]


def merge_pictures(curator, survivor, *others):
    curator.request_json("POST", f"/pictures/{survivor}/merge", others=others)


def test_undoing_nested_merges_restores_every_picture(curator, page):
    adam, eve, snake = (picture.id for picture in page.pictures)
    for picture, name in [(adam, "Adam"), (eve, "Eve"), (snake, "Snake")]:
        annotate_picture(curator, picture, name)
    curator.request_json("PATCH", "/piles/favourites", add=[snake, eve])
    before = [get_annotations(curator, picture) for picture in (adam, eve, snake)]

    merge_pictures(curator, eve, snake)
    merge_pictures(curator, adam, eve)

    assert get_annotations(curator, adam) == (
        ["Adam", "Eve", "Snake"],
        "Adam.\nEve.\nSnake.",
        ["Adam?", "Eve?", "Snake?"],
    )
    assert list_ids(curator, "/piles/favourites") == [adam]
    assert list_ids(curator, "/pictures", tags="Snake") == [adam]
    assert [
        p["place"] for p in curator.request_json("GET", "/texts", words="snake")["passages"]
    ] == [adam]

    for _ in range(2):
        curator.request_json("POST", f"/pages/{page.id}/undo")

    assert [get_annotations(curator, picture) for picture in (adam, eve, snake)] == before
    assert list_ids(curator, "/piles/favourites") == [snake, eve]
    assert list_ids(curator, "/pictures", tags="Snake") == [snake]


def test_edits_of_the_survivor_leave_the_absorbed_picture_intact(curator, page):
    adam, eve, _ = (picture.id for picture in page.pictures)
    annotate_picture(curator, eve, "Eve")
    curator.add_tags(adam, "Eve")
    curator.request_json("DELETE", f"/pictures/{adam}/tags", tags="Eve")
    merge_pictures(curator, adam, eve)
    assert curator.list_tags(adam) == ["Eve"]

    removal = curator.request_json("DELETE", f"/pictures/{adam}/tags", tags="Eve")
    curator.request_json("POST", f"/pictures/{adam}/commentary", text="")
    assert get_annotations(curator, adam) == ([], "", ["Eve?"])
    assert list_ids(curator, "/pictures", tags="Eve") == []
    curator.undo_change(removal["id"])
    assert list_ids(curator, "/pictures", tags="Eve") == [adam]
    curator.request_json("DELETE", f"/pictures/{adam}/tags", tags="Eve")

    curator.request_json("POST", f"/pages/{page.id}/undo")
    assert get_annotations(curator, eve) == (["Eve"], "Eve.", ["Eve?"])


def test_a_survivor_has_one_tag_of_a_group(curator, page):
    first, second, _ = (picture.id for picture in page.pictures)
    for picture, name in [(first, "Fall"), (second, "Flood")]:
        curator.request_json("POST", "/tags", name=name, group="theme")
        curator.add_tags(picture, name)

    merge_pictures(curator, first, second)
    assert curator.list_tags(first) == ["Fall"]
    curator.add_tags(first, "Flood")
    assert curator.list_tags(first) == ["Flood"]


def test_writes_that_race_with_a_merge_are_kept_or_refused(curator, page):
    survivor, absorbed, _ = (picture.id for picture in page.pictures)

    def post_text(kind, text):
        response = curator.http.post(f"/api/v1/pictures/{absorbed}/{kind}", json={"text": text})
        assert response.status_code in (200, 404)
        return [text] if response.status_code == 200 else []

    expected_notes, expected_commentaries = [], [""]
    for number in range(6):
        with ThreadPoolExecutor() as pool:
            merging = pool.submit(merge_pictures, curator, survivor, absorbed)
            note = pool.submit(post_text, "notes", f"Note {number}")
            commentary = pool.submit(post_text, "commentary", f"Text {number}")
        merging.result()
        expected_notes += note.result()
        expected_commentaries += commentary.result()
        assert get_annotations(curator, survivor) == ([], expected_commentaries[-1], expected_notes)
        curator.request_json("POST", f"/pages/{page.id}/undo")


def test_the_parts_of_a_split_get_the_tags_as_they_were_at_the_split(curator, page):
    first, second, _ = (picture.id for picture in page.pictures)
    curator.add_tags(first, "Adam")
    curator.add_tags(second, "Eve")
    merge_pictures(curator, first, second)

    _, part = curator.request_json("POST", f"/pictures/{first}/split", boxes=BOXES[:2])["pictures"]
    curator.request_json("DELETE", f"/pictures/{first}/tags", tags="Eve")
    curator.add_tags(first, "later")

    assert sorted(wait_until(lambda: curator.list_tags(part), 30)) == ["Adam", "Eve"]
    assert sorted(curator.list_tags(first)) == ["Adam", "later"]


def test_undoing_a_drawing_does_not_discard_a_colleagues_tags(drollery, curator, page):
    _, annotated, own = (picture.id for picture in page.pictures)
    curator.add_tags(own, "Snake")
    drollery.create_member(museum=curator.museum).add_tags(annotated, "Eve")

    responses = [curator.http.post(f"/api/v1/pages/{page.id}/undo") for _ in range(2)]

    assert [response.status_code for response in responses] == [200, 409]
    assert curator.list_tags(annotated) == ["Eve"]
