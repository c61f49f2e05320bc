import numpy as np
import pytest

from drollery_glyphs.algorithms.descriptors import DEFAULT, DESCRIPTORS
from drollery_glyphs.algorithms.segmentation import Box, preprocess_page
from tests.glyphs import synthetic_pages

PAGE_FACTORIES = {
    "vertical-rl": synthetic_pages.create_vertical_page,
    "horizontal-lr": synthetic_pages.create_two_column_page,
}


def create_descriptors(scan, writing, name=DEFAULT, slack=0):
    boxes = [Box(x - slack, y - slack, w + 2 * slack, h + 2 * slack) for x, y, w, h in scan.boxes]
    return DESCRIPTORS[name].describe(preprocess_page(scan.pixels, writing), boxes)


@pytest.mark.parametrize(
    ("writing", "name", "share"),
    [
        ("vertical-rl", DEFAULT, 0.97),
        ("horizontal-lr", DEFAULT, 0.97),
        ("vertical-rl", "chen", 0.6),
    ],
)
def test_the_nearest_glyph_in_another_scan_is_the_same_one(writing, name, share):
    here, there = PAGE_FACTORIES[writing](0), PAGE_FACTORIES[writing](1).rescan(1.5, 2)
    rounded = np.round(127 * create_descriptors(there, writing, name))
    nearest = (create_descriptors(here, writing, name) @ rounded.T).argmax(axis=1)
    pairs = zip(here.texts, nearest, strict=True)
    assert np.mean([text == there.texts[n] for text, n in pairs if text in there.texts]) > share


@pytest.mark.parametrize("writing", PAGE_FACTORIES)
def test_a_loose_box_that_clips_its_neighbours_gives_the_same_vector(writing):
    scan = PAGE_FACTORIES[writing]()
    likeness = (
        create_descriptors(scan, writing) * create_descriptors(scan, writing, slack=13)
    ).sum(axis=1)
    assert np.quantile(likeness, 0.1) > 0.9


@pytest.mark.parametrize("writing", PAGE_FACTORIES)
@pytest.mark.parametrize("descriptor", DESCRIPTORS.values(), ids=DESCRIPTORS)
def test_any_box_has_a_unit_vector_or_with_no_ink_zeros(writing, descriptor):
    scan = PAGE_FACTORIES[writing]()
    page = preprocess_page(scan.pixels, writing)
    inked = [scan.boxes[0], Box(-50, -50, 5000, 5000)]
    empty = [Box(2, 2, 20, 20), Box(90, 90, 0, 0), Box(9000, 9000, 10, 10)]
    vectors = descriptor.describe(page, inked + empty)
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), [1, 1, 0, 0, 0])
    assert np.allclose(descriptor.describe(page, inked[:1]), vectors[:1], atol=1e-5)
    assert descriptor.describe(page, []).shape == (0, descriptor.size)
