"""`POST /api/v1/visible`, which the kiosk polls."""

from tests.images import create_picture_files


def test_only_existing_ids_that_the_caller_may_see_are_returned(drollery, curator):
    document, (page, removed_page) = curator.import_files(create_picture_files(2))
    request = {
        "pages": [page.id, removed_page.id, "unknown"],
        "pictures": [page.pictures[0].id, removed_page.pictures[0].id, "unknown"],
    }
    curator.request_json("DELETE", f"/pages/{removed_page.id}")

    expected = {"pages": [page.id], "pictures": [page.pictures[0].id]}
    assert curator.request_json("POST", "/visible", **request) == expected
    assert drollery.anonymous.request_json("POST", "/visible", **request) == {
        "pages": [],
        "pictures": [],
    }
    curator.delete_document(document)
    assert curator.request_json("POST", "/visible", **request) == {"pages": [], "pictures": []}
