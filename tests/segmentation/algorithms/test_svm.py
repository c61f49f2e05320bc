import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC

from drollery_segmentation.algorithms.classic import svm


def sample_rings(count, seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(count, 3))
    return points, np.linalg.norm(points, axis=1) + rng.normal(0, 0.2, count) > 1.5


def test_it_finds_the_optimum_that_liblinear_finds_in_the_kernels_space():
    points, labels = sample_rings(150, seed=0)
    values, vectors = np.linalg.eigh(rbf_kernel(points))
    mapped = vectors * np.sqrt(np.maximum(values, 0))
    exact = LinearSVC(loss="hinge", C=2, tol=1e-7, max_iter=100_000, random_state=0)
    expected = exact.fit(mapped, labels).decision_function(mapped)
    np.testing.assert_allclose(
        svm.fit_svm(points, labels, 2).compute_decisions(points), expected, atol=0.02
    )


def test_it_decides_new_points_as_libsvm_does():
    (points, labels), (new, _) = sample_rings(300, seed=1), sample_rings(500, seed=2)
    expected = SVC(C=1, gamma="auto").fit(points, labels).predict(new)
    assert np.mean((svm.fit_svm(points, labels, 1).compute_decisions(new) > 0) == expected) > 0.98


def test_a_prior_that_is_right_needs_no_correction():
    points, labels = sample_rings(50, seed=3)
    correction = svm.fit_svm(points, labels, 1, prior=np.where(labels, 2.0, -2.0))
    assert not len(correction.vectors)
    assert not correction.compute_decisions(points).any()


def test_a_prior_that_is_wrong_is_overruled():
    points, labels = sample_rings(200, seed=4)
    prior = np.full(len(points), 1.5)
    corrected = prior + svm.fit_svm(points, labels, 10, prior).compute_decisions(points)
    assert np.mean((corrected > 0) == labels) > 0.85
