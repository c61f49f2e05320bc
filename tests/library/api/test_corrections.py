"""A curator's corrections."""

import pytest

from tests.images import create_random_image
from tests.installation import wait_until

LEFT = {"x": 0, "y": 0, "width": 300, "height": 400}
RIGHT = LEFT | {"x": 300}


@pytest.fixture
def plate(curator):
    """Two images side by side, taken for one picture; and each alone."""
    left, right = (
        create_random_image(1, 300, 400),
        create_random_image(2, 300, 400).colourspace("b-w").bandjoin([0, 0]),
    )
    right = right.copy(interpretation="srgb")
    images = {"1": left.join(right, "horizontal"), "2": left, "3": right}
    document, pages = curator.import_files(
        {n: i.write_to_buffer(".png") for n, i in images.items()}
    )
    return document, pages[0].id, *(page.pictures[0].id for page in pages)


def test_a_resized_picture_is_described_again_and_keeps_its_tags(curator, plate):
    document, _, both, left, right = plate
    curator.add_tags(both, "plate")

    for box, twin in [(LEFT, left), (RIGHT, right)]:
        curator.request_json("PATCH", f"/pictures/{both}", box=box)
        curator.wait_until_processed(document)
        assert curator.search(picture=both, documents=[document])[0].picture.id == twin
    assert curator.list_tags(both) == ["plate"]


def test_split_and_merged_pictures_share_their_tags(curator, plate):
    document, page, both, _, right = plate
    curator.add_tags(both, "plate")

    first, second = curator.request_json("POST", f"/pictures/{both}/split", boxes=[LEFT, RIGHT])[
        "pictures"
    ]
    curator.wait_until_processed(document)
    assert first == both
    assert wait_until(lambda: curator.list_tags(second)) == ["plate"]
    assert curator.search(picture=right, documents=[document])[0].picture.id == second

    curator.add_tags(second, "red")
    curator.request_json("POST", f"/pictures/{first}/merge", others=[second])
    wait_until(lambda: curator.list_tags(first) == ["plate", "red"])
    assert [(p.id, p.box.width) for p in curator.get_page(page).pictures] == [(first, 600)]


def test_an_object_is_searched_and_goes_with_its_picture(curator, plate):
    document, page, both, left, right = plate

    (inner,) = curator.request_json("POST", f"/pages/{page}/pictures", box=LEFT, parent=both)[
        "pictures"
    ]
    curator.wait_until_processed(document)
    assert curator.search(picture=left, documents=[document])[0].picture.id == inner

    after = curator.request_json("DELETE", f"/pictures/{both}")["page"]
    assert after["pictures"] == after["objects"] == []
    assert [hit.picture.id for hit in curator.search(picture=left, documents=[document])] == [right]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"box": LEFT | {"x": 900}}, 400),
        ({"box": LEFT | {"width": -5}}, 400),
        ({"box": LEFT, "kind": "object"}, 400),
        ({"box": LEFT, "revision": 7}, 409),
    ],
)
def test_a_bad_correction_changes_nothing(curator, plate, body, status):
    before = curator.get_page(plate[1])

    assert curator.http.post(f"/api/v1/pages/{before.id}/pictures", json=body).status_code == status
    assert curator.get_page(before.id) == before
