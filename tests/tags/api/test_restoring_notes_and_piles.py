"""Undoing deletions of notes, piles and pile entries, and concurrent edits of one note."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from drollery_tags.servicers.piles import MAX_PILES
from tests.images import create_picture_files


@pytest.fixture(scope="module")
def document(drollery):
    curator = drollery.create_member()
    document_id, pages = curator.import_files(create_picture_files(4, 320))
    return SimpleNamespace(
        pictures=[page.pictures[0].id for page in pages],
        set_published=lambda flag: curator.request_json(
            "PATCH", f"/documents/{document_id}", published=flag
        ),
    )


@pytest.fixture
def visitor(drollery, document):
    document.set_published(True)
    yield drollery.create_member("visitor")
    document.set_published(False)


def get_picture_ids(pile):
    return [picture["id"] for picture in pile["pictures"]]


def test_a_note_is_restored_unchanged_while_its_document_is_unpublished(visitor, document):
    note = visitor.request_json(
        "POST", f"/pictures/{document.pictures[0]}/notes", text="Hare", shared=True
    )
    (stored,) = visitor.request_json("GET", "/notes")["notes"]
    document.set_published(False)
    visitor.request_json("DELETE", f"/notes/{note['id']}")
    assert visitor.request_json("GET", "/notes")["notes"] == []

    for _ in range(2):
        assert visitor.request_json("POST", f"/notes/{note['id']}/restore") == stored

    assert visitor.request_json("GET", "/notes")["notes"] == [stored]


def test_a_stale_revision_does_not_overwrite_a_note(drollery, visitor, document):
    note = visitor.request_json("POST", f"/pictures/{document.pictures[0]}/notes", text="Hare")
    path = f"/notes/{note['id']}"
    with drollery.open_database() as database:  # As in format 1.
        database["tags.notes"].update_one({"_id": note["id"]}, {"$unset": {"revision": ""}})

    for _ in range(2):  # A retry of the same change is no conflict.
        assert visitor.request_json("PATCH", path, text="First tab", revision=0)["revision"] == 1
    response = visitor.http.patch(f"/api/v1{path}", json={"text": "Second tab", "revision": 0})

    assert response.status_code == 409
    assert visitor.request_json("GET", path)["text"] == "First tab"


def test_a_pile_is_restored_with_its_id_and_order(visitor, document):
    pile = visitor.request_json(
        "POST", "/piles", name="Hares", pictures=document.pictures, shared=True
    )
    visitor.request_json("DELETE", f"/piles/{pile['id']}")
    assert visitor.request_json("GET", "/piles")["piles"] == []

    assert visitor.request_json("POST", f"/piles/{pile['id']}/restore") == pile


def test_restored_favourites_do_not_replace_newer_ones(visitor, document):
    first, second, *_ = document.pictures
    old = visitor.request_json("PATCH", "/piles/favourites", add=[first])
    visitor.request_json("DELETE", "/piles/favourites")
    assert visitor.request_json("POST", "/piles/favourites/restore") == old
    visitor.request_json("DELETE", "/piles/favourites")
    visitor.request_json("PATCH", "/piles/favourites", add=[second])

    visitor.request_json("POST", f"/piles/{old['id']}/restore")

    piles = visitor.request_json("GET", "/piles")["piles"]
    assert [(pile["favourites"], get_picture_ids(pile)) for pile in piles] == [
        (True, [second]),
        (False, [first]),
    ]


def test_removed_pictures_return_to_their_positions_while_unpublished(visitor, document):
    pictures = document.pictures
    path = "/piles/" + visitor.request_json("POST", "/piles", name="Hares", pictures=pictures)["id"]
    visitor.request_json("PATCH", path, remove=[pictures[2], pictures[0]])
    visitor.request_json("PATCH", path, remove=[pictures[1]])
    document.set_published(False)

    visitor.request_json("PATCH", path, restore=pictures[:3])

    document.set_published(True)
    assert get_picture_ids(visitor.request_json("GET", path)) == pictures


def test_restore_cannot_add_a_picture_that_was_never_in_the_pile(visitor, document):
    response = visitor.http.patch("/api/v1/piles/favourites", json={"restore": document.pictures})

    assert response.status_code == 400


def test_deleted_records_are_bounded_in_age_and_number(drollery, visitor):
    pile_id = visitor.request_json("POST", "/piles", name="Oldest")["id"]
    visitor.request_json("DELETE", f"/piles/{pile_id}")
    with drollery.open_database() as database:
        for name in ("tags.notes", "tags.piles"):
            index = database[name].index_information()["delete_time_1"]
            assert index["expireAfterSeconds"] == timedelta(days=30).total_seconds()
        row = database["tags.piles"].find_one({"_id": pile_id})
        later = {"delete_time": row["delete_time"] + timedelta(milliseconds=1)}
        copies = [row | later | {"_id": f"{pile_id}-{n}"} for n in range(MAX_PILES - 1)]
        database["tags.piles"].insert_many(copies)

        visitor.request_json(
            "DELETE", "/piles/" + visitor.request_json("POST", "/piles", name="Newest")["id"]
        )

        assert database["tags.piles"].count_documents({"account": row["account"]}) == MAX_PILES
    assert visitor.http.post(f"/api/v1/piles/{pile_id}/restore").status_code == 404
