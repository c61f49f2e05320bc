"""Re-ranking by diffusion over the neighbour graph of a few hundred candidates.

Pictures of one subject can have a low cosine if hand, colour or pose differ, but a chain of close
neighbours often connects them. Only a query's nearest candidates are used, so the cost is
independent of the collection's size, and nothing is fitted or stored.
"""

from typing import Any

import numpy as np
from scipy.linalg import cholesky, get_lapack_funcs, solve_triangular
from scipy.sparse import csr_array

from drollery_core.numerics.types import FloatArray, IntArray

CANDIDATE_COUNT = 400
"""How many of the best candidates are re-ranked."""

SHRINKAGE = 12.0
NEIGHBOUR_COUNT = 12
ONE_SIDED_WEIGHT = 0.1
DIFFUSION_ALPHA = 0.95
DIRECT_WEIGHT = 0.1

_MIN_RIDGE = 0.1  # Keeps a set of near duplicates invertible in float32.


def compute_kernel(descriptors: FloatArray) -> FloatArray:
    """Return pairwise similarities, (n, n) with a unit diagonal, of unit vectors (n, d), n > 0."""
    return diffuse_similarities(compute_whitened_cosines(descriptors))


def compute_smoothed_kernel(descriptors: FloatArray) -> FloatArray:
    """Return `compute_kernel` with `smooth_cosines` applied first, n > 1: more accurate, slower.

    Smoothing damps the weak directions again, so the whitening can be stronger.
    """
    return diffuse_similarities(
        smooth_cosines(compute_whitened_cosines(descriptors, SHRINKAGE / 2))
    )


def diffuse_similarities(cosines: FloatArray) -> FloatArray:
    """Return (1 - w) (I - a W)^-1 + w K for cosines K, (n, n) (Zhou et al., 2004).

    W is K's neighbour graph, a is `DIFFUSION_ALPHA` and w is `DIRECT_WEIGHT`. The inverse is scaled
    to a unit diagonal. The result is positive definite.
    """
    diffused = _normalize_diagonal(
        _invert_matrix(_add_identity(1, -DIFFUSION_ALPHA * build_neighbour_graph(cosines)))
    )
    return (1 - DIRECT_WEIGHT) * diffused + DIRECT_WEIGHT * cosines


def smooth_cosines(cosines: FloatArray) -> FloatArray:
    """Return K - K L' (I + L K L')^-1 L K for cosines K, (n, n), scaled to a unit diagonal.

    L subtracts from each row the mean of its neighbours (Sindhwani, Niyogi and Belkin, 2005).
    Neighbours mostly share a subject, so this damps differences of hand, colour and pose.
    """
    graph = build_neighbour_graph(cosines)
    laplacian = csr_array(_add_identity(1, graph / -graph.sum(axis=1, keepdims=True)))
    offsets = laplacian @ cosines
    factor = cholesky(_add_identity(1, np.asarray(laplacian @ offsets.T)), lower=True)
    damped = solve_triangular(factor, offsets, lower=True)
    return _normalize_diagonal(cosines - damped.T @ damped)


def compute_whitened_cosines(descriptors: FloatArray, shrinkage: float = SHRINKAGE) -> FloatArray:
    """Return the cosines, (n, n), of the whitened rows of X, (n, d).

    The products are X (X'X + r I)^-1 X' = I - r (X X' + r I)^-1, where r is `shrinkage` times the
    rows' total variance. This damps what many candidates share, such as paper or a palette. The
    mean is damped and not subtracted, which also suits a text query: it is far from all pictures.
    """
    products = descriptors @ descriptors.T
    variance = float(products.diagonal().mean() - products.mean())
    ridge = max(shrinkage * variance, _MIN_RIDGE)
    return _normalize_diagonal(
        _add_identity(1, -ridge * _invert_matrix(_add_identity(ridge, products)))
    )


def build_neighbour_graph(cosines: FloatArray) -> FloatArray:
    """Return the symmetric weights D^-1/2 A D^-1/2, (n, n), where D has the row sums of A.

    A row's k-th nearest neighbour has the directed weight 1 / k, up to `NEIGHBOUR_COUNT`. A pair's
    weight is the smaller of its two, plus `ONE_SIDED_WEIGHT` of the difference, so that a hub
    cannot connect unrelated groups.
    """
    count = min(NEIGHBOUR_COUNT, len(cosines) - 1)
    weights = np.zeros_like(cosines)
    if not count:
        return weights
    others = cosines.copy()
    np.fill_diagonal(others, -np.inf)
    rows, nearest = np.arange(len(cosines)), np.empty((count, len(cosines)), np.intp)
    for rank, kth_nearest in enumerate(nearest, 1):
        others.argmax(axis=1, out=kth_nearest)
        weights[rows, kth_nearest], others[rows, kth_nearest] = 1 / rank, -np.inf
    directed = weights[rows, nearest], weights[nearest, rows]
    smaller, larger = np.minimum(*directed), np.maximum(*directed)
    weights[rows, nearest] = weights[nearest, rows] = smaller + ONE_SIDED_WEIGHT * (
        larger - smaller
    )
    return _scale_symmetrically(weights, weights.sum(axis=1) ** -0.5)


def select_candidates(scores: FloatArray) -> IntArray:
    """Return the indices of the `CANDIDATE_COUNT` highest `scores`, in descending order."""
    return np.argsort(-scores, kind="stable")[:CANDIDATE_COUNT]


def merge_rankings(scores: FloatArray, candidates: IntArray, rescored: FloatArray) -> FloatArray:
    """Return `scores` with `candidates` set to `rescored`, and the rest shifted below those."""
    result: FloatArray = scores.astype(np.float64) - scores[candidates].min() + rescored.min()
    result[candidates] = rescored
    return result


# These work in place, because allocation would cost as much as the arithmetic.


def _invert_matrix(matrix: FloatArray) -> FloatArray:
    """Invert a positive definite matrix by Cholesky factorization, which is faster than NumPy."""
    routines: Any = get_lapack_funcs(("potrf", "potri"), (matrix,))
    factorise, invert = routines
    factor, _ = factorise(matrix.T, lower=True, overwrite_a=True)
    lower, _ = invert(factor, lower=True, overwrite_c=True)
    inverse: FloatArray = np.add(lower.T, lower, order="C")
    np.fill_diagonal(inverse, lower.diagonal())
    return inverse


def _add_identity(factor: float, matrix: FloatArray) -> FloatArray:
    np.fill_diagonal(matrix, matrix.diagonal() + factor)
    return matrix


def _normalize_diagonal(matrix: FloatArray) -> FloatArray:
    return _scale_symmetrically(matrix, matrix.diagonal() ** -0.5)


def _scale_symmetrically(matrix: FloatArray, scales: FloatArray) -> FloatArray:
    matrix *= scales
    matrix *= scales[:, None]
    return matrix
