"""A document is private until it is published, and only its own museum changes it."""

import pytest

from drollery_core.errors import ForbiddenError
from tests.images import create_picture_files
from tests.installation import wait_until


def test_publishing_shows_a_document_and_unpublishing_hides_it_immediately(drollery, curator):
    owner = drollery.create_member()
    document_id, (page,) = owner.import_files(create_picture_files(1, 200))
    _, (own_page,) = curator.import_files(create_picture_files(1, 201))
    query_id, foreign_id = own_page.pictures[0].id, page.pictures[0].id

    def search_document():
        return [hit.picture.id for hit in curator.search(picture=query_id, documents=[document_id])]

    assert search_document() == []
    owner.request_json("PATCH", f"/documents/{document_id}", published=True)
    assert wait_until(search_document) == [foreign_id]
    with pytest.raises(ForbiddenError):
        curator.add_tags(foreign_id, "mine")
    session = curator.create_session(picture=query_id)
    curator.give_feedback(session.id, relevant=[foreign_id])
    change = curator.propagate(session.id, "mine")
    assert (change.pictures, change.skipped, owner.list_tags(foreign_id)) == (
        [query_id],
        [foreign_id],
        [],
    )

    owner.request_json("PATCH", f"/documents/{document_id}", published=False)
    assert search_document() == []
    assert foreign_id not in [hit.picture.id for hit in curator.give_feedback(session.id).hits]


def test_a_deleted_document_is_hidden_until_it_is_restored(curator):
    document_id, (page,) = curator.import_files(create_picture_files(1))
    _, (other,) = curator.import_files(create_picture_files(1, 1))
    picture_id = page.pictures[0].id
    curator.add_tags(picture_id, "kept")

    curator.delete_document(document_id)

    assert document_id not in [listed.id for listed in curator.list_documents()]
    assert picture_id not in [
        hit.picture.id for hit in curator.search(picture=other.pictures[0].id)
    ]
    assert curator.request_json("GET", "/tags")["tags"] == []
    deleted = curator.request_json("GET", "/documents", deleted=True)["documents"]
    assert [listed["id"] for listed in deleted] == [document_id]
    curator.request_json("POST", f"/documents/{document_id}/restore")
    assert curator.list_tags(picture_id) == ["kept"]


def test_deleting_releases_the_external_id(curator):
    first_id = curator.create_document("Hours", external_id="MS 1").id
    assert curator.create_document("Hours", external_id="MS 1").id == first_id

    curator.delete_document(first_id)
    second_id = curator.create_document("Hours", external_id="MS 1").id
    curator.request_json("POST", f"/documents/{first_id}/restore")

    assert curator.create_document("Hours", external_id="MS 1").id == second_id != first_id
