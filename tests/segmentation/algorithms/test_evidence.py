"""The guard on retrained classifiers, with an engine whose block descriptors are the pixels."""

import numpy as np
import pytest

from drollery_segmentation.algorithms.changes import compute_changes
from drollery_segmentation.algorithms.evidence import (
    apply_supported_changes,
    collect_evidence,
    find_corrections,
)
from drollery_segmentation.algorithms.types import Layout, PageInput, Region, TrainingExample

RED, PINK, BLUE = (200, 0, 0), (200, 50, 50), (0, 0, 200)
LEFT, RIGHT, LARGE = (0, 0, 40, 40), (60, 0, 40, 40), (0, 50, 100, 100)


class PixelEngine:
    max_similar_distance = 0.5

    def describe_blocks(self, scan):
        return scan.pixels.astype(np.float32)


def draw_scan(colours):
    pixels = np.zeros((150, 100, 3), np.uint8)
    for (x, y, width, height), colour in colours.items():
        pixels[y : y + height, x : x + width] = colour
    return PageInput(pixels)


def create_regions(kind, *boxes):
    return tuple(Region.from_box(kind, box) for box in boxes)


def apply_correction(sample, proposed, colours, current, candidate):
    """Return the kind and box of each region that remains on another page."""
    changes = find_corrections(sample, [Layout(proposed, 1)])
    evidence = collect_evidence(PixelEngine(), [(sample, changes)])
    result = apply_supported_changes(
        PixelEngine(), draw_scan(colours), Layout(current, 1), Layout(candidate, 1), evidence
    )
    return {(region.kind, region.box) for region in result.regions}


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (create_regions("picture", (1, 1, 40, 40)), []),
        ((), ["delete picture"]),
        (create_regions("initial", LEFT), ["retype picture as initial"]),
        (create_regions("picture", (0, 0, 40, 60)), ["resize picture"]),
        (create_regions("picture", (0, 0, 40, 10)), ["shrink picture"]),
        (create_regions("picture", (0, 0, 20, 40), (20, 0, 20, 40)), ["split picture"]),
        (create_regions("ornament", (0, 0, 40, 5)), ["delete picture", "add ornament"]),
    ],
)
def test_each_difference_has_an_operation(after, expected):
    changes = compute_changes(create_regions("picture", LEFT), after)
    assert [change.operation for change in changes] == expected


def test_an_unconfirmed_proposal_is_not_a_deletion():
    sample = TrainingExample(draw_scan({}), (), (LEFT,), is_complete=False)
    (change,) = find_corrections(sample, [Layout(create_regions("picture", LEFT, RIGHT), 1)])
    assert [region.box for region in change.before] == [LEFT]


def test_a_deletion_removes_only_regions_of_similar_appearance_and_size():
    sample = TrainingExample(draw_scan({LEFT: RED}), (), (LEFT,), is_complete=True)
    colours = {LEFT: PINK, RIGHT: BLUE, LARGE: RED}
    current, slivers = (
        create_regions("picture", *colours),
        create_regions("ornament", (0, 50, 9, 9)),
    )

    result = apply_correction(sample, create_regions("picture", LEFT), colours, current, slivers)

    assert result == {("picture", RIGHT), ("picture", LARGE)}


def test_a_region_more_similar_to_a_confirmed_one_is_retained():
    scan, colours = draw_scan({LEFT: RED, RIGHT: PINK}), {LEFT: RED, RIGHT: PINK}
    sample = TrainingExample(scan, create_regions("picture", RIGHT), (LEFT,), is_complete=True)
    both = create_regions("picture", LEFT, RIGHT)
    assert apply_correction(sample, both, colours, both, ()) == {("picture", RIGHT)}


@pytest.mark.parametrize(
    "corrected", [create_regions("initial", LEFT), create_regions("picture", (0, 0, 40, 70))]
)
def test_retyping_or_resizing_deletes_no_similar_region(corrected):
    sample = TrainingExample(draw_scan({LEFT: RED}), corrected, (), is_complete=True)
    pictures = create_regions("picture", LEFT)
    assert apply_correction(sample, pictures, {LEFT: RED}, pictures, ()) == {("picture", LEFT)}


def test_drawing_adds_that_kind_only_and_never_inside_a_retained_picture():
    sample = TrainingExample(draw_scan({}), create_regions("initial", LEFT), (), is_complete=True)
    candidate = create_regions("initial", LEFT, (10, 60, 20, 20)) + create_regions("picture", RIGHT)

    result = apply_correction(sample, (), {}, create_regions("picture", LARGE), candidate)

    assert result == {("initial", LEFT), ("picture", LARGE)}
