"""Importing again updates what no person set, and never takes over another source's document."""

import json

import pytest

from tests.catalog.api.test_harvests import (
    build_oai_deletion,
    build_oai_record,
    build_oai_response,
    create_source,
    run_harvest,
)
from tests.catalog.importing.institution import list_job_items, run_import, upload_catalogue
from tests.images import create_picture_files

PRINTS = "id,title,shelfmark,place,summary\n1,Print of a stag,P 1,Ghent,Old\n2,Hare,P 2,Ghent,\n"
STAGS = "id,title\n1,Print of a stag\n2,Print of a hare\n"
COINS = "id,title\n1,Roman coin\n2,Greek vase\n3,Lamp\n"


def import_table(curator, text, name="catalogue.csv", **plan):
    return run_import(
        curator, file=upload_catalogue(curator, text.encode(), name), kind=None, **plan
    )


def preview_table(curator, text, name="catalogue.csv", **plan):
    file = upload_catalogue(curator, text.encode(), name)
    return curator.request_json("POST", "/imports/preview", file=file, **plan)


def get_document(curator, document):
    return curator.request_json("GET", f"/documents/{document}")


def list_titles(curator):
    return sorted(d.title for d in curator.list_documents() if d.museum == curator.museum)


def list_conflicts(resource):
    return {c["field"]: (c["value"], c["source_value"]) for c in resource["conflicts"]}


def create_text(text):
    return [{"language": "", "text": text}]


def downgrade_to_format_1(drollery, document):
    with drollery.open_database() as database:
        database["library.documents"].update_one({"_id": document}, {"$unset": {"origins": ""}})
        database["catalog.records"].update_one({"_id": document}, {"$unset": {"claims": ""}})
        source_fields = dict.fromkeys(("source_label", "source_sort_key"), "")
        database["library.pages"].update_many({"document": document}, {"$unset": source_fields})


@pytest.mark.parametrize("is_format_1", [False, True])
def test_a_corrected_table_updates_only_what_no_person_set(drollery, curator, is_format_1):
    stag, hare = import_table(curator, PRINTS)["documents"]
    entry = {"summary": create_text("Mine"), "rights": "CC0"}
    curator.request_json(
        "PATCH", f"/documents/{stag}", title="Hart", details={"shelfmark": ""}, entry=entry
    )
    if is_format_1:
        downgrade_to_format_1(drollery, stag)
        downgrade_to_format_1(drollery, hare)
    corrected = PRINTS.replace("Ghent", "Bruges").replace("Hare,P 2", "Rabbit,P 3")
    expected = {
        "title": ("Hart", "Print of a stag"),
        "shelfmark": ("", "P 1"),
        "summary": ("Mine", "Old"),
    }

    preview = preview_table(curator, corrected, "final.csv")
    jobs = [import_table(curator, corrected, "final.csv") for _ in range(2)]

    assert (preview["known_count"], preview["conflict_count"]) == (2, 1)
    assert list_conflicts(preview["conflicting_records"][0]) == expected
    assert [(job["documents"], job["conflict_count"]) for job in jobs] == [([stag, hare], 1)] * 2
    document = get_document(curator, stag)
    assert list_conflicts(document) == expected
    assert (document["details"]["place"], document["entry"]["rights"]) == ("Bruges", "CC0")
    assert list_titles(curator) == ["Hart", "Rabbit"]


def test_an_accepted_field_follows_the_source_again(curator):
    stag, _ = import_table(curator, PRINTS)["documents"]
    curator.request_json("PATCH", f"/documents/{stag}", title="Hart", details={"place": "Lille"})
    import_table(curator, PRINTS)

    accepted = curator.request_json("PATCH", f"/documents/{stag}", accept=["place"])
    import_table(curator, PRINTS.replace("Ghent", "Bruges"))

    assert (accepted["details"]["place"], list(list_conflicts(accepted))) == ("Ghent", ["title"])
    assert curator.get_document(stag).details.place == "Bruges"
    assert curator.http.patch(f"/api/v1/documents/{stag}", json={"accept": ["maker"]}).is_error
    import_table(curator, PRINTS, overwrite=True)
    assert list_titles(curator) == ["Hare", "Print of a stag"]


@pytest.mark.parametrize("is_format_1", [False, True])
def test_an_unrelated_table_with_the_same_identifiers_conflicts(drollery, curator, is_format_1):
    for document in import_table(curator, STAGS)["documents"]:
        if is_format_1:
            downgrade_to_format_1(drollery, document)

    preview, job = preview_table(curator, COINS), import_table(curator, COINS)

    assert (preview["match_conflict_count"], preview["failing_count"]) == (2, 2)
    assert preview["records"][0]["match_conflict"]["title"] == "Print of a stag"
    assert "'1' has the identifier of 'Print of a stag'" in job["error"]
    assert list_titles(curator) == ["Lamp", "Print of a hare", "Print of a stag"]


def test_separated_tables_each_keep_updating_their_own_documents(curator):
    stags = import_table(curator, STAGS)["documents"]
    coins = import_table(curator, COINS, on_match_conflict="separate")["documents"]

    assert import_table(curator, COINS.replace("Greek vase", "Amphora"))["documents"] == coins
    assert import_table(curator, STAGS)["documents"] == stags
    assert len(list_titles(curator)) == 5
    assert [curator.get_document(item).title for item in (stags[1], coins[1])] == [
        "Print of a hare",
        "Amphora",
    ]


def test_a_conflicting_identifier_can_be_declared_the_same_object(curator):
    (document,) = import_table(curator, "id,title\n1,Psalter\n")["documents"]

    job = import_table(curator, "id,title\n1,Hours\n", on_match_conflict="update")

    assert (job["documents"], list_titles(curator)) == ([document], ["Hours"])


def test_a_row_with_a_known_title_or_shelfmark_makes_no_duplicate(curator, institution):
    scans = curator.create_document("Bestiary").id
    metadata = [{"label": "Shelfmark", "value": "MS 9"}]
    url = institution.manifest("Hours", [], metadata=metadata, summary="From IIIF")
    (hours,) = run_import(curator, url=url)["documents"]
    run_import(curator, url=institution.manifest("Herbal", []))
    table = "id,title,shelfmark,place\n7,bestiary,,Ghent\n8,,ms 9,Lille\n9,Herbal,,Rome\n"

    job = import_table(curator, table)

    assert job["documents"] == [scans, hours]
    assert "'9' has the title of 'Herbal'" in job["error"]
    assert list_titles(curator) == ["Bestiary", "Herbal", "Hours"]
    assert run_import(curator, url=url)["documents"] == [hours]
    assert import_table(curator, table)["documents"] == [scans, hours]
    assert curator.get_document(hours).entry.summary[0].text == "From IIIF"


def test_an_xml_record_without_images_describes_the_scans_with_its_title(curator):
    scans = curator.create_document("Herbal").id
    xml = b"<dc><identifier>x1</identifier><title>Herbal</title><creator>Anna</creator></dc>"

    job = run_import(curator, file=upload_catalogue(curator, xml, "record.xml"))

    assert (job["documents"], curator.get_document(scans).details.maker) == ([scans], "Anna")


def test_a_row_without_an_image_makes_a_book(curator, institution):
    table = f"id,title,image url\n1,Psalter,\n2,Coin,{institution.url}/coin.jpg\n"

    kinds = [item["kind"] for item in preview_table(curator, table)["records"]]
    documents = import_table(curator, table)["documents"]

    assert kinds == [get_document(curator, d)["kind"] for d in documents] == ["book", "pictures"]


def test_loose_pictures_can_become_a_book(curator):
    document, (before,) = curator.import_files(create_picture_files(1))

    curator.request_json("PATCH", f"/documents/{document}", kind="book")

    (page,) = curator.wait_until_processed(document)
    assert before.pictures[0].made_by.model not in [p.made_by.model for p in page.pictures]
    reverted = curator.http.patch(f"/api/v1/documents/{document}", json={"kind": "pictures"})
    assert reverted.status_code == 409


def test_a_table_keeps_the_details_that_a_curator_gave_a_picture(curator):
    _, (page,) = curator.import_files(create_picture_files(1))
    path = f"/pictures/{page.pictures[0].id}"
    import_table(curator, "file,artist,place\n0.png,Durer,Basel\n")
    curator.request_json("PATCH", f"{path}/details", details={"maker": "Dürer"})
    corrected = "file,artist,place\n0.png,Durer,Nuremberg\n"

    preview = preview_table(curator, corrected)
    import_table(curator, corrected)

    assert list_conflicts(preview["records"][0]) == {"maker": ("Dürer", "Durer")}
    details = curator.request_json("GET", path)["details"]
    assert (details["maker"], details["place"]) == ("Dürer", "Nuremberg")


@pytest.mark.parametrize("is_format_1", [False, True])
def test_a_changed_manifest_keeps_edits_labels_and_order(
    drollery, curator, institution, is_format_1
):
    url = institution.manifest("Hours", ["a", "b", "c"], summary="Old")
    (document,) = run_import(curator, url=url)["documents"]
    first, _, last = curator.list_pages(document)
    curator.request_json("PATCH", f"/documents/{document}", title="Mine", entry={"rights": "CC0"})
    curator.request_json("PATCH", f"/pages/{first.id}", label="Flyleaf")
    curator.request_json("POST", f"/documents/{document}/order", pages=[last.id], before=first.id)
    if is_format_1:
        downgrade_to_format_1(drollery, document)
    manifest = json.loads(institution.routes["/Hours"])
    for canvas in manifest["items"]:
        canvas["label"]["none"][0] += "2"

    run_import(curator, url=institution.serve("/Hours", manifest))

    assert [page.label for page in curator.list_pages(document)] == ["c2", "Flyleaf", "b2"]
    updated = curator.get_document(document)
    assert (updated.title, updated.entry.rights, list(updated.entry.summary)) == ("Mine", "CC0", [])


def test_a_manifest_reorders_the_pages_that_no_curator_ordered(curator, institution):
    (document,) = run_import(curator, url=institution.manifest("Hours", ["a", "b"]))["documents"]

    run_import(curator, url=institution.manifest("Hours", ["b", "a"]))

    assert [page.label for page in curator.list_pages(document)] == ["b", "a"]


def test_a_harvest_neither_replaces_an_edit_nor_touches_another_source(curator, institution):
    import_table(curator, STAGS)
    url = institution.serve(
        "/oai", build_oai_response("2020-01-01", build_oai_record("a", "Herbal"))
    )
    source, job = create_source(curator, {"url": url, "metadata_prefix": "oai_dc"})
    curator.request_json("PATCH", f"/documents/{job['documents'][0]}", title="Mine")
    changes = (
        build_oai_record("a", "Atlas"),
        build_oai_record("1", "Roman coin"),
        build_oai_deletion("2"),
    )
    institution.serve("/oai", build_oai_response("2020-01-02", *changes))

    items = list_job_items(curator, run_harvest(curator, source), "record")

    assert [item["state"] for item in items] == ["done", "failed", "skipped"]
    assert list_conflicts(items[0]) == {"title": ("Mine", "Atlas")}
    assert list_titles(curator) == ["Mine", "Print of a hare", "Print of a stag"]
    forced = curator.http.post("/api/v1/sources", json={"plan": {"url": url, "overwrite": True}})
    assert forced.status_code == 400


def test_a_sync_program_does_not_replace_what_a_curator_set(drollery, curator):
    fields = {"external_id": "1", "title": "Hours", "published": True, "entry": {"rights": "CC0"}}
    document = curator.request_json("PUT", "/documents", **fields, details={"place": "Ghent"})["id"]
    edit = {"entry": {"summary": create_text("Mine")}, "entry_fields": ["summary"]}
    curator.request_json("PATCH", f"/documents/{document}", title="Mine", published=False, **edit)

    synced = curator.request_json("PUT", "/documents", **fields, details={"place": "Lille"})

    assert list_conflicts(synced) == {"title": ("Mine", "Hours"), "published": ("false", "true")}
    assert (synced["details"]["place"], synced["entry"]["rights"]) == ("Lille", "CC0")
    assert synced["entry"]["summary"] == create_text("Mine")
    curator.request_json("PATCH", f"/documents/{document}", published=True)
    assert get_document(drollery.anonymous, document)["conflicts"] == []
    assert curator.request_json("PUT", "/documents", **fields, overwrite=True)["title"] == "Hours"
    curator.delete_document(document)


def test_a_sync_program_and_a_table_do_not_take_each_other_s_identifiers(curator):
    curator.request_json("PUT", "/documents", external_id="1", title="Roman coin")
    job = import_table(curator, STAGS)

    refused = curator.http.put("/api/v1/documents", json={"external_id": "2", "title": "Vase"})

    assert (job["records"]["failed"], refused.status_code) == (1, 409)
    assert list_titles(curator) == ["Print of a hare", "Roman coin"]


@pytest.mark.parametrize("parameters", [{"external_id": "c1"}, {"skip_removed": True}])
def test_a_sync_program_does_not_bring_a_removed_page_back(curator, parameters):
    document = curator.create_document("Hours", "pictures").id

    def upload_page():
        files = {"file": create_picture_files(1).popitem()}
        path = f"/api/v1/documents/{document}/pages"
        return curator.http.post(path, params=parameters, files=files).json()

    page = upload_page()["pages"][0]["id"]
    curator.request_json("DELETE", f"/pages/{page}")

    assert upload_page() == {"pages": [], "added": False, "passed_over": [], "removed": [page]}
    assert not list(curator.list_pages(document))


def test_an_edit_of_one_entry_field_keeps_the_others(curator):
    path = f"/documents/{curator.create_document('Hours').id}"
    curator.request_json("PATCH", path, entry={"rights": "CC0", "homepage": "https://old.example"})

    entry = curator.request_json("PATCH", path, entry={}, entry_fields=["homepage"])["entry"]

    assert (entry["rights"], entry["homepage"]) == ("CC0", "")
    assert curator.http.patch(f"/api/v1{path}", json={"entry_fields": ["x"]}).status_code == 400
