"""A page over the Image service's size limits is served reduced, and exports say so."""

import pyvips

from tests.catalog.api.test_annotation_imports import (
    dump_document,
    parse_report,
    upload_annotations,
)

WIDTH, HEIGHT = 20_001, 50
BOX = {"x": 15_003, "y": 11, "width": 2_001, "height": 29}


def create_panorama(curator):
    image = pyvips.Image.black(WIDTH, HEIGHT).draw_rect(255, *BOX.values(), fill=True)
    return curator.import_files({"panorama.png": image.write_to_buffer(".png")})


def export_coco(curator):
    return curator.http.get("/api/v1/export", params={"format": "coco"}).json()


def test_exports_state_the_size_that_their_image_url_returns(drollery, curator):
    document, (page,) = create_panorama(curator)
    curator.request_json("POST", f"/pages/{page.id}/pictures", box=BOX, kind="initial")

    coco = export_coco(curator)
    (canvas,) = curator.http.get(f"/iiif/documents/{document}/manifest").json()["items"]

    (image,), body = coco["images"], canvas["items"][0]["items"][0]["body"]
    served = pyvips.Image.new_from_buffer(curator.http.get(image["coco_url"]).content, "")
    assert served.width < WIDTH
    assert (image["width"], image["height"]) == (served.width, served.height)
    assert (body["id"], body["width"], body["height"]) == (image["coco_url"], 16_000, served.height)
    assert (canvas["width"], canvas["height"]) == (WIDTH, HEIGHT)
    assert served.crop(*map(round, coco["annotations"][1]["bbox"])).avg() > 240

    other = drollery.create_member()
    copy, _ = create_panorama(other)
    assert parse_report(upload_annotations(other, coco)).problems == []
    assert dump_document(other, copy) == dump_document(curator, document)


def test_each_coco_image_has_its_own_file_name(album):
    album.import_untagged_copy(album.curator)

    names = [image["file_name"] for image in export_coco(album.curator)["images"]]

    assert len(set(names)) == 4
    assert names[0] == f"1r-{album.pages[0]}.jpg"
