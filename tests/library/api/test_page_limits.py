"""The limits on the size of a page's regions."""

import json

import pytest

from drollery_core.domain.page_bounds import MAX_OUTLINE_POINTS
from drollery_core.errors import TooLargeError
from drollery_core.stubs.corrections_pb2 import CorrectPageRequest
from drollery_core.stubs.records_pb2 import Details, Page, Picture, Point, Region
from drollery_library.domain.page_limits import (
    MAX_REJECTED_REGIONS,
    check_batch_size,
    check_page_limits,
)
from tests.images import create_picture_files

BOX = {"x": 0, "y": 0, "width": 40, "height": 25}
OUTLINE = [{"x": index % 40, "y": index // 40} for index in range(1000)]


def test_a_page_over_the_point_limit_can_shrink_but_not_grow(drollery, curator):
    _, (page,) = curator.import_files(create_picture_files(1))
    path, large_id = f"/api/v1/pages/{page.id}", page.pictures[0].id
    (small_id,) = curator.request_json("POST", f"/pages/{page.id}/pictures", box=BOX)["pictures"]
    with drollery.open_database() as database:  # Format 1 had no limit.
        database["library.pages"].update_one(
            {"_id": page.id, "pictures.id": large_id},
            {"$set": {"pictures.$.outline": OUTLINE * (MAX_OUTLINE_POINTS // 1000 + 1)}},
        )

    responses = [
        curator.http.post(f"{path}/pictures", json={"box": BOX}),
        curator.http.post(f"{path}/corrections", json={"draws": [{"box": BOX}]}),
        curator.http.patch(f"/api/v1/pictures/{small_id}", json={"outline": OUTLINE}),
        curator.http.post(f"/api/v1/pictures/{small_id}/split", json={"boxes": [BOX, BOX]}),
    ]
    curator.request_json("DELETE", f"/pictures/{small_id}")
    responses.append(curator.http.post(f"{path}/undo", json={}))

    for response in responses:
        assert response.status_code == 413
        assert "50,000 outline points" in response.json()["detail"]
    assert [picture.id for picture in curator.get_page(page.id).pictures] == [large_id]
    curator.request_json("PATCH", f"/pictures/{large_id}", outline=OUTLINE)
    assert curator.request_json("POST", f"/pages/{page.id}/pictures", box=BOX)["pictures"]


def test_an_oversized_batch_is_refused_without_its_page():
    request = CorrectPageRequest(draws=[{"box": BOX, "outline": OUTLINE}] * 51)

    with pytest.raises(TooLargeError, match="51,000"):
        check_batch_size(request)


def test_the_rejection_limit_does_not_block_reducing_an_oversized_page():
    rejected = [Region()] * MAX_REJECTED_REGIONS
    oversized = Picture(outline=[Point()] * (MAX_OUTLINE_POINTS + 1))
    after = Page(rejected=[*rejected, Region()])

    check_page_limits(Page(pictures=[oversized], rejected=rejected), after)
    with pytest.raises(TooLargeError, match="deleted regions"):
        check_page_limits(Page(pictures=[Picture()], rejected=rejected), after)


def test_details_count_towards_the_size_limit():
    described = Picture(own_details=Details(place="圖" * 1000, maker="圖" * 1000))

    with pytest.raises(TooLargeError, match="bytes"):
        check_page_limits(Page(), Page(pictures=[described] * 1000))


def import_polygons(member, document, page, polygon_count, point_count):
    """Import distinct COCO polygons into `page`, and return the report."""
    annotations = []
    for index in range(polygon_count):
        x, y = index % 40, index // 40
        ring = [value for n in range(point_count) for value in (x + n % 40, y + n // 40)]
        shape = {"bbox": [x, y, 40, 25], "segmentation": [ring]}
        annotations.append({"id": index, "image_id": 1, "category_id": 1, **shape})
    coco = {
        "images": [{"id": 1, "file_name": page.file_name}],
        "categories": [{"id": 1, "name": "picture"}],
        "annotations": annotations,
    }
    files = {"file": ("coco.json", json.dumps(coco).encode())}
    response = member.http.post(f"/api/v1/documents/{document}/annotations", files=files)
    return response.json()["files"][0]


def test_an_import_over_the_point_limit_is_reported_and_changes_nothing(curator):
    document, (page,) = curator.import_files(create_picture_files(1))

    report = import_polygons(curator, document, page, 250, 1000)

    assert "50,000 outline points" in report["problems"][0]
    assert curator.get_page(page.id) == page
