"""Kernel ridge regression on the judgements."""

from collections.abc import Callable

import numpy as np

from drollery_core.numerics import diffusion
from drollery_core.numerics.types import FloatArray


def score_with_rbf_kernel(
    query: FloatArray,
    relevant: FloatArray,
    irrelevant: FloatArray,
    candidates: FloatArray,
    *,
    sharpness: float = 2.0,
    ridge: float = 0.1,
) -> FloatArray:
    """Score `candidates` by kernel ridge regression: k(c, X) (k(X, X) + ridge I)^-1 y.

    k(a, b) = exp(-sharpness |a - b|^2 / 2). y is 1 for the query and the relevant examples, and 0
    for the irrelevant ones. Unlike query point movement, this can favour several clusters.
    `query` is (size,), the other arrays are (n, size), and the result is (len(candidates),).
    """

    def compute_kernel(first: FloatArray, second: FloatArray) -> FloatArray:
        distances = compute_squared_distances(first, second)
        return np.asarray(np.exp(-sharpness / 2 * distances), np.float64)

    examples = np.vstack([query, *relevant, *irrelevant])
    targets = (np.arange(len(examples)) <= len(relevant)).astype(np.float64)
    weights = _solve_ridge(compute_kernel(examples, examples), targets, ridge)
    return np.asarray(compute_kernel(candidates, examples) @ weights)


def score_with_graph_kernel(
    query: FloatArray,
    relevant: FloatArray,
    irrelevant: FloatArray,
    candidates: FloatArray,
    *,
    kernel: Callable[[FloatArray], FloatArray] = diffusion.compute_kernel,
    negative_weight: float = 0.3,
    ridge: float = 0.1,
    shrinkage: float = 0.5,
) -> FloatArray:
    """Rescore the best candidates of `score_with_rbf_kernel` with a graph diffusion `kernel`.

    Judgements then propagate along chains of neighbours. The target of irrelevant examples is
    -`negative_weight`. Descriptors must have unit length, and `candidates` must exclude the judged
    pictures, whose strongest edge would lead to their own duplicate node.
    """
    rbf_scores = score_with_rbf_kernel(query, relevant, irrelevant, candidates)
    pool = diffusion.select_candidates(rbf_scores)
    targets = np.repeat([1, -negative_weight], [1 + len(relevant), len(irrelevant)])
    nodes = np.vstack([query, *relevant, *irrelevant, candidates[pool]])
    gram = kernel(damp_positive_variance(nodes, nodes[: 1 + len(relevant)], shrinkage))
    train_gram, test_gram = np.split(gram[:, : len(targets)], [len(targets)])
    return diffusion.merge_rankings(
        rbf_scores, pool, test_gram @ _solve_ridge(train_gram, targets, ridge)
    )


def damp_positive_variance(
    descriptors: FloatArray, positive: FloatArray, shrinkage: float
) -> FloatArray:
    """Damp the directions in which the `positive` examples vary, as those cannot be relevant.

    Return X (I + C'C / shrinkage)^-1 with rows of unit length, where X is the (n, size)
    `descriptors` and C is the centred (p, size) `positive`.
    """
    centred = positive - positive.mean(axis=0)
    damped = descriptors - descriptors @ centred.T @ _solve_ridge(
        centred @ centred.T, centred, shrinkage
    )
    return np.asarray(damped / np.linalg.norm(damped, axis=1, keepdims=True))


def compute_squared_distances(first: FloatArray, second: FloatArray) -> FloatArray:
    """Return (n, m) distances for (n, size) and (m, size). One matmul: far faster than `cdist`."""
    squares = np.vecdot(first, first)[:, None] + np.vecdot(second, second)
    return np.asarray(np.maximum(squares - 2 * (first @ second.T), 0))


def _solve_ridge(kernel: FloatArray, targets: FloatArray, ridge: float) -> FloatArray:
    return np.linalg.solve(kernel + ridge * np.eye(len(kernel), dtype=kernel.dtype), targets)
