import numpy as np
import pytest
from scipy import integrate, stats

from drollery_core.numerics import von_mises

ANGLES = np.arange(72) * 2 * np.pi / 72


def compute_density(component, angles):
    return stats.vonmises.pdf(angles, component[2], loc=component[1])


def compute_distance_by_integration(a, b):
    coefficient, _ = integrate.quad(
        lambda t: np.sqrt(compute_density(a, t) * compute_density(b, t)), -np.pi, np.pi
    )
    return np.sqrt(max(1 - coefficient, 0))


def create_mixtures(count, seed):
    rng = np.random.default_rng(seed)
    weights = rng.dirichlet((2, 2), count)
    return np.stack([weights, rng.uniform(-3, 3, (count, 2)), rng.uniform(0, 20, (count, 2))], -1)


def test_equation_10_is_the_integral_that_defines_it():
    for a, b in create_mixtures(8, seed=0):
        assert von_mises.compute_bhattacharyya_distance(a, b) == pytest.approx(
            compute_distance_by_integration(a, b), abs=1e-6
        )


def test_equation_10_stays_finite_for_sharp_peaks():
    a, b = np.array([1, 0, 5000.0]), np.array([1, np.pi, 5000.0])
    assert von_mises.compute_bhattacharyya_distance(a, b) == pytest.approx(1)


def test_equation_12_weighs_the_nearest_pair_and_the_other_pair():
    first, second = create_mixtures(3, seed=1), create_mixtures(2, seed=2)
    distances = von_mises.compute_mixture_distances(first, second)
    for i, j in np.ndindex(distances.shape):
        a, b = first[i], second[j]
        pair_distances = {
            (p, q): compute_distance_by_integration(a[p], b[q]) for p, q in np.ndindex(2, 2)
        }
        best = min(pair_distances, key=pair_distances.get)
        pairs = [best, (1 - best[0], 1 - best[1])]
        weights = [a[p, 0] * b[q, 0] for p, q in pairs]
        expected = np.average([pair_distances[pair] for pair in pairs], weights=weights)
        assert distances[i, j] == pytest.approx(expected, abs=1e-6)


def test_equation_12_is_symmetric_and_ignores_the_order_of_the_components():
    mixtures = create_mixtures(10, seed=3)
    distances = von_mises.compute_mixture_distances(mixtures, mixtures[:, ::-1])
    np.testing.assert_allclose(distances, distances.T, atol=1e-7)
    np.testing.assert_allclose(distances.diagonal(), 0, atol=1e-6)


@pytest.mark.parametrize("mean", [0.0, 1.0, 3.1, -2.0])
def test_em_recovers_a_mixture_in_any_quadrant(mean):
    true = np.array([(0.7, mean, 8), (0.3, mean + 2.5, 4)])
    histogram = sum(component[0] * compute_density(component, ANGLES) for component in true)
    (fitted,) = von_mises.fit_mixtures(histogram[None])
    np.testing.assert_allclose(fitted[:, 0], true[:, 0], atol=0.02)
    np.testing.assert_allclose(np.exp(1j * fitted[:, 1]), np.exp(1j * true[:, 1]), atol=0.03)
    np.testing.assert_allclose(fitted[:, 2], true[:, 2], rtol=0.12)


def test_an_empty_or_a_single_bin_gives_a_finite_mixture():
    assert np.isfinite(von_mises.fit_mixtures(np.stack([np.zeros(36), np.eye(36)[5]]))).all()
