"""Both engines, with their shipped weights, on the sample book, which training never sees."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from drollery_core.imaging.box_matching import count_matches
from drollery_core.imaging.boxes import compute_intersection_area, compute_iou
from drollery_core.storage.model_download import download_weights
from drollery_features.extractors.page_blocks import extract_block_features
from drollery_features.networks.dinov2 import Dinov2
from drollery_segmentation.algorithms.engines import ENGINES, is_no_worse
from drollery_segmentation.algorithms.metrics import count_errors
from drollery_segmentation.algorithms.types import PageInput, Region, TrainingExample


@pytest.fixture(scope="module")
def network():
    return Dinov2(download_weights().dinov2)


@pytest.fixture(scope="module", params=ENGINES)
def engine(request):
    return ENGINES[request.param]()


@pytest.fixture(scope="module")
def create_input(engine, network):
    return lambda pixels: PageInput(
        pixels, extract_block_features(network, pixels) if engine.needs_patches else None
    )


@pytest.fixture(scope="module")
def pages(drawn_book, create_input):
    """The first four pages, as fully labelled training examples."""
    return [
        TrainingExample(
            create_input(cv2.imdecode(np.frombuffer(page.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)),
            tuple(Region.from_box(figure.kind, figure.box) for figure in page.figures),
            rejected=(),
            is_complete=True,
        )
        for page in drawn_book[:4]
    ]


def list_boxes(layout, kind="picture"):
    return [region.box for region in layout.regions if region.kind == kind]


def reject_pictures(page):
    kept = tuple(region for region in page.regions if region.kind != "picture")
    return replace(page, regions=kept, rejected=tuple(list_boxes(page)))


@pytest.fixture(scope="module")
def no_pictures(engine, pages):
    """What is learnt from a curator who deletes every picture of three pages."""
    return engine.train([reject_pictures(page) for page in pages[:3]])


def test_it_finds_every_miniature_to_its_edge(engine, pages):
    for page in pages:
        predicted = list_boxes(engine.segment(page.page))
        assert len(predicted) == len(list_boxes(page))
        assert all(
            max(compute_iou(box, other) for other in predicted) > 0.9 for box in list_boxes(page)
        )


def test_it_finds_most_initials_and_the_text(engine, pages):
    for page in pages:
        layout, expected = engine.segment(page.page), list_boxes(page, "initial")
        assert 2 * count_matches(list_boxes(layout, "initial"), expected) >= len(expected)
        assert list_boxes(layout, "text")


def convert_to_grey(pixels):
    return cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def convert_to_bitonal(pixels):
    return np.where(convert_to_grey(pixels) > 140, 255, 0).astype(np.uint8)


def add_black_backdrop(pixels):
    return np.pad(pixels, ((0, 100), (0, 150), (0, 0)), constant_values=12)


@pytest.mark.parametrize("transform", [convert_to_grey, convert_to_bitonal, add_black_backdrop])
def test_it_copes_with_other_kinds_of_scan(engine, create_input, pages, transform):
    predicted, expected = (
        list_boxes(engine.segment(create_input(transform(pages[0].page.pixels)))),
        list_boxes(pages[0]),
    )
    assert count_matches(predicted, expected) == len(predicted) == len(expected)


def test_it_finds_the_pictures_of_a_double_page(engine, create_input, pages):
    left, right = pages[1:3]
    spread = np.hstack([left.page.pixels, right.page.pixels])
    shift = left.page.pixels.shape[1]
    expected = [*list_boxes(left), *((x + shift, y, w, h) for x, y, w, h in list_boxes(right))]
    predicted = list_boxes(engine.segment(create_input(cv2.resize(spread, None, fx=0.7, fy=0.7))))
    expected = [tuple(round(0.7 * number) for number in box) for box in expected]
    assert count_matches(predicted, expected) == len(predicted) == len(expected)


@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_page_has_no_figure(engine, create_input, level):
    layout = engine.segment(create_input(np.full((800, 600, 3), level, np.uint8)))
    assert not list_boxes(layout) + list_boxes(layout, "initial")


@pytest.mark.parametrize("size", [(1, 1), (3, 1600), (1600, 40), (30, 20)])
def test_regions_lie_inside_an_image_of_any_shape(engine, create_input, size):
    pixels = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    layout = engine.segment(create_input(pixels))
    assert 0 <= layout.certainty <= 1
    for region in layout.regions:
        assert (
            compute_intersection_area(region.box, (0, 0, *size[::-1]))
            == region.box[2] * region.box[3]
            > 0
        )


def test_corrections_carry_over_to_a_page_that_was_not_reviewed(engine, pages, no_pictures):
    assert list_boxes(engine.segment(pages[3].page))
    assert not list_boxes(engine.segment(pages[3].page, no_pictures))


def test_a_model_is_adopted_only_if_it_does_no_worse(engine, pages, no_pictures):
    assert is_no_worse(engine, [reject_pictures(pages[0])], no_pictures, None)
    assert not is_no_worse(engine, pages[:1], no_pictures, None)


def test_confirming_one_picture_does_not_unlearn_the_rest(engine, pages):
    picture = Region.from_box("picture", list_boxes(pages[0])[0])
    adaptation = engine.train([TrainingExample(pages[0].page, (picture,), (), is_complete=False)])
    for page in pages:
        before, after = (
            count_errors(engine.segment(page.page, a), page) for a in (None, adaptation)
        )
        assert after <= before + 1


def test_training_is_deterministic(engine, pages, no_pictures):
    assert engine.train([reject_pictures(page) for page in pages[:3]]) == no_pictures


def test_examples_without_labels_give_no_adaptation(engine, pages):
    assert engine.train([]) is None
    assert engine.train([TrainingExample(pages[0].page, (), (), is_complete=False)]) is None


def test_the_learned_engine_refuses_a_scan_without_patches():
    with pytest.raises(ValueError, match="patches"):
        ENGINES["learned"]().segment(PageInput(np.zeros((10, 10, 3), np.uint8)))
