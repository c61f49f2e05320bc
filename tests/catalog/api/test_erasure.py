"""Erasing a document deletes its text from the catalog service and the library."""

import zlib
from contextlib import suppress

import pytest

from tests.catalog.api.test_harvests import (
    build_oai_record,
    build_oai_response,
    create_source,
    run_harvest,
)
from tests.catalog.api.test_reimports import import_table, list_titles, preview_table
from tests.catalog.importing.institution import list_job_items, run_import, upload_catalogue
from tests.catalog.servers import Reply
from tests.installation import wait_until


@pytest.fixture
def administrator(drollery):
    return drollery.create_member("administrator")


def contains_word(value, word):
    if isinstance(value, dict | list):
        return any(
            contains_word(v, word) for v in (value.values() if isinstance(value, dict) else value)
        )
    if isinstance(value, bytes) and value.startswith(b"\x78\x9c"):
        value = zlib.decompress(value)
    return word in str(value).lower()


def find_word(drollery, word):
    """Return the collections of the two services, and the uploaded files, that contain `word`."""
    with drollery.open_database() as database:
        collections = [
            name
            for name in database.list_collection_names()
            if name.startswith(("catalog.", "library."))
            and contains_word(list(database[name].find()), word)
        ]
    files = []
    for path in drollery.data.glob("blobs/catalogues/*/*"):
        with suppress(FileNotFoundError):  # The erasure may be deleting it.
            if contains_word(path.read_bytes(), word):
                files.append(path)
    return collections + files


def wait_until_erased(drollery, word):
    try:
        wait_until(lambda: not find_word(drollery, word), seconds=60)
    finally:
        assert find_word(drollery, word) == []


def erase_document(administrator, document):
    administrator.delete_document(document)
    administrator.request_json("POST", f"/documents/{document}/erase")


def test_a_manifest_s_text_is_erased_everywhere(drollery, administrator, institution):
    url = institution.manifest("basilisk", ["basilisk-1", "basilisk-2"], id="urn:1")
    institution.routes |= {
        "/basilisk/basilisk-2.jpg": Reply(status=404),
        "/hook": Reply(status=500),
    }
    job = run_import(administrator, url=url)
    (document,) = job["documents"]
    (page,) = administrator.wait_until_processed(document)
    picture = f"/pictures/{page.pictures[0].id}"
    administrator.request_json("PATCH", f"{picture}/details", details={"maker": "Basilisk"})
    administrator.request_json("DELETE", picture)
    hook = administrator.request_json(
        "POST", "/webhooks", url=f"{institution.url}/hook", from_start=True
    )
    wait_until(lambda: institution.list_requests("/hook"))
    expected = {"catalog.deliveries", "catalog.fetched", "catalog.items", "library.reversals"}
    assert expected <= set(find_word(drollery, "basilisk"))

    erase_document(administrator, document)

    wait_until_erased(drollery, "basilisk")
    assert administrator.http.get(f"/api/v1/documents/{document}/record").status_code == 404
    assert all(item["erased"] for item in list_job_items(administrator, job))
    administrator.request_json("DELETE", f"/webhooks/{hook['id']}")


def test_a_row_is_erased_with_its_files_and_the_other_rows_stay(drollery, administrator):
    table = "title,place\nManticore,Ghent\nHerbal,Lille\n"
    upload_catalogue(administrator, table.encode())
    job = import_table(administrator, table)
    preview_table(administrator, table + "Atlas,Rome\n")
    erased, remaining = job["documents"]

    erase_document(administrator, erased)

    wait_until_erased(drollery, "manticore")
    assert [item["label"] for item in list_job_items(administrator, job, "record")] == [
        "",
        "Herbal",
    ]
    assert "Lille" in administrator.http.get(f"/api/v1/documents/{remaining}/record").text


def test_a_harvest_does_not_bring_an_erased_record_back(drollery, administrator, institution):
    url = institution.serve(
        "/oai", build_oai_response("2020-01-01", build_oai_record("oai:1", "Amphisbaena"))
    )
    source, job = create_source(administrator, {"url": url, "metadata_prefix": "oai_dc"})
    (document,) = job["documents"]
    administrator.delete_document(document)
    assert administrator.http.get(f"/api/v1/documents/{document}/record").status_code == 404
    run_harvest(administrator, source)

    administrator.request_json("POST", f"/documents/{document}/erase")
    wait_until_erased(drollery, "amphisbaena")

    assert run_harvest(administrator, source)["records"]["skipped"] == 1
    assert (list_titles(administrator), find_word(drollery, "amphisbaena")) == ([], [])
