"""The arithmetic behind the published cross-validation figures."""

import numpy as np

from drollery.evaluation.segmentation_metrics import compute_metrics, count_page_results
from drollery_segmentation.algorithms.types import Region
from training.dataset import FOLDS, Page, assign_folds

PAPER = np.zeros((400, 400, 3), np.uint8)
HERE, THERE = (
    Region.from_box("picture", (0, 0, 90, 90)),
    Region.from_box("picture", (200, 0, 90, 90)),
)


def test_the_books_with_pictures_are_spread_over_the_folds():
    pages = [Page(f"book {n}", PAPER, (HERE,) * (n % FOLDS == 0)) for n in range(FOLDS**2)]
    fold_of = assign_folds(pages)
    assert sorted(fold_of[page.book] for page in pages if page.regions) == list(range(FOLDS))


def test_counts_add_up_over_pages():
    counts = count_page_results([HERE], [HERE, THERE], ())
    counts += count_page_results([THERE], [], ())
    result = compute_metrics(counts)
    assert [result[f"pictures_{name}"] for name in ("f1", "right", "false", "missed")] == [
        0.5,
        1,
        1,
        1,
    ]
    assert (result["false_pictures_on_plain_pages"], result["plain_pages"]) == (1, 1)


def test_a_kind_that_is_not_fully_labelled_is_not_scored():
    found = [Region.from_box("initial", (0, 0, 50, 50))]
    assert count_page_results(found, [], ())["errors"] == 1
    assert count_page_results(found, [], {"initial"})["errors"] == 0
