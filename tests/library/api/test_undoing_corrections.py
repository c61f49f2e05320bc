"""Undo on a page that two curators correct."""

from unittest.mock import MagicMock

import httpx
import pytest
from pydantic import SecretStr

from drollery.launcher.data_directory import DataDirectory
from drollery_core.runtime.settings import Settings
from drollery_core.storage.mongo import MongoDatabase
from drollery_library.migrations import create_reversal_migration
from drollery_library.repository import LibraryRepository
from tests.images import create_picture_files


def create_box(x, width=20, y=0, height=20):
    return {"x": x, "y": y, "width": width, "height": height}


class PageEditor:
    """One curator's calls on one page."""

    def __init__(self, member, page_id):
        self.member, self.path = member, f"/pages/{page_id}"

    def draw(self, box, **fields):
        return self.member.request_json("POST", f"{self.path}/pictures", box=box, **fields)[
            "pictures"
        ][0]

    def move(self, picture_id, box):
        return self.member.request_json("PATCH", f"/pictures/{picture_id}", box=box)["id"]

    def delete(self, picture_id):
        return self.member.request_json("DELETE", f"/pictures/{picture_id}")["id"]

    def split(self, picture_id, *boxes):
        return self.member.request_json("POST", f"/pictures/{picture_id}/split", boxes=boxes)[
            "pictures"
        ]

    def merge(self, picture_id, *other_ids):
        self.member.request_json("POST", f"/pictures/{picture_id}/merge", others=other_ids)

    def review_page(self):
        self.member.request_json("POST", f"{self.path}/review")

    def set_details(self, picture_id, **details):
        self.member.request_json("PATCH", f"/pictures/{picture_id}/details", details=details)

    def get_details(self, picture_id):
        details = self.member.request_json("GET", f"/pictures/{picture_id}")["details"]
        return {name: value for name, value in details.items() if value}

    def get_state(self):
        page = self.member.request_json("GET", self.path)
        return {name: page[name] for name in ("pictures", "objects", "rejected", "reviewed")}

    def undo(self, **body):
        return self.member.request_json("POST", f"{self.path}/undo", **body)

    def assert_undo_refused(self, reason, **body):
        before = self.get_state()
        response = self.member.http.post(f"/api/v1{self.path}/undo", json=body)
        assert response.status_code == httpx.codes.CONFLICT
        assert reason in response.json()["detail"]
        assert self.get_state() == before


@pytest.fixture(scope="module")
def members(drollery):
    first = drollery.create_member()
    return first, drollery.create_member(museum=first.museum)


@pytest.fixture
def page(members):
    return members[0].import_files(create_picture_files(1))[1][0]


@pytest.fixture
def alice(members, page):
    return PageEditor(members[0], page.id)


@pytest.fixture
def bob(members, page):
    return PageEditor(members[1], page.id)


def test_undo_reverts_the_callers_correction_and_keeps_a_later_one(alice, bob):
    first, second = bob.draw(create_box(10)), bob.draw(create_box(50))
    alice.assert_undo_refused("You have no correction")
    correction_id = alice.delete(first)
    bob.delete(second)

    undone = alice.undo()

    assert (undone["id"], undone["pictures"]) == (correction_id, [first])
    assert second not in [picture["id"] for picture in undone["page"]["pictures"]]
    assert [region["box"] for region in undone["page"]["rejected"]] == [create_box(50)]
    assert bob.undo()["page"]["rejected"] == []


def test_undo_is_refused_until_a_later_change_of_the_same_region_is_undone(alice, bob):
    initial = alice.get_state()
    picture = alice.draw(create_box(10))
    bob.move(picture, create_box(12))

    alice.assert_undo_refused("same regions")

    bob.undo()
    alice.undo()
    assert alice.get_state() == initial


def test_a_listed_correction_is_undone_by_its_id_once(alice, bob):
    picture = alice.draw(create_box(10))
    before = alice.get_state()
    deletion_id = bob.delete(picture)

    listed = alice.member.request_json("GET", f"{alice.path}/corrections")["corrections"]
    assert [(c["action"], c["own"], c["pictures"]) for c in listed] == [
        ("delete", False, [picture]),
        ("draw", True, [picture]),
    ]
    assert alice.undo(correction=listed[0]["id"])["id"] == deletion_id
    assert alice.get_state() == before
    alice.assert_undo_refused("undone already", correction=deletion_id)


def test_a_later_review_survives_undo(alice, bob):
    moved, deleted = bob.draw(create_box(10)), bob.draw(create_box(50))
    alice.move(moved, create_box(12))
    alice.delete(deleted)
    bob.review_page()

    assert alice.undo()["page"]["reviewed"]
    alice.assert_undo_refused("same regions")
    assert not bob.undo()["page"]["reviewed"]


def test_undoing_a_review_keeps_a_later_drawing(alice, bob):
    alice.review_page()
    drawn = bob.draw(create_box(10))

    page = alice.undo()["page"]

    assert not page["reviewed"]
    assert [picture["id"] for picture in page["pictures"] if picture["confirmed"]] == [drawn]


def test_a_batch_is_one_correction(alice):
    first, second, third = (alice.draw(create_box(x)) for x in (10, 40, 70))
    inner = alice.draw(create_box(12, 5), parent=first)
    before = alice.get_state()

    changes = {
        "deletes": [first, inner, second],
        "updates": [{"picture": third, "kind": "initial"}],
    }
    page = alice.member.request_json("POST", f"{alice.path}/corrections", **changes)["page"]
    assert [picture["kind"] for picture in page["pictures"]] == ["picture", "initial"]

    alice.undo()
    assert alice.get_state() == before


@pytest.mark.parametrize(("unknown_ids", "status"), [(["0" * 24], 404), (None, 400)])
def test_an_invalid_batch_changes_nothing(alice, page, unknown_ids, status):
    before = alice.get_state()
    body = {"deletes": [page.pictures[0].id, *unknown_ids]} if unknown_ids else {}

    assert (
        alice.member.http.post(f"/api/v1{alice.path}/corrections", json=body).status_code == status
    )
    assert alice.get_state() == before


def test_undoing_merges_restores_the_stored_pictures(drollery, alice, page):
    def read_pictures():
        with drollery.open_database() as database:
            return database["library.pages"].find_one({"_id": page.id})["pictures"]

    triangle = [{"x": 10, "y": 0}, {"x": 30, "y": 0}, {"x": 20, "y": 20}]
    first = alice.draw(create_box(10), outline=triangle)
    second, third = alice.draw(create_box(40)), alice.draw(create_box(70))
    alice.draw(create_box(72, 5), parent=third)
    alice.set_details(first, place="Ghent")
    alice.set_details(third, maker="Bening", earliest=1500)
    unmerged = read_pictures()
    alice.merge(second, third, third)
    merged_once = read_pictures()
    alice.merge(first, second)
    assert [p["absorbed"] for p in read_pictures() if p["id"] == first] == [[second, third]]

    alice.undo()
    assert read_pictures() == merged_once
    alice.undo()
    assert read_pictures() == unmerged


def test_undoing_a_merge_keeps_only_the_details_typed_since(alice, bob):
    first, second = alice.draw(create_box(10)), alice.draw(create_box(40))
    alice.set_details(first, medium="Ink")
    alice.set_details(second, maker="Bening")
    alice.merge(first, second)
    bob.set_details(first, place="Bruges", medium="")

    alice.undo()

    assert alice.get_details(first) == {"place": "Bruges"}
    assert alice.get_details(second) == {"maker": "Bening"}


def test_undoing_a_split_keeps_the_details_typed_on_a_part(alice, bob, page):
    whole = page.pictures[0].id
    alice.set_details(whole, place="Ghent")
    _, part = alice.split(whole, create_box(0, 48), create_box(48, 48))
    bob.set_details(part, maker="Bening", place="Bruges")
    alice.assert_undo_refused("different details")

    bob.set_details(part, place="Ghent")
    alice.undo()

    assert alice.get_details(whole) == {"place": "Ghent", "maker": "Bening"}


def test_undoing_a_drawing_does_not_discard_its_details(alice, bob):
    bob.set_details(alice.draw(create_box(10)), maker="Bening")

    alice.assert_undo_refused("details were typed")


@pytest.mark.parametrize("action", ["draw", "split", "merge"])
def test_undo_does_not_orphan_a_later_object(alice, bob, action):
    left, right = create_box(10), create_box(50)
    if action == "draw":
        parent = alice.draw(right)
    elif action == "split":
        _, parent = alice.split(alice.draw(create_box(10, 60)), left, right)
    else:
        parent = alice.draw(left)
        alice.merge(parent, alice.draw(right))
    bob.draw(create_box(52, 5), parent=parent)

    alice.assert_undo_refused("outside its picture")

    bob.undo()
    assert alice.undo()["page"]["objects"] == []


def test_undoing_a_move_keeps_a_later_object_that_stays_inside(alice, bob):
    parent = bob.draw(create_box(10))
    alice.move(parent, create_box(12))
    inner = bob.draw(create_box(15, 5), parent=parent)

    assert [(o["id"], o["parent"]) for o in alice.undo()["page"]["objects"]] == [(inner, parent)]


def test_an_object_is_not_restored_into_a_deleted_picture(alice, bob):
    parent = bob.draw(create_box(10))
    alice.delete(bob.draw(create_box(15, 5), parent=parent))
    bob.delete(parent)

    alice.assert_undo_refused("outside its picture")


def test_undoing_a_review_resumes_the_segmentation_that_it_cancelled(drollery, curator):
    document, (page,) = curator.import_files(create_picture_files(1), "book")
    with drollery.open_database() as database:
        pending = {"segmented": False, "state": "pending", "certainty": -1}
        database["library.pages"].update_one({"_id": page.id}, {"$set": pending})
    editor = PageEditor(curator, page.id)
    editor.review_page()

    editor.undo()

    assert curator.wait_until_processed(document)[0].certainty == page.certainty


async def test_migrated_format_1_corrections_are_undone_by_any_curator(drollery, alice, bob, page):
    states = []
    first, second = alice.draw(create_box(10)), alice.draw(create_box(50))
    alice.set_details(first, place="Ghent")
    for correct in (
        lambda: alice.split(first, create_box(10, 10), create_box(20, 10)),
        lambda: alice.delete(second),
        alice.review_page,
        lambda: alice.delete(first),
    ):
        states.append(alice.get_state())
        correct()
    new_fields = (
        "account",
        "action",
        "affected_pictures",
        "rejected_regions",
        "cancelled_segmentation",
    )
    with drollery.open_database() as database:
        reversals = database["library.reversals"]
        reversals.update_many({"page": page.id}, {"$unset": dict.fromkeys(new_fields, "")})
        for row in reversals.find({"page": page.id}).sort("revision").skip(4):
            reversals.update_one({"_id": row["_id"]}, {"$set": {"rejected": 1}})

    mongo_url = SecretStr(DataDirectory(drollery.data).read_runtime_env()["DROLLERY_MONGO_URL"])
    mongo = MongoDatabase(Settings.model_construct(mongo_url=mongo_url), "library")
    await create_reversal_migration(LibraryRepository(MagicMock(database=mongo))).migrate_batch("")
    mongo.close()

    for expected in reversed(states):
        bob.undo()
        assert bob.get_state() == expected
