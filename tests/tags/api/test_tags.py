"""Giving, taking, editing, selecting and undoing tags."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.images import create_picture_files


@pytest.fixture
def pictures(curator):
    return [page.pictures[0].id for page in curator.import_files(create_picture_files(3))[1]]


def get_counts(response):
    return {tag["name"]: tag["pictures"] for tag in response["tags"]}


def get_status(member, verb, path, **body):
    return member.http.request(verb, f"/api/v1{path}", json=body).status_code


def test_case_spacing_and_unicode_form_make_one_tag(curator, pictures):
    for picture, name in zip(
        pictures, ["Père Noël", " pe\u0300re  NOËL", "PÈRE\u00a0noël"], strict=True
    ):
        curator.add_tags(picture, name)

    assert get_counts(curator.request_json("GET", "/tags")) == {"Père Noël": 3}
    assert get_counts(curator.request_json("GET", "/navigator", prefix="noe")) == {"Père Noël": 3}
    assert get_counts(curator.request_json("GET", "/tags", prefix="ere")) == {}


def test_undo_leaves_what_other_changes_did(curator, pictures):
    first = curator.add_tags(pictures[0], "angel", "gold")
    curator.add_tags(pictures[0], "angel")

    curator.undo_change(first.id)

    assert curator.list_tags(pictures[0]) == ["angel"]


def test_removing_a_tag_can_be_undone(curator, pictures):
    curator.add_tags(pictures[0], "angel")

    change = curator.request_json("DELETE", f"/pictures/{pictures[0]}/tags", tags="Angel")
    assert curator.list_tags(pictures[0]) == []
    curator.undo_change(change["id"])
    assert curator.list_tags(pictures[0]) == ["angel"]


def test_several_tags_select_the_pictures_that_have_them_all(curator, pictures):
    curator.add_tags(pictures[0], "lion", "gold")
    curator.add_tags(pictures[1], "lion")

    result = curator.request_json("GET", "/pictures", tags=["lion", "gold"])["pictures"]

    assert [picture["id"] for picture in result] == [pictures[0]]


def test_tags_select_down_the_hierarchy_and_count_what_is_left(curator):
    document, pages = curator.import_files(create_picture_files(3), title="Borso's Bible")
    first, second, _ = (page.pictures[0].id for page in pages)
    curator.request_json("POST", f"/documents/{document}/tags", tags=["Ferrara"])
    curator.request_json("POST", f"/pages/{pages[0].id}/tags", tags=["Genesis"])
    curator.add_tags_to_pictures([first, second], "garden")
    box = {"x": 5, "y": 5, "width": 30, "height": 30}
    (stone,) = curator.request_json(
        "POST", f"/pages/{pages[0].id}/pictures", parent=first, box=box
    )["pictures"]
    curator.add_tags(stone, "stone")

    whole = curator.request_json("GET", "/navigator", tags="ferrara")
    narrow = curator.request_json("GET", "/navigator", tags=["ferrara", "genesis"])
    result = curator.request_json(
        "GET", "/pictures", tags=["Ferrara", "Genesis", "garden", "stone"]
    )

    assert (whole["pictures"], get_counts(whole)) == (4, {"garden": 3, "Genesis": 2, "stone": 1})
    assert [tag["levels"] for tag in whole["tags"]] == [["picture"], ["page"], ["object"]]
    assert whole["documents"] == [{"id": document, "title": "Borso's Bible", "pictures": 4}]
    assert get_counts(narrow) == {"garden": 2, "stone": 1}
    assert [picture["id"] for picture in result["pictures"]] == [stone]
    inherited = curator.request_json("GET", f"/pictures/{stone}/tags")["inherited"]
    assert [tag["name"] for tag in inherited] == ["Ferrara", "Genesis", "garden"]
    hits = curator.search(picture=second, tags=["genesis"], kinds=["picture"])
    assert [hit.picture.id for hit in hits] == [first]

    curator.request_json("DELETE", f"/pictures/{stone}")
    curator.request_json("DELETE", f"/pages/{pages[0].id}/tags", tags="genesis")
    assert get_counts(curator.request_json("GET", "/navigator", tags="ferrara")) == {"garden": 2}


def test_a_selection_comes_in_pages(curator, pictures):
    curator.add_tags_to_pictures(pictures, "gold")

    first = curator.request_json("GET", "/pictures", tags="gold", page_size=2)
    rest = curator.request_json(
        "GET", "/pictures", tags="gold", page_token=first["next_page_token"]
    )

    assert [p["id"] for p in first["pictures"] + rest["pictures"]] == sorted(pictures)
    assert rest["next_page_token"] == ""


def test_renaming_merging_and_deleting_are_each_undone_alone(curator, pictures):
    curator.add_tags(pictures[0], "hart")
    curator.add_tags(pictures[1], "stag")
    link = "https://www.wikidata.org/wiki/Q23390"

    merge = curator.request_json("POST", "/tags/merge", tags=["hart"], into="stag")
    curator.request_json(
        "PATCH", "/tags", tag="stag", name="Deer", description="With antlers", link=link
    )
    curator.add_tags(pictures[2], "hart")
    (deer,) = curator.request_json("GET", "/tags")["tags"]
    assert (deer["name"], deer["pictures"], deer["link"]) == ("Deer", 3, link)

    curator.undo_change(merge["id"])
    assert get_counts(curator.request_json("GET", "/tags")) == {"Deer": 1, "hart": 2}
    assert get_status(curator, "PATCH", "/tags", tag="hart", name="DEER") == 409
    assert get_status(curator, "PATCH", "/tags", tag="hart", link="javascript:alert(1)") == 400
    assert get_status(curator, "PATCH", "/tags", tag="hind", name="doe") == 404

    deletion = curator.request_json("DELETE", "/tags", tag="hart")
    curator.add_tags(pictures[1], "Hart")
    assert get_counts(curator.request_json("GET", "/tags")) == {"Deer": 1, "Hart": 1}
    curator.undo_change(deletion["id"])
    assert get_counts(curator.request_json("GET", "/tags")) == {"Deer": 1, "hart": 3}


def test_a_picture_has_one_tag_of_a_group(curator, pictures):
    picture = pictures[0]
    for theme in ("Magi", "Baptism", "Flight"):
        curator.request_json("POST", "/tags", name=theme, group="theme")
    _, second, third = (curator.add_tags(picture, theme) for theme in ("Magi", "Baptism", "Flight"))

    curator.undo_change(second.id)
    assert curator.list_tags(picture) == ["Flight"]
    curator.undo_change(third.id)
    assert curator.list_tags(picture) == ["Magi"]

    assert get_status(curator, "POST", f"/pictures/{picture}/tags", tags=["Magi", "Flight"]) == 400
    curator.add_tags(picture, "Nativity")
    assert get_status(curator, "PATCH", "/tags", tag="Nativity", group="Theme") == 409
    taken = curator.request_json("DELETE", f"/pictures/{picture}/tags", tags="Nativity")
    curator.request_json("PATCH", "/tags", tag="Nativity", group="Theme")
    assert get_status(curator, "POST", f"/changes/{taken['id']}/undo") == 409


def test_a_tag_tells_where_it_came_from_and_can_be_uncertain(curator, pictures):
    query, right, _ = pictures
    curator.request_json(
        "POST", f"/pictures/{query}/tags", tags=["Borso"], doubt="The face is rubbed."
    )
    curator.add_tags(query, "duke")
    session = curator.create_session(picture=query)
    curator.give_feedback(session.id, relevant=[right])

    change = curator.propagate(session.id)

    (spread,) = curator.request_json("GET", f"/pictures/{right}/tags")["tags"]
    assert (spread["name"], spread["action"], spread["source"]) == ("duke", "propagate", query)
    assert (spread["change"], spread["made_by"]["account"]) == (change.id, change.account)
    own = curator.request_json("GET", f"/pictures/{query}/tags")["tags"]
    assert [(t["doubt"], t["action"]) for t in own] == [("The face is rubbed.", "tag"), ("", "tag")]
    curator.add_tags(query, "Borso")
    assert curator.request_json("GET", f"/pictures/{query}/tags")["tags"][0]["doubt"] == ""
    assert [c["id"] for c in curator.request_json("GET", "/changes", place=right)["changes"]] == [
        change.id
    ]


def test_a_request_that_is_sent_twice_is_applied_once(curator, pictures):
    with ThreadPoolExecutor(4) as pool:
        (change,) = set(
            pool.map(lambda _: curator.add_tags_to_pictures(pictures, "gold").id, range(4))
        )
    curator.undo_change(change)
    assert curator.list_tags(pictures[0]) == []

    described = [
        curator.request_json("PATCH", "/tags", tag="gold", description="Leaf") for _ in range(2)
    ]
    written = [
        curator.request_json("POST", f"/pictures/{pictures[0]}/commentary", text="Hm") for _ in "12"
    ]
    assert (described[0]["id"], written[0]["id"]) == (described[1]["id"], written[1]["id"])

    path, request = f"/pictures/{pictures[0]}/tags", {"tags": ["gold"], "request_id": "r1"}
    first = curator.request_json("POST", path, **request)
    curator.request_json("POST", "/tags/take", pictures=pictures, tags=["gold"])
    assert curator.request_json("POST", path, **request)["id"] == first["id"]
    assert curator.list_tags(pictures[0]) == []
    assert get_status(curator, "POST", path, tags=["silver"], request_id="r1") == 409
