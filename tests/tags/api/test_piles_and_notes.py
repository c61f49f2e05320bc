"""What visitors keep for themselves."""

import pytest

from tests.images import create_picture_files


@pytest.fixture(scope="module")
def gallery(drollery):
    curator = drollery.create_member()
    document, pages = curator.import_files(create_picture_files(2, 300))
    visitors = [drollery.create_member("visitor", curator.museum) for _ in range(2)]
    return curator, document, [page.pictures[0].id for page in pages], visitors


@pytest.fixture(autouse=True)
def published(gallery):
    curator, document, *_ = gallery
    curator.request_json("PATCH", f"/documents/{document}", published=True)
    yield
    curator.request_json("PATCH", f"/documents/{document}", published=False)


def test_a_pile_is_private_until_shared_and_shows_only_what_is_published(drollery, gallery):
    curator, document, pictures, (owner, other) = gallery
    path = "/piles/" + owner.request_json("POST", "/piles", name="Beasts", pictures=pictures)["id"]
    assert other.http.get(f"/api/v1{path}").status_code == 404

    owner.request_json("PATCH", path, shared=True, remove=pictures[:1])

    assert [p["id"] for p in drollery.anonymous.request_json("GET", path)["pictures"]] == pictures[
        1:
    ]
    assert other.http.delete(f"/api/v1{path}").status_code == 403
    curator.request_json("PATCH", f"/documents/{document}", published=False)
    assert [owner.request_json("GET", path)[field] for field in ("pictures", "size")] == [[], 0]
    owner.request_json("DELETE", path)
    assert owner.http.get(f"/api/v1{path}").status_code == 404


def test_each_visitor_has_favourites_of_their_own(drollery, gallery):
    _, _, pictures, (owner, other) = gallery

    for picture in (*pictures, pictures[0]):
        owner.request_json("PATCH", "/piles/favourites", add=[picture])

    assert [p["id"] for p in owner.request_json("GET", "/piles/favourites")["pictures"]] == pictures
    assert owner.request_json("GET", "/piles")["piles"][0]["size"] == 2
    assert other.request_json("GET", "/piles/favourites")["pictures"] == []
    assert drollery.anonymous.http.get("/api/v1/piles/favourites").status_code == 401
    tags = f"/api/v1/pictures/{pictures[0]}/tags"
    assert owner.http.post(tags, json={"tags": ["mine"]}).status_code == 403


def test_a_note_is_private_until_shared_and_a_curator_can_only_hide_it(drollery, gallery):
    curator, _, pictures, (writer, other) = gallery
    notes = f"/pictures/{pictures[0]}/notes"
    note = "/notes/" + writer.request_json("POST", notes, text="Is that a snail?")["id"]

    def list_note_texts(member):
        return [item["text"] for item in member.request_json("GET", notes)["notes"]]

    assert (list_note_texts(writer), list_note_texts(other), list_note_texts(curator)) == (
        ["Is that a snail?"],
        [],
        [],
    )
    writer.request_json("PATCH", note, shared=True, text="A snail!")
    assert list_note_texts(drollery.anonymous) == ["A snail!"]
    assert curator.http.patch(f"/api/v1{note}", json={"text": "No."}).status_code == 403
    assert other.http.patch(f"/api/v1{note}", json={"shared": False}).status_code == 403
    curator.request_json("PATCH", note, shared=False)
    assert list_note_texts(other) == []
    assert (
        writer.request_json("PATCH", note)["text"]
        == writer.request_json("GET", "/notes")["notes"][0]["text"]
    )
    writer.request_json("DELETE", note)
    assert list_note_texts(writer) == []
