import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import pdist, squareform

from drollery_search.algorithms.sammon import compute_layout


def compute_stress(points, distances):
    return ((distances - pdist(points.reshape(-1, 2))) ** 2 / distances).sum() / distances.sum()


@pytest.mark.parametrize("seed", range(5))
def test_points_of_a_plane_keep_their_distances(seed):
    distances = pdist(np.random.default_rng(seed).normal(size=(12, 2)))

    points = compute_layout(squareform(distances))

    assert pdist(points) == pytest.approx(distances, abs=1e-3)
    assert not points[0].any()


@pytest.mark.parametrize("seed", range(5))
def test_a_general_optimiser_finds_little_more_to_gain(seed):
    distances = pdist(np.random.default_rng(seed).normal(size=(20, 6)))

    points = compute_layout(squareform(distances))

    best = minimize(compute_stress, points.ravel(), args=(distances,), method="L-BFGS-B").fun
    assert compute_stress(points, distances) < 1.05 * best


@pytest.mark.parametrize("count", [1, 2, 5])
def test_copies_are_set_apart(count):
    points = compute_layout(np.zeros((count, count)))

    assert points.shape == (count, 2)
    assert (pdist(points) > 0).all()
