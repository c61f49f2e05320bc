"""Kernel ridge regression, for all tags at once."""

import numpy as np
from scipy.linalg import inv

from drollery_core.numerics.types import FloatArray
from drollery_propagation.algorithms.labels import ALL, Labels, Tags

RIDGE = 0.2


class KernelRidgeScorer:
    """score = prior + k H (y - prior), with H = (K + RIDGE / weights)^-1 and K of shape (n, n).

    The leave-one-out score of example i is y_i - (H (y - prior))_i / H_ii. All tags share H, with a
    Woodbury correction for their rejections. scikit-learn's KernelRidge offers neither.
    """

    def __init__(self, similarities: FloatArray, labels: Labels) -> None:
        ridges = (RIDGE / labels.picture_weights).astype(similarities.dtype)
        inverse = inv(similarities + np.diag(ridges), assume_a="pos")  # type: ignore[call-overload]
        self._priors = labels.priors
        self._duals = inverse @ (labels.positive - labels.priors).astype(inverse.dtype)
        diagonals = np.repeat(inverse.diagonal()[:, None], len(labels.priors), axis=1)
        for tag in np.flatnonzero(labels.rejected.any(axis=0)):
            rows = np.flatnonzero(labels.rejected[:, tag])
            shifts = RIDGE / labels.weights[rows, tag] - ridges[rows]
            gains = np.linalg.solve(
                np.diag(1 / shifts) + inverse[np.ix_(rows, rows)], inverse[rows]
            )
            self._duals[:, tag] -= gains.T @ self._duals[rows, tag]
            diagonals[:, tag] -= (gains * inverse[rows]).sum(axis=0)
        self.leave_one_out_scores: FloatArray = labels.positive - self._duals / diagonals

    def predict_scores(self, similarities: FloatArray, tags: Tags = ALL) -> FloatArray:
        return np.asarray(self._priors[tags] + similarities @ self._duals[:, tags])
