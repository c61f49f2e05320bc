"""A catalogue's documents and pages: put again and again, relabelled, reordered and removed."""

from drollery_core.stubs.records_pb2 import PAGE_STATE_FAILED
from tests.images import create_picture_files, create_random_image

ENTRY = {"rights": "CC0", "attribution": [{"language": "en", "text": "The Abbey"}]}


def list_labels(member, document):
    return [page.label for page in member.list_pages(document)]


def test_a_catalogue_puts_a_document_any_number_of_times(curator, drollery):
    record = {"external_id": "MS 1", "title": "Hours", "entry": ENTRY, "published": True}
    first = curator.request_json("PUT", "/documents", **record, details={"place": "Ghent"})
    assert curator.request_json("PUT", "/documents", **record) == first

    changed = curator.request_json("PUT", "/documents", external_id="MS 1", writing="vertical-rl")

    assert changed == first | {"writing": "vertical-rl", "direction": "right-to-left"}
    assert curator.request_json("GET", "/documents", external_id="MS 1")["documents"] == [changed]
    public = drollery.anonymous.request_json("GET", "/documents", museum=curator.museum)[
        "documents"
    ]
    assert public == [changed | {"external_id": ""}]
    curator.delete_document(first["id"])


def test_a_picture_carries_its_credit(curator):
    document, (page,) = curator.import_files(create_picture_files(1))
    curator.request_json("PATCH", f"/documents/{document}", entry=ENTRY)

    picture = curator.request_json("GET", f"/pictures/{page.pictures[0].id}")

    assert {name: picture[name] for name in ENTRY} == ENTRY


def test_pages_are_relabelled_and_reordered(curator):
    document, (a, b, c) = curator.import_files(create_picture_files(3))

    curator.request_json("PATCH", f"/pages/{a.id}", label="10r")
    assert list_labels(curator, document) == ["10r", "1", "2"]
    curator.request_json("POST", f"/documents/{document}/order", pages=[c.id], before=a.id)
    assert list_labels(curator, document) == ["2", "10r", "1"]
    curator.request_json("POST", f"/documents/{document}/order")
    assert list_labels(curator, document) == ["1", "2", "10r"]
    assert curator.get_document(document).cover == b.image
    response = curator.http.post(f"/api/v1/documents/{document}/order", json={"pages": ["x"]})
    assert response.status_code == 400


def test_a_removed_page_is_hidden_until_it_is_restored(curator):
    document, (removed, other) = curator.import_files(create_picture_files(2))
    picture = removed.pictures[0].id
    curator.add_tags(picture, "hare")

    def search_ids():
        hits = curator.search(picture=other.pictures[0].id, documents=[document])
        return [hit.picture.id for hit in hits]

    curator.request_json("DELETE", f"/pages/{removed.id}")
    assert (search_ids(), list(curator.list_pages(document))) == ([], [other])
    assert curator.http.get(f"/api/v1/pages/{removed.id}").status_code == 404
    assert curator.get_document(document).cover == other.image

    curator.request_json("POST", f"/pages/{removed.id}/restore")
    curator.wait_until_processed(document)
    assert (search_ids(), curator.list_tags(picture)) == ([picture], ["hare"])


def test_a_page_that_is_retried_is_read_again(curator):
    truncated = create_random_image(1, 600, 400).write_to_buffer(".png")[:3000]
    document, (page,) = curator.import_files({"torn.png": truncated})

    assert curator.request_json("POST", f"/pages/{page.id}/retry")["state"] == "pending"

    assert [page.state for page in curator.wait_until_processed(document)] == [PAGE_STATE_FAILED]


def test_corrections_are_undone_one_by_one(curator):
    document, (page,) = curator.import_files(create_picture_files(1))
    picture = page.pictures[0].id
    curator.add_tags(picture, "hare")
    halves = [{"x": x, "y": 0, "width": 48, "height": 64} for x in (0, 48)]
    split = curator.request_json("POST", f"/pictures/{picture}/split", boxes=halves)["page"]
    curator.request_json("DELETE", f"/pictures/{picture}")

    once = curator.request_json("POST", f"/pages/{page.id}/undo")["page"]
    assert (once["pictures"], once["rejected"]) == (split["pictures"], [])
    curator.request_json("POST", f"/pages/{page.id}/undo")

    (whole,) = curator.wait_until_processed(document)[0].pictures
    assert (whole.id, whole.box, whole.confirmed) == (picture, page.pictures[0].box, False)
    assert curator.list_tags(picture) == ["hare"]
    assert curator.http.post(f"/api/v1/pages/{page.id}/undo").status_code == 409
