"""The step that both engines end in, given perfect blocks."""

import numpy as np
import pytest

from drollery_core.imaging.boxes import compute_iou
from drollery_segmentation.algorithms.block_predictions import (
    BLANK,
    CLASSES,
    PICTURE,
    BlockPredictions,
    build_example_targets,
    rasterize_targets,
)
from drollery_segmentation.algorithms.box_refinement import refine_box
from drollery_segmentation.algorithms.postprocessing import extract_layout
from drollery_segmentation.algorithms.types import PageInput, Region, TrainingExample

SIZE, GRID = (800, 600), (80, 60)


def draw_page(*boxes):
    pixels = np.full((*SIZE, 3), 220, np.uint8)
    for x, y, width, height in boxes:
        pixels[y : y + height, x : x + width] = (40, 60, 150)
    return pixels


def create_predictions(regions, confidence=1.0):
    truth = rasterize_targets(regions, SIZE, GRID, np.arange(len(CLASSES)) == BLANK)
    return BlockPredictions(truth.allowed.astype(float), truth.core * confidence, truth.box_offsets)


def test_perfect_blocks_give_back_each_region():
    expected = [
        Region.from_box("picture", (103, 52, 301, 197)),
        Region.from_box("text", (100, 280, 400, 300)),
        Region.from_box("initial", (101, 304, 33, 28)),
        Region.from_box("ornament", (50, 620, 500, 150)),
        Region.from_box("picture", (250, 660, 70, 70)),
    ]
    layout = extract_layout(
        draw_page(expected[0].box, expected[4].box), create_predictions(expected)
    )
    assert [region.kind for region in layout.regions] == [region.kind for region in expected]
    assert all(
        compute_iou(a.box, b.box) > 0.95 for a, b in zip(layout.regions, expected, strict=True)
    )


def test_a_full_border_does_not_swallow_the_page_that_it_frames():
    bars = [(50, 50, 500, 60), (50, 110, 60, 580), (490, 110, 60, 580), (50, 690, 500, 60)]
    layout = extract_layout(
        draw_page(*bars), create_predictions([Region.from_box("ornament", bar) for bar in bars])
    )
    assert [region.box for region in layout.regions] == bars


def test_pictures_that_touch_stay_apart():
    boxes = [(100, 100, 200, 200), (300, 100, 150, 200)]
    layout = extract_layout(
        draw_page(*boxes), create_predictions([Region.from_box("picture", box) for box in boxes])
    )
    assert [region.box for region in layout.regions] == boxes


def test_a_gutter_finer_than_a_block_parts_one_box():
    panels = [(100, 100, 198, 200), (302, 100, 198, 200)]
    assert sorted(refine_box(draw_page(*panels), (97, 104, 405, 192), tolerance=10)) == panels


def test_a_rough_box_is_fitted_to_the_paint():
    box = (100, 100, 300, 200)
    assert refine_box(draw_page(box), (93, 106, 301, 201), tolerance=10) == [box]


def test_a_speck_of_core_that_claims_a_large_box_is_no_picture():
    blocks = create_predictions([Region.from_box("picture", (100, 100, 300, 300))])
    blocks.core[:] = 0
    blocks.core[14:16, 14:16] = 1
    assert not extract_layout(draw_page(), blocks).regions


def test_a_near_miss_makes_a_page_uncertain():
    picture = [Region.from_box("picture", (100, 100, 300, 300))]
    sure, missed = (
        extract_layout(draw_page(), create_predictions(picture, confidence))
        for confidence in (1, 0.52)
    )
    assert not missed.regions
    assert missed.certainty < 0.6
    assert sure.certainty == pytest.approx(1)


@pytest.mark.parametrize("is_complete", [False, True])
def test_the_background_is_unlabelled_until_the_page_is_reviewed(is_complete):
    drawn, deleted = Region.from_box("picture", (0, 0, 200, 200)), (300, 0, 200, 200)
    example = TrainingExample(PageInput(draw_page()), (drawn,), (deleted,), is_complete)
    allowed = build_example_targets(example, GRID).allowed
    assert np.flatnonzero(allowed[10, 10]).tolist() == [PICTURE]
    assert not allowed[10, 40, PICTURE]
    assert allowed[60, 30, PICTURE] != is_complete
