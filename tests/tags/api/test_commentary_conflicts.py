"""No edit or import replaces a commentary that its author has not seen."""

import pytest

from tests.images import create_random_image
from tests.installation import run_command


@pytest.fixture
def page(curator):
    return curator.import_files(
        {"1r.png": create_random_image(1, 100, 100).write_to_buffer(".png")}
    )[1][0]


@pytest.mark.parametrize("level", ["pages", "pictures"])
def test_the_second_of_two_concurrent_edits_is_refused(drollery, curator, page, level):
    colleague = drollery.create_member(museum=curator.museum)
    path = f"/{level}/{page.id if level == 'pages' else page.pictures[0].id}/commentary"
    revision = colleague.request_json("GET", path)["revision"]
    curator.request_json("POST", path, text="A stag.", revision=revision)

    for body in ({"revision": revision}, {}):
        response = colleague.http.post(f"/api/v1{path}", json={"text": "A hart.", **body})
        assert response.status_code == 409

    current = colleague.request_json("GET", path)
    assert current["text"] == "A stag."
    colleague.request_json("POST", path, text="A stag or hart.", revision=current["revision"])
    colleague.request_json("POST", path, text="A hart.")
    assert curator.request_json("GET", path)["text"] == "A hart."


def test_an_import_keeps_an_edited_commentary_unless_told_to_replace_it(
    drollery, curator, page, tmp_path
):
    path = f"/pages/{page.id}/commentary"

    def import_text(text):
        files = {"file": ("1r.txt", text)}
        url = f"/api/v1/documents/{page.document}/commentaries"
        response = curator.http.post(url, files=files).json()
        return response["pages"], response["conflicts"], curator.request_json("GET", path)["text"]

    assert import_text("A stag.") == ([page.id], [], "A stag.")
    assert import_text("Two stags.") == ([page.id], [], "Two stags.")
    curator.request_json("POST", path, text="Two harts.")
    assert import_text("Two stags.") == ([], [page.id], "Two harts.")

    (tmp_path / "1r.txt").write_text("Two stags.")
    token = curator.http.headers["Authorization"].split()[1]
    options = ["--url", drollery.url, "--token", token, "--replace"]
    assert run_command("comment", page.document, tmp_path / "1r.txt", *options).returncode == 0
    assert curator.request_json("GET", path)["text"] == "Two stags."
