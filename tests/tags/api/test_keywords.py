"""A commentary's words are page keywords, separate from tags until a curator accepts them."""

import pytest

from tests.images import create_picture_files


@pytest.fixture
def pages(curator):
    pages = curator.import_files(create_picture_files(2))[1]
    curator.request_json(
        "POST", f"/pages/{pages[0].id}/commentary", text="The lioness bears her cub."
    )
    return pages


def list_names(curator, page):
    response = curator.request_json("GET", f"/pages/{page.id}/tags")
    return [sorted(item["name"] for item in response[field]) for field in ("tags", "keywords")]


def select_pictures(curator, reference):
    return [
        item["id"] for item in curator.request_json("GET", "/pictures", tags=reference)["pictures"]
    ]


def read_exports(curator, page):
    paths = [f"/api/v1/export?format={name}" for name in ("csv", "annotations", "coco")]
    paths.append(f"/iiif/documents/{page.document}/search?q=cub")
    responses = [curator.http.get(path).raise_for_status() for path in paths]
    return [response.text.replace("q=cub", "") for response in responses]


def test_keywords_are_no_tags_until_accepted(curator, pages):
    page = pages[0]
    assert list_names(curator, page) == [[], ["cub", "lioness"]]
    assert curator.request_json("GET", "/tags", unused=True)["tags"] == []
    assert curator.request_json("GET", f"/pictures/{page.pictures[0].id}/tags")["inherited"] == []
    assert not any("cub" in text for text in read_exports(curator, page))

    accepted = curator.request_json("POST", f"/pages/{page.id}/tags", tags=["cub"])

    assert list_names(curator, page) == [["cub"], ["lioness"]]
    assert all("cub" in text for text in read_exports(curator, page))
    curator.undo_change(accepted["id"])
    assert list_names(curator, page) == [[], ["cub", "lioness"]]


def test_keywords_select_pictures_but_add_none_to_a_tag(drollery, curator, pages):
    commented, tagged = (page.pictures[0].id for page in pages)
    assert select_pictures(curator, "cub") == [commented]
    curator.add_tags(tagged, "cub")

    counts = curator.request_json("GET", "/navigator", prefix="cub", museum=curator.museum)

    assert [(item["name"], item["pictures"]) for item in counts["tags"]] == [("cub", 1)]
    (keyword,) = counts["keywords"]
    assert (keyword["name"], keyword["pictures"]) == ("cub", 1)
    assert select_pictures(curator, "cub") == [tagged]
    hits = curator.search(picture=tagged, tags=[keyword["id"]])
    assert [hit.picture.id for hit in hits] == [commented]
    assert drollery.anonymous.request_json("GET", "/navigator", prefix="lioness")["keywords"] == []
    resolved = drollery.anonymous.request_json("GET", "/tags/resolve", tags="keyword:lioness")
    assert resolved["tags"][0]["name"] == ""

    box = {"x": 5, "y": 5, "width": 30, "height": 30}
    curator.request_json("POST", f"/pages/{pages[0].id}/pictures", parent=commented, box=box)
    assert len(select_pictures(curator, keyword["id"])) == 2


def test_a_dismissed_keyword_stays_dismissed_until_that_is_undone(curator, pages):
    page = pages[0]
    dismissal = curator.request_json(
        "DELETE", f"/pages/{page.id}/keywords", words=["Cub", "absent"]
    )
    curator.request_json("POST", f"/pages/{page.id}/commentary", text="A cub, a den and a hunter.")
    deletion = curator.request_json("DELETE", "/tags", tag="hunter")

    assert (dismissal["tags"], dismissal["effect"]["keyword_count"]) == (["cub"], 1)
    assert list_names(curator, page) == [[], ["den"]]
    assert select_pictures(curator, "keyword:cub") == []
    assert len(curator.request_json("GET", "/changes", place=page.id)["changes"]) == 3
    for change in (dismissal, deletion):
        curator.undo_change(change["id"])
    assert list_names(curator, page) == [[], ["cub", "den", "hunter"]]
    assert curator.request_json("GET", "/tags", unused=True)["tags"] == []
