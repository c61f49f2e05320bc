"""Imports of CSV catalogues."""

import csv
import io

from tests.catalog.importing.institution import list_job_items, run_import, upload_catalogue
from tests.images import create_picture_files


def test_a_dry_run_shows_the_mapping_and_changes_nothing(curator, institution, interchange):
    content = institution.own((interchange / "csv/tate-artworks.csv").read_bytes())
    columns = {"identifier": "Accession number", "date": "year", "maker": ""}
    plan = {"file": upload_catalogue(curator, content), "columns": columns}

    preview = curator.request_json("POST", "/imports/preview", **plan)

    assert (preview["record_count"], preview["known_count"]) == (300, 0)
    assert preview["columns"]["identifier"] == "accession_number"
    assert preview["records"][4]["details"] == {"earliest": 1826, "latest": 1826}
    assert not [d for d in curator.list_documents() if d.museum == curator.museum]
    assert not institution.requests

    first, second = (run_import(curator, **plan, limit=2) for _ in range(2))

    assert first["documents"] == second["documents"]
    assert [curator.get_document(d).external_id for d in first["documents"]] == ["A00001", "A00002"]
    assert [request.path[-12:] for request in institution.requests] == [
        "A00001_8.jpg",
        "A00002_8.jpg",
    ]
    assert curator.request_json("POST", "/imports/preview", **plan)["known_count"] == 2
    original = curator.http.get(f"/api/v1/documents/{first['documents'][0]}/record").text
    assert next(csv.DictReader(io.StringIO(original)))["dimensions"] == "support: 394 x 419 mm"


def test_rows_update_existing_documents(curator):
    document = curator.create_document("MS 12").id
    curator.request_json("PATCH", f"/documents/{document}", entry={"rights": "CC0"})
    table = b"Shelfmark;Title;Date;Place\nms 12;Psalter;s. xiv;Ghent\n;Lost;;\n"

    first, second = (run_import(curator, file=upload_catalogue(curator, table)) for _ in range(2))

    assert first["documents"] == second["documents"] == [document]
    updated = curator.get_document(document)
    assert (updated.title, updated.details.latest, updated.entry.rights) == ("Psalter", 1399, "CC0")
    assert list_job_items(curator, first)[-1]["note"] == "line 3 has no Shelfmark."


def test_rows_update_loose_pictures_by_file_name(curator):
    _, (page,) = curator.import_files(create_picture_files(1))
    table = "File,Artist\nD:\\scans\\0.PNG,Dürer\n7.png,Nobody\n".encode()

    job = run_import(curator, file=upload_catalogue(curator, table))

    assert (
        curator.request_json("GET", f"/pictures/{page.pictures[0].id}")["details"]["maker"]
        == "Dürer"
    )
    assert job["error"] == "No loose picture is named '7.png'. Import the scans first."
