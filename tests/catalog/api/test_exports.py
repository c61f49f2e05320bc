import csv
import io
import zipfile

import numpy as np
import pyvips

from tests.images import create_random_image
from tests.installation import run_command


def parse_csv(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_csv_has_a_row_for_each_picture_and_no_formula(album):
    album.publish(title='=HYPERLINK("x")', details={"earliest": -40, "maker": "a;@SUM(1)"})
    response = album.export("csv", documents=album.document)
    rows = parse_csv(response.content)
    assert [row["kind"] for row in rows] == ["picture", "initial", "object", "picture"]
    assert rows[1]["tags"] == "dragon; Gänse & 龍"
    assert rows[2]["inherited_tags"] == "Ferrara; opening; dragon; Gänse & 龍"
    assert rows[2]["parent"] == rows[1]["url"]
    cells = [rows[0][name] for name in ("document", "maker", "earliest")]
    assert cells == ['\'=HYPERLINK("x")', "a;'@SUM(1)", "-40"]
    assert response.headers["Content-Disposition"].endswith("''HYPERLINK%28%20x%20%29.csv")


def test_an_export_holds_what_was_selected_and_may_be_seen(drollery, album):
    def list_kinds(**selection):
        return [row["kind"] for row in parse_csv(album.export("csv", **selection).content)]

    full, empty = (
        album.curator.request_json("POST", "/piles", name="Mine", shared=True, pictures=pictures)[
            "id"
        ]
        for pictures in ([album.tail], [])
    )
    assert len(list_kinds()) == 4
    assert list_kinds(tags=["ferrara", "dragon"]) == ["initial", "object"]
    assert list_kinds(pile=full) == ["object"]
    assert list_kinds(pile=empty) == list_kinds(tags="unicorn") == []

    other_museum = drollery.create_member().http
    assert (
        other_museum.get("/api/v1/export", params={"documents": album.document}).status_code == 404
    )
    for selection in ({}, {"pile": full}, {"tags": "dragon"}):
        assert parse_csv(other_museum.get("/api/v1/export", params=selection).content) == []


def test_crops_show_their_boxes_and_come_with_their_table(album):
    album.publish(title="../../Bestiary", entry={"rights": "Ask first"})
    archive = zipfile.ZipFile(io.BytesIO(album.export("crops", tags="dragon").content))
    rows = parse_csv(archive.read("pictures.csv"))
    assert archive.namelist() == [*(row["file"] for row in rows), "pictures.csv"]
    assert rows[0]["file"] == f"Bestiary {album.document}/1r {album.initial}.jpg"
    assert rows[0]["rights"] == "Ask first"
    crop = pyvips.Image.new_from_buffer(archive.read(rows[0]["file"]), "").numpy()
    drawn = create_random_image(0, 400, 300).crop(20, 30, 100, 100).numpy()
    assert np.abs(crop.astype(int) - drawn).mean() < 3


def test_coco_has_outlines_with_their_areas(album):
    file = album.export("coco").json()
    names = {category["id"]: category["name"] for category in file["categories"]}
    _, initial, tail, _ = file["annotations"]
    assert (names[initial["category_id"]], initial["area"]) == ("initial", 5000)
    assert initial["segmentation"] == [[20, 130, 70, 30, 120, 130]]
    assert tail["parent_id"] == initial["id"]
    assert [image["original_file_name"] for image in file["images"]] == ["1r.png", "1v.png"]
    assert {image["license"] for image in file["images"]} == {file["licenses"][0]["id"]}


def test_the_commands_save_a_file_and_take_it_in_again(album, tmp_path):
    token = album.curator.http.headers["Authorization"].split()[1]
    options, file = ["--url", album.curator.url, f"--token={token}"], tmp_path / "tags.json"
    assert run_command("export", file, "--document", "bestiary", *options).returncode == 0
    saved = file.read_bytes()
    assert run_command("export", file, "--pile", "none", *options).returncode == 1
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], saved)
    assert (
        "0 regions new, 0 reshaped and 4 unchanged; 0 tags"
        in run_command("annotate", file, *options).stdout
    )
