import numpy as np

from drollery_core.imaging.box_matching import count_matches
from drollery_segmentation.algorithms.metrics import count_errors
from drollery_segmentation.algorithms.types import (
    MAX_TRAINING_EXAMPLES,
    Layout,
    PageInput,
    Region,
    TrainingExample,
    select_examples,
)

SCAN = PageInput(np.zeros((1, 1, 3), np.uint8))
HERE, THERE = (0, 0, 100, 100), (500, 500, 100, 100)


def create_layout(kind, *boxes):
    return Layout(tuple(Region.from_box(kind, box) for box in boxes), 1)


def test_boxes_match_one_to_one_from_half_their_union():
    assert count_matches([HERE, HERE], [HERE]) == 1
    assert count_matches([(0, 0, 50, 100)], [HERE]) == 1
    assert count_matches([(0, 0, 49, 100)], [HERE]) == 0
    assert count_matches([], [HERE]) == 0


def test_a_box_that_could_match_two_leaves_one_for_its_neighbour():
    assert count_matches([(10, 0, 100, 100), (-20, 0, 100, 100)], [HERE, (35, 0, 100, 100)]) == 2


def test_the_wrong_kind_is_both_missed_and_false():
    example = TrainingExample(SCAN, (Region.from_box("picture", HERE),), (), is_complete=True)
    assert count_errors(create_layout("picture", HERE), example) == 0
    assert count_errors(create_layout("initial", HERE), example) == 2


def test_on_a_page_not_reviewed_only_what_was_judged_counts():
    assert (
        count_errors(
            create_layout("picture", HERE, THERE),
            TrainingExample(SCAN, (), (HERE,), is_complete=False),
        )
        == 1
    )
    assert (
        count_errors(
            create_layout("picture", HERE, THERE),
            TrainingExample(SCAN, (), (HERE,), is_complete=True),
        )
        == 2
    )


def test_examples_are_subsampled_evenly():
    examples = [
        TrainingExample(SCAN, (), ((page, 0, 1, 1),), is_complete=False) for page in range(600)
    ]
    pages = [example.rejected[0][0] for example in select_examples(examples)]
    assert pages == list(range(0, 600, 600 // MAX_TRAINING_EXAMPLES))
