"""What the classifier may and may not do after a curator's corrections."""

import json

import pytest

from drollery_core.imaging.boxes import compute_iou
from drollery_core.proto.serialization import message_to_dict
from drollery_core.stubs.records_pb2 import REGION_KIND_INITIAL, REGION_KIND_PICTURE

pytestmark = pytest.mark.networks

REAL_BOOK = "gallica-bpt6k8713143m"


def test_corrections_are_learnt_and_a_rerun_spares_what_people_touched(curator, drawn_book):
    document, pages = curator.import_files(
        {page.name: page.jpeg for page in drawn_book[:5]}, "book"
    )

    def list_initials(page):
        return [picture for picture in page.pictures if picture.kind == REGION_KIND_INITIAL]

    tagged, untouched = list_initials(pages[3])[0], list_initials(pages[4])
    deleted, moved, *_ = (p for p in pages[3].pictures if p.kind == REGION_KIND_PICTURE)
    box = message_to_dict(moved.box) | {"x": moved.box.x + 20}
    curator.add_tags(tagged.id, "initial")
    curator.request_json("DELETE", f"/pictures/{deleted.id}")
    curator.request_json("PATCH", f"/pictures/{moved.id}", box=box)
    for page in pages[:3]:  # This curator takes initials for ornaments.
        for initial in list_initials(page):
            curator.request_json("PATCH", f"/pictures/{initial.id}", kind="ornament")
        curator.request_json("POST", f"/pages/{page.id}/review")

    after = curator.wait_until_processed(document)

    assert curator.request_json("GET", f"/documents/{document}/classifier")["revision"] >= 1
    assert len(list_initials(after[4])) < len(untouched)
    spared = {picture.id: picture for picture in after[3].pictures}
    assert (spared[tagged.id].box, spared[tagged.id].kind) == (tagged.box, tagged.kind)
    assert message_to_dict(spared[moved.id].box) == box
    assert all(compute_iou(picture.box, deleted.box) < 0.5 for picture in spared.values())
    to_review = list(curator.list_pages(document, "to-review"))
    assert {page.id for page in to_review} == {page.id for page in pages[3:]}
    assert to_review[0].certainty <= to_review[1].certainty


def test_reviewing_a_text_page_removes_no_picture_from_a_real_book(curator, datasets):
    directory = datasets / "pages/train"
    images = json.loads((directory / "annotations.json").read_text())["images"]
    paths = [directory / item["file_name"] for item in images if item["book"] == REAL_BOOK][:3]
    document, pages = curator.import_files({path.name: path.read_bytes() for path in paths}, "book")
    (text_page,) = (page for page in pages if not page.pictures)

    def list_other_pictures():
        return [
            p
            for page in curator.wait_until_processed(document)
            if page.id != text_page.id
            for p in page.pictures
        ]

    expected = list_other_pictures()
    assert [picture.kind for picture in expected] == [REGION_KIND_PICTURE] * 2

    curator.request_json("POST", f"/pages/{text_page.id}/review")
    assert list_other_pictures() == expected

    # With an initial drawn on it, the page is trained on, and it still shows no picture.
    box = {"x": 100, "y": 100, "width": 80, "height": 80}
    path = f"/pages/{text_page.id}/pictures"
    curator.request_json("POST", path, box=box, kind="initial")
    assert [picture for picture in list_other_pictures() if picture in expected] == expected
    assert curator.request_json("GET", f"/documents/{document}/classifier")["outcome"] == "adopted"
