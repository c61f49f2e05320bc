import numpy as np
import pytest

from drollery_core.numerics import colour_descriptor, von_mises
from drollery_features.extractors.colour import ColourExtractor
from drollery_search.indexes.colour import ColourIndex
from tests.features.drawings import create_drawing


@pytest.fixture(scope="module")
def descriptors():
    return np.array(
        [ColourExtractor().extract(create_drawing(48, 64, seed)) for seed in range(121)]
    )


def compute_reference_score(first, second):
    """The documented formula, one pair at a time."""
    shared = np.minimum(first, second)
    ours, theirs = (row[368:560].reshape(3, 64) + 1 / 255 for row in (first, second))
    nearness = 1 - np.hypot(*(ours - theirs)[:2]) / np.sqrt(2)
    spreads = np.minimum(ours[2], theirs[2]) / np.maximum(ours[2], theirs[2])
    mixtures = (row[560:].reshape(1, 2, 3) * (1, 2 * np.pi, 26) for row in (first, second))
    return (
        0.25 * shared[:128].sum() / 2
        + 0.25 * shared[128:208].sum()
        + 0.15 * shared[208:304].sum() / 16
        + 0.25 * shared[304:368] @ (nearness + spreads) / 2
        + 0.1 * (1 - von_mises.compute_mixture_distances(*mixtures).item())
    )


@pytest.mark.parametrize("share", [1, 0.5, 0.06])
@pytest.mark.parametrize("batch", [1, 120])
def test_the_order_is_that_of_brute_force(descriptors, share, batch):
    query, rows, index = descriptors[0], descriptors[1:], ColourIndex()
    for start in range(0, len(rows), batch):
        index.add(rows[start : start + batch])
    allowed = np.random.default_rng(batch).random(len(rows)) < share
    truth = np.array([compute_reference_score(query, row) for row in rows])
    order = [row for row in np.argsort(-truth) if allowed[row]]
    for count in (0, 1, 3, 20, 1000):
        result, scores = index.search_ranked(query, count, allowed)
        assert result.tolist() == order[:count]
        np.testing.assert_allclose(scores, truth[result], atol=1e-5)


def test_the_fusion_is_symmetric_and_under_its_ceiling(descriptors):
    codes = colour_descriptor.quantize_descriptors(descriptors[:30])
    scores = np.array([colour_descriptor.compute_similarity(code, codes) for code in codes])
    np.testing.assert_allclose(scores, scores.T, atol=1e-6)
    upper_bounds = np.array(
        [
            colour_descriptor.compute_upper_bound(code, colour_descriptor.split_blocks(codes))
            for code in codes
        ]
    )
    assert np.all(scores <= upper_bounds + 1e-7)


def test_the_map_keeps_unlike_pictures_further_apart(descriptors):
    codes = colour_descriptor.quantize_descriptors(descriptors)
    distances = ColourIndex().compute_distances(descriptors)
    assert not distances.diagonal().any()
    assert (
        np.corrcoef(distances[0, 1:], colour_descriptor.compute_similarity(codes[0], codes[1:]))[
            0, 1
        ]
        < -0.7
    )


def test_ties_go_by_row(descriptors):
    index = ColourIndex()
    index.add(descriptors[np.arange(9000) % 3])
    assert index.search_nearest(descriptors[1], 4, np.arange(9000) != 4)[0].tolist() == [
        1,
        7,
        10,
        13,
    ]


def test_bad_input_changes_nothing_and_the_rest_comes_back_exactly(descriptors):
    index = ColourIndex()
    index.add(descriptors[:4])
    for bad in (descriptors[:, 1:], descriptors * np.nan, descriptors + 1):
        with pytest.raises(ValueError, match="finite numbers"):
            index.add(bad)
    with pytest.raises(ValueError, match="mask of 4 rows"):
        index.search_nearest(descriptors[0], 1, np.ones(3, bool))
    with pytest.raises(IndexError):
        index.get_descriptors(np.array([4]))
    np.testing.assert_array_equal(index.get_descriptors(np.array([3, 0])), descriptors[[3, 0]])
