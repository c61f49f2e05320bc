"""Accuracy floors on a few real images, which catch a broken method. `benchmarks/` measures it."""

import csv
import json

import pytest

from tests.installation import run_command

pytestmark = pytest.mark.networks

PAGE_COUNT, CLASS_COUNT, PICTURES_PER_CLASS = 5, 3, 8


def evaluate_task(drollery, curator, task, directory):
    token = curator.http.headers["Authorization"].split()[1]
    result = run_command(
        "evaluate", task, directory, "--url", drollery.url, "--token", token, "--json"
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def pages_directory(datasets, tmp_path):
    """Evenly spaced pages among those of the test set that have a picture."""
    source = datasets / "pages/test"
    coco = json.loads((source / "annotations.json").read_text())
    (picture_category,) = (c["id"] for c in coco["categories"] if c["name"] == "picture")
    image_ids = sorted(
        {a["image_id"] for a in coco["annotations"] if a["category_id"] == picture_category}
    )
    image_ids = image_ids[:: len(image_ids) // PAGE_COUNT][:PAGE_COUNT]
    coco["images"] = [image for image in coco["images"] if image["id"] in image_ids]
    coco["annotations"] = [a for a in coco["annotations"] if a["image_id"] in image_ids]
    (tmp_path / "annotations.json").write_text(json.dumps(coco))
    (tmp_path / "images").symlink_to(source / "images")
    return tmp_path


@pytest.fixture
def pictures_directory(datasets, tmp_path):
    """The first miniatures of the first subjects."""
    source = datasets / "pictures/miniatures"
    with (source / "labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    with (tmp_path / "labels.csv").open("w") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        for label in sorted({row["label"] for row in rows})[:CLASS_COUNT]:
            writer.writerows([row for row in rows if row["label"] == label][:PICTURES_PER_CLASS])
    (tmp_path / "images").symlink_to(source / "images")
    return tmp_path


def test_pictures_are_found_on_real_pages(drollery, curator, pages_directory):
    metrics = evaluate_task(drollery, curator, "pages", pages_directory)

    assert metrics["pictures_f1"] >= 0.8
    assert metrics["initials_f1"] >= 0.7


def test_search_ranks_miniatures_of_the_same_subject_first(drollery, curator, pictures_directory):
    metrics = evaluate_task(drollery, curator, "likeness", pictures_directory)

    assert metrics["map"] >= 0.88
    assert metrics["residual_map"] >= 0.9
    assert metrics["words_map"] >= 0.9


def test_suggestions_name_a_miniatures_subject(drollery, curator, pictures_directory):
    metrics = evaluate_task(drollery, curator, "tags", pictures_directory)

    assert metrics["mean_ap"] >= 0.9
    assert metrics["f1"] >= 0.8
