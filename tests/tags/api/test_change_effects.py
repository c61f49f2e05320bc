"""The reply to a write, or to its undo, states what it altered."""

import pytest

from tests.images import create_picture_files


@pytest.fixture
def pages(curator):
    return curator.import_files(create_picture_files(3))[1]


@pytest.fixture
def pictures(pages):
    return [page.pictures[0].id for page in pages]


def get_effect(change, field="effect"):
    return {name: value for name, value in change[field].items() if value}


def undo_change(curator, change):
    return curator.request_json("POST", f"/changes/{change['id']}/undo")


def test_propagating_after_a_complete_removal_tags_again(curator, pictures):
    session = curator.create_session(picture=pictures[0]).id
    curator.give_feedback(session, pictures[1:])
    first = curator.propagate(session, "lion")
    curator.request_json("POST", "/tags/take", pictures=pictures, tags=["lion"])

    second = curator.propagate(session, "lion")

    assert (second.id != first.id, second.effect.added_count) == (True, 3)
    assert [curator.list_tags(picture) for picture in pictures] == [["lion"]] * 3

    curator.request_json("DELETE", f"/pictures/{pictures[1]}/tags", tags="lion")
    third = curator.request_json("POST", f"/sessions/{session}/propagate", tags=["lion"])
    assert get_effect(third) == {"unchanged_count": 2, "overruled_count": 1}
    assert (third["skipped"], third["duplicate"]) == ([pictures[1]], False)


def test_removal_reports_unknown_absent_and_inherited_tags(curator, pages, pictures):
    curator.add_tags_to_pictures(pictures[:2], "lion")
    curator.request_json("POST", f"/pages/{pages[0].id}/tags", tags=["lion"])

    misspelt = curator.request_json("DELETE", f"/pictures/{pictures[0]}/tags", tags="loin")
    removal = curator.request_json(
        "POST", "/tags/take", pictures=[*pictures, "0" * 24], tags=["Lion"]
    )

    assert get_effect(misspelt) == {"unknown_tags": ["loin"], "unchanged_count": 1}
    assert (misspelt["pictures"], removal["pictures"]) == ([], pictures[:2])
    assert removal["skipped"] == ["0" * 24]
    assert get_effect(removal) == {
        "changed": True,
        "removed_count": 2,
        "removed_tags": ["lion"],
        "unchanged_count": 1,
        "inherited_count": 1,
    }


def test_giving_reports_existing_displaced_and_doubted_tags(curator, pictures):
    for theme in ("Magi", "Flight"):
        curator.request_json("POST", "/tags", name=theme, group="theme")
    curator.add_tags(pictures[0], "Magi")
    curator.add_tags(pictures[1], "Flight")
    curator.request_json("POST", f"/pictures/{pictures[2]}/tags", tags=["Flight"], doubt="Rubbed")

    change = curator.request_json("POST", "/tags/give", pictures=pictures, tags=["flight"])

    assert get_effect(change) == {
        "changed": True,
        "added_count": 1,
        "added_tags": ["Flight"],
        "removed_count": 1,
        "removed_tags": ["Magi"],
        "unchanged_count": 1,
        "doubt_count": 1,
    }


def test_a_repeated_request_is_marked_and_a_retry_gets_the_first_reply(curator, pictures):
    path = f"/pictures/{pictures[0]}/tags"
    first, repeated = (curator.request_json("POST", path, tags=["gold"]) for _ in range(2))
    assert (first["duplicate"], repeated["duplicate"]) == (False, True)
    assert get_effect(repeated) == {"unchanged_count": 1}

    separate = curator.request_json("POST", path, tags=["gold"], request_id="a")
    assert get_effect(undo_change(curator, separate), "undo_effect") == {"unchanged_count": 1}
    assert curator.list_tags(pictures[0]) == ["gold"]

    removal = curator.request_json("DELETE", path, tags="silver", request_id="b")
    curator.add_tags(pictures[0], "silver")
    retry = curator.request_json("DELETE", path, tags="silver", request_id="b")
    assert (retry["id"], retry["effect"]) == (removal["id"], removal["effect"])
    assert curator.list_tags(pictures[0]) == ["gold", "silver"]


def test_a_second_undo_is_reported(curator, pictures):
    change = curator.request_json("POST", "/tags/give", pictures=pictures, tags=["gold"])

    first, second = (undo_change(curator, change) for _ in range(2))

    assert (first["already_undone"], first["undo_effect"]["removed_count"]) == (False, 3)
    assert (second["already_undone"], get_effect(second, "undo_effect")) == (True, {})


def test_edits_report_no_change_and_undoing_a_creation_removes_an_unused_tag(curator, pictures):
    unused, used = (curator.request_json("POST", "/tags", name=name) for name in ("unused", "used"))
    curator.add_tags(pictures[0], "used")

    assert get_effect(unused) == {"changed": True}
    assert get_effect(curator.request_json("PATCH", "/tags", tag="used", name="used")) == {}
    assert get_effect(undo_change(curator, unused), "undo_effect") == {"changed": True}
    assert get_effect(undo_change(curator, used), "undo_effect") == {}
    assert [tag["name"] for tag in curator.request_json("GET", "/tags", unused=True)["tags"]] == [
        "used"
    ]
