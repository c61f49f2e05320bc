"""`drollery doctor`, and the erasing of deleted documents."""

import json
import os
from datetime import UTC, datetime, timedelta

from tests.images import create_picture_files
from tests.installation import run_command, wait_until


def run_doctor(installation, *options):
    result = run_command("doctor", "--data", installation.data, "--json", *options)
    faults = map(json.loads, result.stdout.splitlines())
    return result.returncode, sorted((fault["fault"], fault["mended"]) for fault in faults)


def list_blob_files(installation, document):
    return list((installation.data / "blobs").glob(f"documents/*/{document}/*/*"))


def test_doctor_finds_and_repairs_each_kind_of_inconsistency(installation, tmp_path):
    admin, blobs = installation.admin, installation.data / "blobs"
    document = admin.create_document("Drifting", "pictures", writing="horizontal-lr").id
    for name, content in create_picture_files(6).items():
        admin.add_pages(document, name, content)
    pages = admin.wait_until_processed(document)
    before = {path: path.read_bytes() for path in list_blob_files(installation, document)}
    run_command("backup", tmp_path, "--data", installation.data)
    assert run_doctor(installation) == (0, [])

    with installation.open_database() as database:
        stored = database["library.pages"]
        rows = [stored.find_one({"_id": page.id}) for page in pages]
        (blobs / rows[0]["pyramid"]).unlink()
        (blobs / rows[1]["pyramid"]).write_bytes(b"rot")
        (blobs / rows[2]["original"]).unlink()
        stored.update_one({"_id": pages[3].id}, {"$set": {"pictures.0.id": "f" * 24}})
        database["glyphs.pages"].update_one({"_id": pages[4].id}, {"$inc": {"version": 1}})
        stored.update_one({"_id": pages[5].id}, {"$set": {"state": "pending"}})
        yesterday = datetime.now(UTC) - timedelta(days=1, minutes=1)
        database["library.outbox"].update_many({}, {"$set": {"create_time": yesterday}})
    old, young = ((blobs / rows[0]["pyramid"]).with_name(name) for name in ("old", "young"))
    for orphan in (old, young):
        orphan.touch()
    os.utime(old, (yesterday.timestamp(),) * 2)
    faults = ["glyphs", "pictures", "pyramid", "pyramid", "stalled", "stray"]

    assert run_doctor(installation) == (
        1,
        sorted((fault, False) for fault in [*faults, "original"]),
    )
    repaired = sorted([("original", False), *((fault, True) for fault in faults)])
    assert run_doctor(installation, "--mend") == (1, repaired)
    admin.wait_until_processed(document)
    assert run_doctor(installation, "--mend", "--backup", tmp_path) == (0, [("recovered", True)])

    assert run_doctor(installation) == (0, [])
    after = {path: path.read_bytes() for path in list_blob_files(installation, document)}
    assert after == before | {young: b""}
    hits = admin.search(picture=pages[0].pictures[0].id, documents=[document])
    assert "f" * 24 in [hit.picture.id for hit in hits]


def test_a_deleted_document_is_erased_after_thirty_days_or_on_request(installation):
    admin = installation.admin
    overdue, requested, retained = (
        admin.import_files(create_picture_files(2))[0] for _ in range(3)
    )
    admin.request_json("DELETE", f"/pages/{next(admin.list_pages(requested)).id}")
    assert admin.http.post(f"/api/v1/documents/{requested}/erase").status_code == 409
    for document in (overdue, requested, retained):
        admin.request_json("DELETE", f"/documents/{document}")
    for deleted in admin.request_json("GET", "/documents", deleted=True)["documents"]:
        remaining = datetime.fromisoformat(deleted["erase_time"]) - datetime.now(UTC)
        assert timedelta(days=29) < remaining <= timedelta(days=30)

    admin.request_json("POST", f"/documents/{requested}/erase")
    with installation.open_database() as database:
        past = {"$set": {"erase_time": datetime.now(UTC)}}
        database["library.documents"].update_one({"_id": overdue}, past)
    installation.stop()
    installation.start("--no-models")
    admin = installation.admin

    wait_until(
        lambda: (
            not list_blob_files(installation, overdue) + list_blob_files(installation, requested)
        )
    )
    with installation.open_database() as database:
        row_filter = {"document": {"$in": [overdue, requested]}, "pictures": {"$ne": []}}
        wait_until(lambda: not database["features.descriptions"].count_documents(row_filter))
    assert [
        d["id"] for d in admin.request_json("GET", "/documents", deleted=True)["documents"]
    ] == [retained]
    assert admin.http.post(f"/api/v1/documents/{overdue}/restore").status_code == 404
    assert "erase_time" not in admin.request_json("POST", f"/documents/{retained}/restore")
    assert run_doctor(installation) == (0, [])
    assert admin.get_status().parked == 0
