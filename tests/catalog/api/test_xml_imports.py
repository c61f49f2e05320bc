"""Imports of LIDO and METS records."""

import pytest

from tests.catalog.importing.institution import list_job_items, run_import, upload_catalogue

OBJECTS = {
    "lido/finna-musketti1.xml": (
        "kahvipannu | S3168:23 | 0 | 0 | Utsjoki, Lappi |  | metalli; kupari",
        1,
    ),
    "lido/finna-musketti2.xml": (
        "Imatrankoski | 4878:1 | 1897 | 1897 | Ruokolahti | Hintze Harry | ",
        1,
    ),
    "lido/foto-marburg.xml": (
        "La Primavera / Spring | 8360 (Inv. 1890) | 1482 | 1482 |  | Botticelli, Sandro | tempera;",
        3,
    ),
    "lido/yale-center-british-art.xml": (
        "The Good Samaritan | B1979.20 | 1751 | 1752 | London | Francis Hayman | Oil on canvas",
        1,
    ),
    "mets/kant-1784-mets-mods.xml": (
        "Was ist Aufklärung? | Berlin ZLB, B 1/96:1784,2 | 1784 | 1784 | Berlin | Immanuel Kant",
        2,
    ),
    "mets/halle-oai-getrecord-mets-mods.xml": (" | AB 69103 (2) | 1554 | 1554 | [S.l.]", 8),
}


@pytest.mark.parametrize("name", OBJECTS)
def test_a_record_becomes_a_document_with_its_details_and_pages(
    curator, institution, interchange, name
):
    url = institution.serve("/record.xml", institution.own((interchange / name).read_bytes()))

    job = run_import(curator, url=url)

    document, (description, pages) = curator.get_document(*job["documents"]), OBJECTS[name]
    fields = ("shelfmark", "earliest", "latest", "place", "maker", "medium")
    values = [document.title, *(str(getattr(document.details, field)) for field in fields)]
    assert description in " | ".join(values)
    assert (job["state"], len(list(curator.list_pages(document.id)))) == ("done", pages)
    response = curator.http.get(f"/api/v1/documents/{document.id}/record")
    assert document.details.shelfmark in response.text
    assert response.text.rstrip().endswith(("lido>", "mets>"))


def test_an_uploaded_mets_file_cannot_reach_the_images_beside_it(curator, institution, interchange):
    content = institution.own((interchange / "mets/kant-1784-mets-mods.xml").read_bytes())

    job = run_import(curator, file=upload_catalogue(curator, content, "mets.xml"))

    notes = [(item["state"], item["note"]) for item in list_job_items(curator, job, "page")]
    assert notes == [("skipped", "It has no image on the web.")] * 2
