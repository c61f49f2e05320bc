"""The years that a picture inherits from its document."""

import pytest

from tests.images import create_picture_files
from tests.installation import wait_until


@pytest.mark.parametrize(
    ("own_years", "expected_years"),
    [
        ({"earliest": 1450}, (1450, 1500)),
        ({"latest": 1450}, (1400, 1450)),
        ({"earliest": 1600}, (1600, 0)),
    ],
)
def test_a_year_is_inherited_unless_it_contradicts_the_other(curator, own_years, expected_years):
    document, (page,) = curator.import_files(create_picture_files(1))
    curator.request_json(
        "PATCH", f"/documents/{document}", details={"earliest": 1400, "latest": 1500}
    )

    path = f"/pictures/{page.pictures[0].id}/details"
    details = curator.request_json("PATCH", path, details=own_years)["details"]

    assert (details["earliest"], details["latest"]) == expected_years


def test_an_inherited_year_follows_the_document_in_search_too(curator):
    document, pages = curator.import_files(create_picture_files(2))
    dated, query = (page.pictures[0].id for page in pages)
    curator.request_json(
        "PATCH", f"/documents/{document}", details={"earliest": 1400, "latest": 1500}
    )
    curator.request_json("PATCH", f"/pictures/{dated}/details", details={"earliest": 1450})
    curator.request_json("PATCH", f"/documents/{document}", details={"latest": 1520})
    curator.wait_until_processed(document)

    def search_ids(**details):
        reply = curator.request_json(
            "POST", "/search", picture=query, documents=[document], details=details
        )
        return [hit["picture"]["id"] for hit in reply["hits"]]

    assert curator.request_json("GET", f"/pictures/{dated}")["details"]["latest"] == 1520
    assert wait_until(lambda: search_ids(earliest=1510), 30) == [dated]
    assert search_ids(latest=1440) == []
