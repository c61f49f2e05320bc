"""`drollery evaluate`, and its metrics."""

import json

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from drollery.evaluation.labels import read_labels
from drollery.evaluation.ranking_metrics import compute_average_precision
from tests.images import create_random_image
from tests.installation import run_command


@pytest.mark.parametrize("seed", range(5))
def test_average_precision_agrees_with_scikit_learn(seed):
    is_relevant = np.random.default_rng(seed).random(40) < 0.3

    actual = compute_average_precision(range(40), set(np.flatnonzero(is_relevant)))

    assert actual == pytest.approx(average_precision_score(is_relevant, -np.arange(40)))


def test_a_relevant_item_that_is_not_ranked_counts_zero():
    assert compute_average_precision("axb", {"a", "b", "c"}) == pytest.approx((1 + 2 / 3) / 3)
    assert compute_average_precision("", {"a"}) == 0


def test_labels_are_read_as_a_spreadsheet_saves_them(tmp_path):
    content = "\ufeffMy set;;\r\n\r\n Label ;FILE;\r\nAngel ;a\\1.png;\r\n;;\r\n"
    (tmp_path / "labels.csv").write_text(content, newline="")

    (item,) = read_labels(tmp_path)

    assert (item.file, item.label) == (tmp_path / "a/1.png", "angel")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_labels_are_read_in_the_other_encodings_of_spreadsheets(tmp_path, encoding):
    (tmp_path / "labels.csv").write_text("file,label\n1.png,épée\n", encoding=encoding)

    assert [item.label for item in read_labels(tmp_path)] == ["épée"]


def test_pages_are_scored_against_coco_labels_and_then_deleted(drollery, drawn_book, tmp_path):
    page = drawn_book[0]
    (tmp_path / "1.jpg").write_bytes(page.jpeg)
    boxes = [figure.box for figure in page.figures if figure.kind == "picture"]
    coco = {
        "categories": [{"id": 7, "name": "Picture"}],
        "images": [{"id": 1, "file_name": "1.jpg"}],
        "annotations": [
            {"image_id": 1, "category_id": 7, "bbox": box} for box in [*boxes[1:], (0, 0, 9, 9)]
        ],
    }
    (tmp_path / "set.json").write_text(json.dumps(coco))
    before = list(drollery.admin.list_documents())

    metrics = json.loads(
        run_command("evaluate", "pages", tmp_path, "--data", drollery.data, "--json").stdout
    )

    counts = [metrics[f"pictures_{name}"] for name in ("right", "false", "missed")]
    assert counts == [len(boxes) - 1, 1, 1]
    assert metrics["initials_f1"] is None
    assert list(drollery.admin.list_documents()) == before


def test_likeness_is_scored_on_labelled_pictures(drollery, tmp_path):
    rows = ["file,label"]
    for seed in range(2):
        for quality in (70, 80, 90):
            create_random_image(seed).write_to_file(tmp_path / f"{seed}-{quality}.jpg", Q=quality)
            rows.append(f"{seed}-{quality}.jpg,class {seed}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))

    result = run_command(
        "evaluate", "likeness", tmp_path, "--likeness=style", "--data", drollery.data, "--json"
    )

    metrics = json.loads(result.stdout)
    assert (metrics["queries"], metrics["map"], metrics["feedback_map"]) == (6, 1, 1)
