import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from drollery_core.numerics import diffusion
from drollery_feedback.algorithms.kernel_ridge import (
    damp_positive_variance,
    score_with_graph_kernel,
    score_with_rbf_kernel,
)
from drollery_search.indexes.subject import SubjectIndex


@pytest.mark.parametrize(("positive", "negative"), [(3, 5), (0, 4), (4, 0), (0, 0)])
def test_it_agrees_with_scikit_learn(positive, negative):
    rows = np.random.default_rng(positive).normal(size=(30, 8))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    examples = rows[: 1 + positive + negative]
    model = KernelRidge(alpha=0.2, kernel="rbf", gamma=1.5)
    expected = model.fit(examples, [1] * (1 + positive) + [0] * negative).predict(rows)
    actual = score_with_rbf_kernel(
        rows[0], examples[1 : 1 + positive], examples[1 + positive :], rows, sharpness=3, ridge=0.2
    )
    np.testing.assert_allclose(actual, expected)


def create_unit_vectors(count):
    rows = np.random.default_rng(0).normal(size=(count, 24))
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def test_on_the_graph_it_agrees_with_scikit_learn():
    rows = create_unit_vectors(60)
    kernel = diffusion.compute_kernel(damp_positive_variance(rows, rows[:3], 0.5))
    model = KernelRidge(alpha=0.2, kernel="precomputed").fit(kernel[:8, :8], [1] * 3 + [-0.5] * 5)
    actual = score_with_graph_kernel(
        rows[0], rows[1:3], rows[3:8], rows[8:], negative_weight=0.5, ridge=0.2
    )
    np.testing.assert_allclose(actual, model.predict(kernel[8:, :8]), atol=1e-4)


def test_damping_divides_by_the_scatter_of_the_right_pictures():
    rows = create_unit_vectors(20)
    expected = rows @ np.linalg.inv(np.eye(24) + 3 * np.cov(rows[:4].T) / 0.5)
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    np.testing.assert_allclose(damp_positive_variance(rows, rows[:4], 0.5), expected, atol=1e-6)


def test_without_judgements_the_order_is_that_of_a_search():
    rows = create_unit_vectors(diffusion.CANDIDATE_COUNT + 100)
    index = SubjectIndex()
    index.add(rows[1:])
    searched, _ = index.search_ranked(rows[0], len(index), np.ones(len(index), bool))
    scores = score_with_graph_kernel(rows[0], rows[:0], rows[:0], rows[1:])
    assert np.diff(scores[searched]).max() < 1e-6
