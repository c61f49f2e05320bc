"""An RBF support vector machine that can be fitted as a residual on another's decisions.

scikit-learn's solvers take no per-sample offset, which that needs.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, minimize

from drollery_core.numerics.types import BoolArray, FloatArray


@dataclass(frozen=True, eq=False)
class Svm:
    """f(x) = sum of coefficients[i] * kernel(vectors[i], x), positive for the true class."""

    vectors: FloatArray
    coefficients: FloatArray

    def compute_decisions(self, points: FloatArray) -> FloatArray:
        return np.asarray(compute_kernel(points, self.vectors) @ self.coefficients)

    def to_arrays(self, name: str) -> dict[str, FloatArray]:
        return {f"{name}.vectors": self.vectors, f"{name}.coefficients": self.coefficients}

    @classmethod
    def from_arrays(cls, name: str, arrays: Mapping[str, FloatArray]) -> Svm:
        return cls(arrays[f"{name}.vectors"], arrays[f"{name}.coefficients"])


def compute_kernel(a: FloatArray, b: FloatArray) -> FloatArray:
    """exp(-|a - b|^2 / depth) + 1, for standardised points. The 1 takes the place of a bias."""
    squared = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T
    return np.asarray(np.exp(squared / -a.shape[1]) + 1)


def fit_svm(
    points: FloatArray, labels: BoolArray, cost: float, prior: FloatArray | float = 0
) -> Svm:
    """Minimise |f|^2 / 2 + cost * sum(max(0, 1 - y (prior + f(x)))), in the dual by L-BFGS-B.

    `points` is (n, depth) and `labels` (n,). `prior` holds another SVM's decision values on
    them, so that f is the smallest correction to it.
    """
    points = points.astype(np.float32)
    signs = np.where(labels, 1.0, -1.0)
    gram, required_margins = compute_kernel(points, points).astype(np.float64), 1 - signs * prior

    def evaluate_dual(alpha: FloatArray) -> tuple[float, FloatArray]:
        margins = signs * (gram @ (signs * alpha))
        return float(alpha @ (margins / 2 - required_margins)), margins - required_margins

    alpha = np.zeros(len(points))
    if len(points):
        options = {"maxiter": 400, "ftol": 1e-8}
        alpha = minimize(
            evaluate_dual,
            alpha,
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(0, cost),
            options=options,
        ).x  # type: ignore[call-overload]
    support = alpha > 0
    return Svm(points[support], (signs * alpha)[support].astype(np.float32))
