import cv2
import numpy as np
import pytest
from skimage import data

from drollery_core.imaging.boxes import compute_intersection_area, compute_iou
from drollery_glyphs.algorithms.segmentation import (
    MAX_IMAGE_SIZE,
    Box,
    preprocess_page,
    segment_page,
)
from drollery_glyphs.algorithms.segmentation.preprocessing import estimate_skew
from tests.glyphs import synthetic_pages

PAGE_FACTORIES = {
    "vertical-rl": synthetic_pages.create_vertical_page,
    "horizontal-lr": synthetic_pages.create_two_column_page,
}


def segment_boxes(pixels, writing="vertical-rl", pictures=()):
    return [glyph.box for glyph in segment_page(preprocess_page(pixels, writing), pictures)]


def assert_same_in_order(actual, true):
    assert len(actual) == len(true)
    assert min(map(compute_iou, actual, true, strict=True)) >= 0.5


@pytest.mark.parametrize("writing", PAGE_FACTORIES)
@pytest.mark.parametrize(("scale", "degrees"), [(1, 0), (0.6, -2), (2, 3), (4.5, 1)])
def test_glyphs_come_in_reading_order_at_any_size_and_skew(writing, scale, degrees):
    scan = PAGE_FACTORIES[writing]().rescan(scale, degrees)
    assert_same_in_order(segment_boxes(scan.pixels, writing), scan.boxes)


def test_a_note_belongs_to_its_column():
    glyphs = segment_page(
        preprocess_page(synthetic_pages.create_vertical_page().pixels, "vertical-rl")
    )
    assert np.bincount([glyph.line for glyph in glyphs]).tolist() == [9, 9, 12, 9, 9]


@pytest.mark.parametrize("writing", PAGE_FACTORIES)
@pytest.mark.parametrize("degrees", [-3.5, 0, 1.2])
def test_skew_is_measured(writing, degrees):
    ink = 255 - PAGE_FACTORIES[writing]().rescan(1, degrees).pixels[..., 0]
    assert estimate_skew(ink, writing) == pytest.approx(-degrees, abs=0.5)


def test_a_large_scan_is_reduced_and_its_boxes_come_back():
    page = preprocess_page(
        synthetic_pages.create_vertical_page().rescan(5, 2).pixels, "vertical-rl"
    )
    boxes = [Box(0, 0, 30, 40), Box(1200, 2000, 240, 250)]
    assert max(page.ink.shape) < 1.1 * MAX_IMAGE_SIZE
    assert page.to_boxes(page.to_bounds(boxes)) == boxes


def test_grey_and_faded_scans_and_books_printed_in_red_are_cut():
    scan = synthetic_pages.create_vertical_page()
    grey = scan.pixels[..., 0]
    assert_same_in_order(segment_boxes(grey), scan.boxes)
    assert_same_in_order(segment_boxes(190 + grey // 4), scan.boxes)
    assert_same_in_order(
        segment_boxes(np.dstack([np.full_like(grey, 230), grey, grey])), scan.boxes
    )


def test_the_title_on_the_fold_is_no_part_of_the_text():
    scan = synthetic_pages.create_vertical_page()
    text = list(scan.boxes)
    for y in (40, 600):
        cv2.line(scan.pixels, (12, y), (50, y), synthetic_pages.INK, 5)
    for number in range(6):
        scan.draw_character(7 * number, 28, 200 + 45 * number, 29, np.random.default_rng(0))
    assert_same_in_order(segment_boxes(scan.pixels), text)


def test_a_column_is_kept_when_the_scan_lacks_its_outer_rule():
    scan = synthetic_pages.create_vertical_page()
    assert_same_in_order(segment_boxes(scan.pixels[:, :444]), scan.boxes)


def test_pictures_are_left_out():
    scan, picture = synthetic_pages.create_vertical_page(), Box(290, 40, 160, 250)
    remaining = [box for box in scan.boxes if not compute_intersection_area(box, picture)]
    assert_same_in_order(segment_boxes(scan.pixels, pictures=[picture]), remaining)
    assert segment_boxes(scan.pixels, pictures=[Box(0, 0, 500, 640)]) == []


@pytest.mark.parametrize("writing", PAGE_FACTORIES)
def test_pages_without_writing_have_no_glyphs(writing):
    rng = np.random.default_rng(0)
    pages = [
        np.full((600, 400, 3), 255, np.uint8),
        np.zeros((600, 400), np.uint8),
        np.zeros((1, 1, 3), np.uint8),
        rng.normal(200, 6, (600, 400)).astype(np.uint8),
        rng.integers(256, size=(300, 200, 3), dtype=np.uint8),
        rng.integers(256, size=(2, 9000), dtype=np.uint8),
        data.astronaut(),
        data.camera(),
    ]
    assert [segment_boxes(pixels, writing) for pixels in pages] == [[]] * len(pages)


def test_a_proposed_picture_is_left_out_unless_it_is_full_of_writing():
    scan = synthetic_pages.create_vertical_page()
    page, first = preprocess_page(scan.pixels, "vertical-rl"), scan.boxes[0]
    whole = (0, 0, *scan.pixels.shape[1::-1])
    sparse = (first[0], first[1] - 20 * first[3], first[2], 21 * first[3])

    assert_same_in_order([glyph.box for glyph in segment_page(page, proposals=[whole])], scan.boxes)
    assert_same_in_order(
        [glyph.box for glyph in segment_page(page, proposals=[sparse])], scan.boxes[1:]
    )
