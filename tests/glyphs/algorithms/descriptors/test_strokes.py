import numpy as np

from drollery_glyphs.algorithms.descriptors import strokes
from drollery_glyphs.algorithms.descriptors.normalization import crop_glyphs
from drollery_glyphs.algorithms.descriptors.thinning import compute_skeleton
from drollery_glyphs.algorithms.segmentation import preprocess_page
from tests.glyphs import synthetic_pages

STEPS = (((0, 1), 2, 2), ((1, 0), 2, 2), ((1, -1), 3, 1), ((1, 1), 3, 1))
"""Heng, shu, pie and na: the step between pixels, their number, and the partition's level."""


def split_quadrants(points):
    y, x = np.mean(list(points), axis=0) if points else (0, 0)
    sides = ((False, False), (False, True), (True, False), (True, True))
    return [{p for p in points if (p[0] > y, p[1] > x) == side} for side in sides]


def count_ratios(skeleton):
    """The terms of Eq. 1, point by point."""
    points = {(y, x) for y, x in np.argwhere(skeleton).tolist()}
    areas = {
        1: split_quadrants(points),
        2: [part for q in split_quadrants(points) for part in split_quadrants(q)],
    }
    terms = []
    for (down, right), length, level in STEPS:
        runs = [{(y + n * down, x + n * right) for n in range(length)} for y, x in points]
        members = set().union(*(run for run in runs if run <= points))
        terms += [len(area & members) / max(len(area), 1) for area in areas[level]]
    return terms


def test_the_ratios_are_those_counted_point_by_point():
    rng = np.random.default_rng(0)
    skeletons = np.array(
        [compute_skeleton(rng.random((24, 24)) < share) for share in (0.5, 0, 0.01, 0.7)]
    )
    assert np.allclose(
        np.hstack(strokes.compute_element_ratios(skeletons)), [count_ratios(s) for s in skeletons]
    )


def test_the_bounding_square_keeps_the_aspect():
    ink = np.zeros((50, 200), np.uint8)
    ink[5:29, 20:116] = 255
    square = strokes.crop_bounding_square(ink)
    assert square[18:30].all()
    assert square.sum() == 12 * strokes.SIDE


def test_the_printed_equation_sums_each_element_over_its_areas():
    scan = synthetic_pages.create_vertical_page()
    inks = crop_glyphs(preprocess_page(scan.pixels, "vertical-rl"), scan.boxes)
    terms, sums = (
        strokes.extract_features(inks, "vertical-rl", accumulated=a) for a in (False, True)
    )
    for part in (slice(0, 16), slice(16, 32), slice(32, 36), slice(36, 40)):
        assert np.allclose(sums[:, part], terms[:, part].cumsum(axis=1))
