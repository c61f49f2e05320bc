"""A backup made after a document was erased holds none of its text, scans or derived data."""

from pathlib import Path

from tests.catalog.importing.institution import upload_catalogue, wait_for_job
from tests.history import ERASED_TEXTS, create_document_to_erase
from tests.recovery import create_backup, read_rows, search_backup, wait_until_drained


def insert_dead_letter(installation, museum, event_type, **fields):
    event = {"number": 1, "museum": museum, event_type: fields}
    row = {"museum": museum, "consumer": "test", "page": fields.get("page", ""), "event": event}
    error = (
        "Timeout" if event_type == "page_removed" else f"Cannot read {ERASED_TEXTS['file name']}"
    )
    with installation.open_database() as database:
        database["parked"].insert_one(row | {"_id": f"{museum}-{event_type}", "error": error})


def test_a_later_backup_holds_nothing_of_an_erased_document(installation, tmp_path):
    member = installation.create_member("administrator")
    ids = create_document_to_erase(
        member, member.request_json("POST", "/piles", name="Beasts")["id"]
    )
    document, page, museum = ids["erased"], ids["erased page"], member.museum
    table = f"shelfmark,place\n{ERASED_TEXTS['shelfmark']},Xqplace\n"
    job = wait_for_job(
        member, member.request_json("POST", "/imports", file=upload_catalogue(member, table))["id"]
    )
    session = member.create_session(picture=ids["erased picture"])
    member.propagate(session.id, "Xqpropagated")
    insert_dead_letter(installation, museum, "pictures_changed", page=page)
    insert_dead_letter(installation, museum, "document_corrected", document=document)
    insert_dead_letter(installation, museum, "page_removed", page=page, document=document)
    texts = [*ERASED_TEXTS.values(), "Xqplace", "Xqpropagated", f"{document}/scans"]
    earlier = Path(create_backup(installation, tmp_path)["backup"])

    member.delete_document(document)
    member.request_json("POST", f"/documents/{document}/erase")
    wait_until_drained(installation)
    later = Path(create_backup(installation, tmp_path)["backup"])

    assert job["documents"] == [document]
    earlier_texts = {match.partition(" in ")[0] for match in search_backup(earlier, texts)}
    # The table's row replaces the manifest as the document's catalogue record.
    assert earlier_texts >= set(texts) - {ERASED_TEXTS["catalogue record"]}
    assert search_backup(later, texts) == []
    assert document not in (later / "blobs.txt").read_text()
    rows = read_rows(installation)
    glyphs = rows["glyphs.pages"][page]
    assert not any(glyphs.get(field) for field in ("boxes", "descriptors", "drawn", "rejected"))
    assert rows["features.descriptions"][page]["pictures"] == []
    parked = member.request_json("GET", "/parked")["work"]
    assert [work["id"] for work in parked] == [f"{museum}-page_removed"]
