import numpy as np
import pytest

from drollery_core.numerics import colour_descriptor
from drollery_features.algorithms.resize import resize_image
from drollery_features.extractors import colour
from tests.features.drawings import create_drawing


def extract_codes(*pictures):
    return colour_descriptor.quantize_descriptors(
        np.array([colour.ColourExtractor().extract(p) for p in pictures])
    )


@pytest.mark.parametrize(
    "picture",
    [
        create_drawing(1, 1),
        create_drawing(512, 1),
        0 * create_drawing(40, 60),
        create_drawing(90, 70)[:, ::-1, [0, 0, 0]],
    ],
)
def test_any_picture_is_wholly_like_itself(picture):
    descriptor = colour.ColourExtractor().extract(picture)
    assert (descriptor.shape, descriptor.dtype) == ((colour_descriptor.SIZE,), np.float32)
    assert np.linalg.norm(colour_descriptor.apply_hellinger_map(descriptor)) == pytest.approx(1)
    rows = extract_codes(picture)
    np.testing.assert_array_equal(colour_descriptor.dequantize_descriptors(rows[0]), descriptor)
    assert colour_descriptor.compute_similarity(rows[0], rows) == pytest.approx([1])


def test_size_matters_less_than_layout_and_layout_less_than_colour():
    picture = create_drawing(300, 260)
    rows = extract_codes(
        picture, resize_image(picture, 170, 150), picture[::-1, ::-1], picture[..., ::-1]
    )
    assert np.all(np.diff(colour_descriptor.compute_similarity(rows[0], rows)) < 0)


def test_the_correlogram_tells_patches_from_specks_of_the_same_colours():
    y, x = np.indices((96, 96))
    halves, specks = colour.compute_correlogram(x // 48), colour.compute_correlogram((x + y) % 2)
    assert halves[:, :2].min() > 0.95
    assert not specks.any()


def test_each_colour_has_its_count_its_place_and_its_spread():
    colours = np.random.default_rng(0).integers(3, size=(20, 30))
    counts, places = colour.compute_spatial_chromatic_histogram(colours)
    y, x = ((np.argwhere(colours == 2) + 0.5) / (20, 30)).T
    assert counts[2] == len(x)
    assert places[:, 2] == pytest.approx([x.mean(), y.mean(), np.sqrt(x.var() + y.var())])


def test_greys_with_a_faint_cast_share_a_bin_and_strong_colours_do_not():
    def find_largest_bin(*rgb):
        return colour.compute_hsv_histogram(np.array([[rgb]], np.uint8)).argmax()

    assert find_largest_bin(110, 105, 105) == find_largest_bin(105, 105, 110)
    assert (
        find_largest_bin(200, 20, 30)
        == find_largest_bin(200, 30, 20)
        != find_largest_bin(20, 20, 200)
    )


@pytest.mark.parametrize(("axis", "kind", "doubled"), [(1, 1, np.pi), (0, 2, 0)])
def test_stripes_show_in_the_edges_and_in_the_mixture(axis, kind, doubled):
    stripes = 128 + 100 * np.sin(np.indices((96, 96), np.float32)[axis] * 0.7)
    assert np.all(colour.compute_edge_histograms(stripes).argmax(axis=1) == kind)
    _, mean, _ = max(colour.fit_direction_mixture(stripes).tolist())
    assert np.cos(mean - doubled) > 0.99
