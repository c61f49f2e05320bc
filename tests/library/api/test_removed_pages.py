"""The list of a document's removed pages."""

from tests.images import create_picture_files


def test_removed_pages_are_listed_for_curators_until_restored(drollery, curator):
    document, (first, _, third) = curator.import_files(create_picture_files(3))
    curator.request_json("PATCH", f"/documents/{document}", published=True)
    path = f"/documents/{document}/pages"
    for page in (third, first):
        curator.request_json("DELETE", f"/pages/{page.id}")

    removed = curator.request_json("GET", path, select="removed")["pages"]
    assert [(page["id"], page["image"]) for page in removed] == [(first.id, ""), (third.id, "")]
    for outsider in (drollery.anonymous, drollery.create_member()):
        assert outsider.http.get(f"/api/v1{path}?select=removed").status_code == 403

    curator.request_json("POST", f"/pages/{first.id}/restore")
    assert [
        page["id"] for page in curator.request_json("GET", path, select="removed")["pages"]
    ] == [third.id]
    curator.delete_document(document)
