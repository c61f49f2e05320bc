"""Uploading scans through the API."""

import numpy as np
import pytest
import pyvips

from drollery_core.errors import ConflictError, InvalidError, TooLargeError
from drollery_core.stubs.records_pb2 import PAGE_STATE_FAILED, PAGE_STATE_READY
from tests.images import create_pdf, create_picture_files, create_random_image, create_zip

CLEAN = create_random_image(1, 600, 400)


SAME_PAGE = {
    "plain.jpg": CLEAN.write_to_buffer(".jpg[Q=95]"),
    'Paris; BnF; "fr" 1.png': CLEAN.write_to_buffer(".png"),
    "wrong-name.png": CLEAN.write_to_buffer(".jpg[Q=95]"),
    "葉 [1] «r».png": CLEAN.write_to_buffer(".png"),
    "scanned.pdf": create_pdf(CLEAN),
}


def fetch_pixels(member, page, region="full", size="max"):
    response = member.http.get(f"{page.image}/{region}/{size}/0/default.jpg")
    assert response.status_code == 200, response.text
    return pyvips.Image.new_from_buffer(response.content, "").numpy().astype(float)


def test_a_name_is_only_a_label(curator):
    _, pages = curator.import_files(SAME_PAGE)

    assert sorted(page.file_name for page in pages) == sorted(SAME_PAGE)
    for page in pages:
        assert (page.width, page.height, page.error) == (600, 400, ""), page.file_name
        assert np.abs(fetch_pixels(curator, page) - CLEAN.numpy()).mean() < 5, page.file_name
        original = curator.http.get(f"/api/v1/pages/{page.id}/original")
        assert original.content == SAME_PAGE[page.file_name]


def test_a_zip_gives_its_scans_in_order_and_reports_the_rest(curator):
    png = create_random_image(1).write_to_buffer(".png")
    files = {
        "10.png": png,
        "2.pdf": create_pdf(create_random_image(2), create_random_image(3)),
        "3.jpg": b"",
        "1.png": png,
    }
    packed = create_zip(
        files | {"mets.xml": b"<mets/>", "__MACOSX/._1.png": b"x", "Thumbs.db": b""}
    )
    document = curator.create_document("Hours", "pictures").id

    first, again = (curator.add_pages(document, "hours.zip", packed) for _ in range(2))

    assert (first.passed_over, again.added) == (["hours.zip/mets.xml"], False)
    assert [(page.label, page.error) for page in curator.wait_until_processed(document)] == [
        *[("1", ""), ("2 (1)", ""), ("2 (2)", "")],
        *[("3", "The file is empty."), ("10", "")],
    ]


def test_a_page_under_a_catalogues_name_takes_a_new_scan_and_keeps_peoples_work(curator):
    document = curator.create_document("Hours", "pictures").id

    def upload_page(image, **fields):
        files = {"file": ("default.png", image.write_to_buffer(".png"))}
        path = f"/api/v1/documents/{document}/pages"
        return curator.http.post(path, params=fields, files=files).json()["added"]

    assert upload_page(create_random_image(1), external_id="c2", label="1v", position=2)
    assert upload_page(create_random_image(1), external_id="c1", label="cover", position=1)
    assert not upload_page(create_random_image(1), external_id="c1", label="cover", position=1)
    cover, page = curator.wait_until_processed(document)
    curator.add_tags(page.pictures[0].id, "hare")
    corner = {"page": page.id, "box": {"width": 90, "height": 60}, "documents": [document]}
    scores = [hit.score for hit in curator.search(**corner) if hit.picture.page == cover.id]

    assert upload_page(create_random_image(2, 192, 128), external_id="c2", label="1v", position=2)

    _, new = curator.wait_until_processed(document)
    (picture,) = new.pictures
    assert (new.id, picture.box.width, curator.list_tags(picture.id)) == (page.id, 192, ["hare"])
    assert curator.search(picture=cover.pictures[0].id, documents=[document])[0].score < 0
    assert not {hit.score for hit in curator.search(**corner)}.intersection(scores)


def test_grey_bitonal_and_tiny_images_are_pictures_too(curator):
    grey = CLEAN.colourspace("b-w")
    files = {
        "grey.jpg": grey.write_to_buffer(".jpg"),
        "fax.tif": (grey > 128).write_to_buffer(".tif[compression=ccittfax4,bitdepth=1]"),
        "dot.png": CLEAN.crop(0, 0, 1, 1).write_to_buffer(".png"),
        "strip.png": create_random_image(2, 3000, 4).write_to_buffer(".png"),
    }

    for kind in ("pictures", "book"):
        _, pages = curator.import_files(files, kind)
        assert [(page.state, page.error) for page in pages] == [(PAGE_STATE_READY, "")] * 4


def test_each_image_of_a_tiff_is_a_page(curator):
    both = (
        create_random_image(1)
        .join(create_random_image(2), "vertical")
        .write_to_buffer(".tif[page-height=64]")
    )

    _, pages = curator.import_files({"leaves.tif": both})

    assert [page.label for page in pages] == ["leaves (1)", "leaves (2)"]
    assert np.abs(fetch_pixels(curator, pages[1]) - create_random_image(2).numpy()).mean() < 6


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"Dear reader", "not a JPEG")])
def test_a_file_that_is_no_image_is_refused_by_name(curator, content, cause):
    document = curator.create_document("Letters").id

    with pytest.raises(InvalidError, match=f"letter.jpg: .*{cause}"):
        curator.add_pages(document, "letter.jpg", content)


def test_a_scan_cut_short_fails_alone_and_a_whole_one_replaces_it(curator):
    name = "plain.jpg"
    whole = SAME_PAGE[name]
    document, (good, bad) = curator.import_files(
        {name: whole[: len(whole) // 2], **create_picture_files(1)}
    )
    assert (good.state, bad.state) == (PAGE_STATE_READY, PAGE_STATE_FAILED)
    assert "cut short" in bad.error

    curator.add_pages(document, name, whole)

    assert [page.state for page in curator.wait_until_processed(document)] == [PAGE_STATE_READY] * 2


def test_too_many_pixels_are_refused_from_the_header(curator):
    jpeg = bytearray(SAME_PAGE["plain.jpg"])
    size = jpeg.rindex(b"\xff\xc0") + 5
    jpeg[size : size + 4] = (60_000).to_bytes(2) * 2

    with pytest.raises(TooLargeError, match="megapixels"):
        curator.add_pages(curator.create_document("Map").id, "map.jpg", bytes(jpeg))


def test_the_same_file_is_added_once(curator):
    files = create_picture_files(1)
    document, (page,) = curator.import_files(files)

    again = curator.add_pages(document, *files.popitem())

    assert (again.added, [p.id for p in again.pages]) == (False, [page.id])


def test_a_known_document_is_not_taken_for_another_kind(curator):
    curator.create_document("Prints", "pictures", "box 1")

    with pytest.raises(ConflictError, match="other kind"):
        curator.create_document("Prints", "book", "box 1")


def test_pages_are_listed_in_natural_order_with_pagination(curator):
    names = ["10r", "2v", "1r", "2r", "1v"]
    contents = create_picture_files(5).values()
    document, _ = curator.import_files(
        {f"{n}.png": c for n, c in zip(names, contents, strict=True)}
    )

    labels, token = [], ""
    for _ in range(3):
        reply = curator.request_json(
            "GET", f"/documents/{document}/pages", page_size=2, page_token=token
        )
        labels += [page["label"] for page in reply["pages"]]
        token = reply["next_page_token"]

    assert (labels, token) == (["1r", "1v", "2r", "2v", "10r"], "")
