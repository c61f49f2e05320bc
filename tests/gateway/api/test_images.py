"""The IIIF Image API."""

import io
import random
import time

import numpy as np
import pytest
from iiif_validator import validator
from PIL import Image

from tests.images import create_picture_files, create_random_image

SCAN = create_random_image(3, 1201, 803)
RIGHTS = {"rights": "https://creativecommons.org/licenses/by/4.0/"}


@pytest.fixture(scope="module")
def request_image(drollery):
    curator = drollery.create_member()
    document_id, (page,) = curator.import_files({"1.png": SCAN.write_to_buffer(".png")})
    curator.request_json("PATCH", f"/documents/{document_id}", entry=RIGHTS)
    return lambda path, verb="GET", **headers: curator.http.request(
        verb, f"{page.image}/{path}", headers=headers
    )


def test_the_iiif_validator_passes_at_level_2(drollery, curator, datasets):
    (image,) = (datasets / "interchange/image-validator").glob("*.png")
    document_id, (page,) = curator.import_files({image.name: image.read_bytes()})
    curator.request_json("PATCH", f"/documents/{document_id}", published=True, entry=RIGHTS)
    suite = validator.TestSuite(validator.ValidationInfo())
    extras = ["linkheader_canonical", "linkheader_profile", "rot_mirror"]
    names = [name for name, test in suite.list_tests("3.0").items() if test["level"] <= 2]
    random.seed(1)

    def run_validator_test(name):
        host = drollery.url.removeprefix("http://")
        api = validator.ImageAPI(page.id, host, "iiif/3", version="3.0", debug=False)
        suite.run_test(name, api)
        return api.exception

    failures = {name: str(error) for name in names + extras if (error := run_validator_test(name))}
    curator.delete_document(document_id)

    assert (len(names) > 30, failures) == (True, {})


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("1024,512,177,291/177,291/0/default.jpg", SCAN.crop(1024, 512, 177, 291)),
        ("0,0,1024,803/512,402/0/default.jpg", SCAN.crop(0, 0, 1024, 803).resize(0.5)),
        ("600,400,900,200/max/90/color.png", SCAN.crop(600, 400, 601, 200).rot90()),
        ("0,0,50,40/^100,/!0/default.jpg", SCAN.crop(0, 0, 50, 40).resize(2).fliphor()),
        ("0,0,50,40/!256,256/0/default.jpg", SCAN.crop(0, 0, 50, 40)),
    ],
)
def test_a_region_of_a_page_is_served(request_image, path, expected):
    image = np.array(Image.open(io.BytesIO(request_image(path).content)), float)

    assert np.abs(image - expected.numpy()).mean() < 3


@pytest.mark.parametrize(
    "path",
    [
        "1201,0,5,5/max/0/default.jpg",
        "0,0,0,5/max/0/default.jpg",
        "full/0,/0/default.jpg",
        "full/0,5/0/default.jpg",
        "full/pct:0/0/default.jpg",
        "full/1202,/0/default.jpg",
        "full/^16001,1/0/default.jpg",
        "full/^9000,9000/0/default.jpg",
        "full/max/45/default.jpg",
        "full/max/0/default.gif",
    ],
)
def test_an_invalid_or_oversized_request_is_rejected(request_image, path):
    assert request_image(path).status_code == 400


def test_an_image_has_a_canonical_url_and_can_be_revalidated(request_image):
    path = "pct:0,0,100,100/!300,300/360/color.jpg"
    image, head = request_image(path), request_image(path, "HEAD")

    assert image.links["canonical"]["url"].endswith("/full/300,201/0/default.jpg")
    assert (head.content, head.headers["Content-Length"]) == (b"", str(len(image.content)))
    assert request_image(path, **{"If-None-Match": image.headers["ETag"]}).status_code == 304
    assert (
        request_image("info.json").json()["rights"] == "http://creativecommons.org/licenses/by/4.0/"
    )


def test_publishing_shows_tiles_immediately_and_unpublishing_hides_them_within_a_second(
    drollery, curator
):
    document_id, (page,) = curator.import_files(create_picture_files(1))
    tile_url = f"{page.image}/full/max/0/default.jpg"
    assert curator.http.get(tile_url).status_code == 200
    assert drollery.anonymous.http.get(tile_url).status_code == 404

    curator.request_json("PATCH", f"/documents/{document_id}", published=True)
    assert drollery.anonymous.http.get(tile_url).status_code == 200
    curator.request_json("PATCH", f"/documents/{document_id}", published=False)
    time.sleep(1)

    assert drollery.anonymous.http.get(tile_url).status_code == 404
