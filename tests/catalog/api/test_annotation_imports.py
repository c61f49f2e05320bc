import json

import pytest

from drollery_core.stubs.annotations_pb2 import AnnotationReport

TAG_FIELDS = ("name", "level", "description", "link", "group", "doubt")


def upload_annotations(curator, content, document=""):
    path = f"/documents/{document}/annotations" if document else "/annotations"
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return curator.http.post(f"/api/v1{path}", files={"file": ("marks.json", content)})


def parse_report(response):
    assert response.status_code == 200, response.text
    return AnnotationReport(**response.json()["files"][0])


def dump_document(curator, document, fields=TAG_FIELDS):
    """Return the regions and tags of `document`, without their ids."""

    def get_tags(path):
        return [
            [tag[name] for name in fields]
            for tag in curator.request_json("GET", f"{path}/tags")["tags"]
        ]

    snapshot = [get_tags(f"/documents/{document}")]
    for page in curator.list_pages(document):
        snapshot.append(get_tags(f"/pages/{page.id}"))
        boxes = {picture.id: picture.box for picture in page.pictures}
        for p in (*page.pictures, *page.objects):
            shape = (p.kind, p.box, list(p.outline), boxes.get(p.parent))
            snapshot.append((*shape, get_tags(f"/pictures/{p.id}")))
    return snapshot


@pytest.mark.parametrize(
    ("export_format", "fields"), [("annotations", TAG_FIELDS), ("coco", TAG_FIELDS[:2])]
)
def test_an_export_imports_elsewhere_without_loss_and_only_once(
    drollery, album, export_format, fields
):
    exported, other = album.export(export_format).content, drollery.create_member()
    copy = album.import_untagged_copy(other)
    first = parse_report(upload_annotations(other, exported))
    assert (first.drawn, first.unchanged, first.tags, first.problems) == (2, 2, 5, [])
    assert dump_document(other, copy, fields) == dump_document(
        album.curator, album.document, fields
    )

    second = parse_report(upload_annotations(other, exported, copy))
    assert (second.drawn, second.unchanged, second.tags, second.changes) == (0, 4, 0, [])
    other.undo_change(*first.changes)
    assert other.request_json("GET", "/tags")["tags"] == []


def test_exported_annotations_pass_the_schema(album, iiif_schema):
    iiif_schema.validate(album.export("annotations").json())


def test_a_persons_later_work_outranks_the_file(album):
    curator, exported = album.curator, album.export("annotations").content
    moved = {"x": 0, "y": 80, "width": 390, "height": 60}
    curator.request_json("PATCH", f"/pictures/{album.initial}", box=moved)
    curator.request_json("POST", "/tags", name="wyvern", group="creature")
    curator.add_tags(album.initial, "wyvern")
    before = dump_document(curator, album.document)
    (problem,) = parse_report(upload_annotations(curator, exported)).problems
    assert "not given 'dragon'" in problem
    assert dump_document(curator, album.document) == before


def test_another_tools_coco_marks_objects_in_a_loose_picture(album):
    coco = {
        "images": [
            {"id": 7, "file_name": "scans\\1V.jpg", "width": 800, "height": 600},
            {"id": 8, "file_name": "1r.png", "width": 300, "height": 400},
            {"id": 9, "file_name": "9r.png"},
        ],
        "categories": [{"id": 1, "name": "hare"}],
        "annotations": [
            {"id": n, "image_id": n, "category_id": 1, "bbox": [100, 50, 600, 500]}
            for n in (7, 8, 9)
        ],
    }
    missing, rotated = parse_report(
        upload_annotations(album.curator, coco, album.document)
    ).problems
    assert "no page for '9r.png'" in missing
    assert "400 x 300 when upright" in rotated
    page = album.curator.get_page(album.pages[1])
    (hare,) = page.objects
    assert (hare.box.x, hare.box.width, hare.parent) == (50, 300, page.pictures[0].id)
    assert (album.curator.list_tags(hare.id), page.pictures[0].box.width) == (["hare"], 400)


def test_a_file_that_cannot_be_used_is_refused_with_the_cause(drollery, album):
    elsewhere = {"target": "https://example.org/other#xywh=1,1,9,9"}
    for content, cause in ((b"a,b", "not JSON"), ({}, "no annotations"), (elsewhere, "no page")):
        response = upload_annotations(album.curator, content)
        assert (response.status_code, cause in response.json()["detail"]) == (400, True)

    outsider, exported = drollery.create_member(), album.export("annotations").content
    assert upload_annotations(outsider, exported, album.document).status_code == 404
    album.publish()
    assert upload_annotations(outsider, exported, album.document).status_code == 403
    assert upload_annotations(outsider, exported).status_code == 400


@pytest.mark.parametrize("export_format", ["annotations", "coco"])
@pytest.mark.networks
def test_a_machines_regions_come_back_exactly(sample, export_format):
    exported = sample.curator.http.get(
        "/api/v1/export", params={"format": export_format, "documents": sample.document}
    ).content
    report = parse_report(upload_annotations(sample.curator, exported, sample.document))
    assert (report.drawn, report.reshaped, report.tags, report.problems) == (0, 0, 0, [])
    assert report.unchanged == sum(len(page.pictures) for page in sample.pages) > 0
