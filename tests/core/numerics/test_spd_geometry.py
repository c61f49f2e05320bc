import numpy as np
import pytest
from pyriemann.geometry.distance import distance_riemann
from pyriemann.geometry.mean import mean_riemann
from pyriemann.geometry.tangentspace import tangent_space
from scipy.spatial.distance import pdist

from drollery_core.numerics import spd_geometry

pytestmark = pytest.mark.parametrize("seed", range(4))


def create_covariances(seed, count=20, spread=1.0):
    random = np.random.default_rng(seed)
    axes = np.linalg.qr(random.normal(size=(count, 7, 7))).Q
    return axes * np.exp(spread * random.normal(size=(count, 1, 7))) @ axes.mT


def compute_all_distances(matrices):
    return np.array(
        [spd_geometry.compute_riemann_distance(matrix, matrices) for matrix in matrices]
    )


def test_distances_agree_with_pyriemann(seed):
    matrices = create_covariances(seed)
    expected = [distance_riemann(matrices[0], matrix) for matrix in matrices[1:]]
    np.testing.assert_allclose(
        spd_geometry.compute_riemann_distance(matrices[0], matrices[1:]), expected
    )


def test_tangent_vectors_agree_with_pyriemann(seed):
    matrices = create_covariances(seed)
    vectors = spd_geometry.compute_tangent_vectors(matrices[0], matrices)
    np.testing.assert_allclose(vectors, tangent_space(matrices, matrices[0]), atol=1e-9)


def test_the_mean_agrees_with_pyriemann(seed):
    matrices = create_covariances(seed)
    np.testing.assert_allclose(
        spd_geometry.compute_riemann_mean(matrices), mean_riemann(matrices), atol=1e-6
    )


def test_the_distance_is_a_metric(seed):
    distances = compute_all_distances(create_covariances(seed))
    np.testing.assert_allclose(distances, distances.T, atol=1e-9)
    np.testing.assert_allclose(distances.diagonal(), 0, atol=1e-9)
    assert np.all(distances[:, None, :] <= distances[:, :, None] + distances + 1e-9)


def test_the_distance_ignores_inversion_and_linear_changes_of_the_features(seed):
    matrices = create_covariances(seed)
    change = np.random.default_rng(seed).normal(size=(7, 7))
    for changed in (np.linalg.inv(matrices), change @ matrices @ change.T):
        np.testing.assert_allclose(
            compute_all_distances(changed), compute_all_distances(matrices), atol=1e-6
        )


def test_a_tangent_vector_is_as_long_as_the_distance_from_its_base(seed):
    matrices = create_covariances(seed)
    lengths = np.linalg.norm(spd_geometry.compute_tangent_vectors(matrices[0], matrices), axis=1)
    np.testing.assert_allclose(
        lengths, spd_geometry.compute_riemann_distance(matrices[0], matrices), atol=1e-9
    )


def test_tangent_vectors_are_never_further_apart_than_their_matrices(seed):
    matrices = create_covariances(seed)
    bounds = pdist(spd_geometry.compute_tangent_vectors(matrices[0], matrices))
    assert np.all(bounds <= compute_all_distances(matrices)[np.triu_indices(20, 1)] + 1e-9)


@pytest.mark.parametrize("count", [1, 2, 20])
def test_tangent_vectors_cancel_at_the_mean_even_of_scattered_matrices(seed, count):
    matrices = create_covariances(seed, count, spread=4)
    tangents = spd_geometry.compute_tangent_vectors(
        spd_geometry.compute_riemann_mean(matrices), matrices
    )
    np.testing.assert_allclose(tangents.mean(axis=0), 0, atol=1e-5)
