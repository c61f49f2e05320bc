"""Sammon's mapping (1969): a 2-D embedding that best preserves short distances."""

import numpy as np
from scipy.spatial.distance import cdist

from drollery_core.numerics.types import FloatArray

MAX_ITERATIONS = 150
TOLERANCE = 1e-4
_MIN_RELATIVE_DISTANCE = 0.02
"""A fraction of the mean distance. It separates duplicates, whose weight would be 1 / 0."""


def compute_layout(distances: FloatArray) -> FloatArray:
    """Map (n, n) distances D to (n, 2) points, with the first at the origin.

    Minimises the sum over pairs of (D - d)^2 / D, where d is the distance on the plane. It starts
    from classical scaling, and takes de Leeuw's majorising steps, each of which lowers the sum.
    """
    count = len(distances)
    if count < 2:
        return np.zeros((count, 2))
    targets = np.maximum(
        distances, _MIN_RELATIVE_DISTANCE * (distances.mean() or 1), dtype=np.float64
    )
    np.fill_diagonal(targets, 0)
    weights = _compute_reciprocal(targets)
    # The constant makes the Laplacian invertible, and changes nothing for centred points.
    solver = np.linalg.inv(_compute_laplacian(weights) + 1 / count)
    points, previous_stress = _compute_classical_scaling(targets), np.inf
    for _ in range(MAX_ITERATIONS):
        planar_distances = cdist(points, points)
        residuals: FloatArray = targets - planar_distances
        stress = float(np.vdot(weights, np.square(residuals)))
        if stress >= previous_stress * (1 - TOLERANCE):
            break
        points, previous_stress = (
            solver @ (_compute_laplacian(_compute_reciprocal(planar_distances)) @ points),
            stress,
        )
    return np.asarray(points - points[0])


def _compute_classical_scaling(distances: FloatArray) -> FloatArray:
    squares = distances**2
    # Without these annotations mypy tries NumPy's overloads for minutes.
    centred: FloatArray = squares - squares.mean(axis=0)
    row_means: FloatArray = centred.mean(axis=1, keepdims=True)
    products: FloatArray = (row_means - centred) / 2
    values, vectors = np.linalg.eigh(products)
    variances: FloatArray = np.maximum(values[:-3:-1], 0)
    points: FloatArray = vectors[:, :-3:-1] * np.sqrt(variances)
    # Points that start at the same position would never separate.
    jitter = np.random.default_rng(0).normal(size=points.shape)
    jitter *= float(distances.mean()) * 1e-6
    return points + jitter


def _compute_reciprocal(values: FloatArray) -> FloatArray:
    return np.asarray(np.divide(1, values, out=np.zeros_like(values), where=values > 0))


def _compute_laplacian(weights: FloatArray) -> FloatArray:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)
