"""A tag's id and its former names still refer to it after a rename."""

import pytest

from tests.images import create_picture_files


@pytest.fixture
def pictures(curator):
    return [page.pictures[0].id for page in curator.import_files(create_picture_files(3))[1]]


def select_pictures(member, *references):
    return {
        item["id"] for item in member.request_json("GET", "/pictures", tags=references)["pictures"]
    }


@pytest.mark.parametrize("by_id", [True, False])
def test_references_survive_a_rename(curator, pictures, by_id):
    (tag_id,) = curator.add_tags_to_pictures(pictures[:2], "hart").tag_ids
    reference = tag_id if by_id else "Hart"
    session = curator.create_session(picture=pictures[0], tags=[reference])
    (suggestion,) = curator.request_json("GET", "/suggestions", tag=reference)["suggestions"]
    curator.request_json("PATCH", "/tags", tag=reference, name="stag")
    curator.request_json("PATCH", "/tags", tag=reference, name="deer")

    assert select_pictures(curator, reference) == set(pictures[:2])
    hits = curator.request_json("POST", f"/sessions/{session.id}/feedback", relevant=pictures[1:2])[
        "hits"
    ]
    assert [hit["picture"]["id"] for hit in hits] == pictures[1:2]
    curator.request_json("POST", "/suggestions/review", tag=reference, accepted=pictures[2:])
    removal = curator.request_json("DELETE", f"/pictures/{pictures[0]}/tags", tags=reference)

    assert (removal["tags"], suggestion["tag_id"]) == (["deer"], tag_id)
    assert [curator.list_tags(picture) for picture in pictures] == [[], ["deer"], ["deer"]]
    listed = curator.request_json("GET", "/tags", unused=True)["tags"]
    assert [(tag["id"], tag["name"]) for tag in listed] == [(tag_id, "deer")]
    assert curator.request_json("GET", f"/pictures/{pictures[1]}/tags")["tags"][0]["id"] == tag_id


def test_a_new_tag_takes_a_former_name(curator, pictures):
    (tag_id,) = curator.add_tags(pictures[0], "hart").tag_ids
    curator.request_json("PATCH", "/tags", tag="hart", name="deer")
    assert curator.http.delete("/api/v1/tags?tag=hart").status_code == 404

    creation = curator.request_json("POST", "/tags", name="hart")
    assert select_pictures(curator, "hart") == set()
    curator.undo_change(creation["id"])
    assert select_pictures(curator, "hart") == {pictures[0]}

    curator.request_json("POST", "/tags", name="hart")
    curator.add_tags(pictures[1], "hart")
    assert select_pictures(curator, "hart") == {pictures[1]}
    assert select_pictures(curator, tag_id) == {pictures[0]}
    curator.request_json("DELETE", "/tags", tag="hart")
    assert select_pictures(curator, "hart") == set()


def test_a_deleted_tag_is_not_recreated_by_a_review_or_by_its_id(curator, pictures):
    (tag_id,) = curator.add_tags(pictures[0], "hart").tag_ids
    curator.request_json("PATCH", "/tags", tag="hart", name="deer")
    curator.request_json("DELETE", "/tags", tag=tag_id)

    responses = [
        curator.http.post("/api/v1/suggestions/review", json={"tag": tag, "accepted": pictures})
        for tag in (tag_id, "deer", "hart")
    ]
    responses.append(
        curator.http.post(f"/api/v1/pictures/{pictures[1]}/tags", json={"tags": [tag_id]})
    )

    expected = (404, "The tag 'deer' has been deleted. Nothing was changed.")
    assert {(item.status_code, item.json()["detail"]) for item in responses} == {expected}
    removal = curator.request_json("DELETE", f"/pictures/{pictures[0]}/tags", tags=tag_id)
    assert removal["effect"]["unknown_tags"] == ["deer"]
    assert curator.request_json("GET", "/tags", unused=True)["tags"] == []


def test_an_id_selects_namesakes_in_other_museums_only_once_it_is_public(drollery, curator):
    outsider, name = drollery.create_member(), f"wyvern {curator.username}"
    document, (page,) = curator.import_files(create_picture_files(1))
    _, (other_page,) = outsider.import_files(create_picture_files(1))
    own, other = page.pictures[0].id, other_page.pictures[0].id
    (tag_id,) = curator.add_tags(own, name).tag_ids
    outsider.add_tags(other, name)

    def resolve_name():
        return outsider.request_json("GET", "/tags/resolve", tags=tag_id)["tags"][0]["name"]

    assert (resolve_name(), select_pictures(outsider, tag_id)) == ("", set())
    misuse = outsider.http.post(f"/api/v1/pictures/{other}/tags", json={"tags": [tag_id]})
    assert misuse.status_code == 400

    curator.request_json("PATCH", f"/documents/{document}", published=True)
    assert (resolve_name(), select_pictures(outsider, tag_id)) == (name, {own, other})
    curator.request_json("PATCH", f"/documents/{document}", published=False)
