"""The geometry of covariance matrices, after Borghesani, Grana and Cucchiara (2010), section 5.

Every matrix is symmetric and positive definite. All arithmetic is in float64.
"""

from collections.abc import Callable
from math import isqrt

import numpy as np

from drollery_core.numerics.types import FloatArray


def as_matrices(descriptors: FloatArray) -> FloatArray:
    """Read flattened matrices: (..., d * d) to (..., d, d)."""
    side = isqrt(descriptors.shape[-1])
    return descriptors.reshape(*descriptors.shape[:-1], side, side)


def compute_riemann_distance(base: FloatArray, matrices: FloatArray) -> FloatArray:
    """Förstner's distance (Eq. 4) from one matrix to many: (d, d) and (..., d, d) to (...).

    sqrt(sum(ln(l)^2)), over the generalised eigenvalues l of each pair.
    """
    log_values = np.log(np.linalg.eigvalsh(_whiten_matrices(base, matrices)))
    return np.asarray(np.linalg.norm(log_values, axis=-1))


def compute_tangent_vectors(base: FloatArray, matrices: FloatArray) -> FloatArray:
    """Coordinates in the tangent space at X (Eq. 8): (d, d) and (..., d, d) to (..., d(d+1)/2).

    vec(log(X^-1/2 Y X^-1/2)), where vec takes the upper triangle, times sqrt(2) off the diagonal.
    A vector's length is the matrix's distance from X. The curvature is non-positive, so two
    vectors are never further apart than their matrices.
    """
    rows, columns = np.triu_indices(len(base))
    log_values = _apply_to_eigenvalues(np.log, _whiten_matrices(base, matrices))
    return log_values[..., rows, columns] * np.where(rows == columns, 1, np.sqrt(2))


def compute_riemann_mean(
    matrices: FloatArray, tolerance: float = 1e-8, steps: int = 100
) -> FloatArray:
    """The matrix with the least sum of squared distances to the others: (n, d, d) to (d, d).

    Gradient descent from the log-Euclidean mean, until the mean tangent vector is shorter than
    `tolerance`. Full steps overshoot when the matrices lie far apart, so the step is the one that
    is best for a curvature between 1 and the mean of r coth(r), with r half the range of each
    matrix's log-eigenvalues.
    """
    centre = _apply_to_eigenvalues(np.exp, _apply_to_eigenvalues(np.log, matrices).mean(axis=0))
    for _ in range(steps):
        values, vectors = np.linalg.eigh(_whiten_matrices(centre, matrices))
        log_values = np.log(values)
        direction = _compose_matrices(log_values, vectors).mean(axis=0)
        if np.linalg.norm(direction) < tolerance:
            break
        radii = np.maximum(np.ptp(log_values, axis=-1) / 2, 1e-6)
        step = 2 / (1 + np.mean(radii / np.tanh(radii)))
        root = _apply_to_eigenvalues(np.sqrt, centre)
        centre = root @ _apply_to_eigenvalues(np.exp, step * direction) @ root
    return centre


def _whiten_matrices(base: FloatArray, matrices: FloatArray) -> FloatArray:
    inverse_root = _apply_to_eigenvalues(lambda values: values**-0.5, base)
    return np.asarray(inverse_root @ matrices @ inverse_root)


def _apply_to_eigenvalues(
    function: Callable[[FloatArray], FloatArray], matrices: FloatArray
) -> FloatArray:
    values, vectors = np.linalg.eigh(matrices.astype(np.float64, copy=False))
    return _compose_matrices(function(values), vectors)


def _compose_matrices(values: FloatArray, vectors: FloatArray) -> FloatArray:
    return np.asarray((vectors * values[..., None, :]) @ vectors.mT)
