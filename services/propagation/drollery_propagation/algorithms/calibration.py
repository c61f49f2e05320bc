"""Platt scaling: one logistic regression for all tags, fitted to leave-one-out scores.

A shared curve needs far fewer examples than one per tag. scikit-learn's LogisticRegression has
neither coefficient bounds nor a non-zero prior mean, which keep it valid with few or no examples.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_propagation.algorithms.labels import Labels

_PRIOR_COEFFICIENTS = np.array([2.5, 1.2, 0.3, 0.0])
"""For the standardised score, the tag's prior log odds, its co-occurrence lift, and 1."""
_BOUNDS = [(1.0, None), (0.0, None), (0.0, None), (None, None)]
"""Keeps the probability increasing in the score, whatever the examples."""
_PRIOR_STRENGTH = 3.0
_MAX_NEGATIVES = 10_000


class Calibration:
    def __init__(
        self, leave_one_out_scores: FloatArray, lifts: FloatArray, labels: Labels, cells: BoolArray
    ) -> None:
        """Fit on the entries of the (n, m) arrays that `cells` selects."""
        self._priors = labels.priors
        # A tag's only example, once left out, says nothing of how the tag is recognised.
        cells = cells & (labels.positive.sum(axis=0) > 1)
        positive, negative = (
            np.flatnonzero(cells & side) for side in (labels.positive, ~labels.positive)
        )
        stride = 1 + len(negative) // _MAX_NEGATIVES
        negative = np.random.default_rng(0).choice(negative, len(negative) // stride, replace=False)
        chosen = np.concatenate([positive, negative])
        cell = _, tags = np.unravel_index(chosen, cells.shape)
        truth = labels.positive[cell]
        weights = labels.weights[cell] * np.where(truth, 1, stride)
        signed_features = self._build_features(leave_one_out_scores[cell], lifts[cell], tags)
        signed_features[truth] *= -1

        def compute_loss(coefficients: FloatArray) -> tuple[float, FloatArray]:
            odds, offset = (
                np.exp(np.minimum(signed_features @ coefficients, 500)),
                coefficients - _PRIOR_COEFFICIENTS,
            )
            value = weights @ np.log(1 + odds) + _PRIOR_STRENGTH * offset @ offset / 2
            return float(value), (
                weights * odds / (1 + odds)
            ) @ signed_features + _PRIOR_STRENGTH * offset

        self._coefficients = minimize(
            compute_loss, _PRIOR_COEFFICIENTS, jac=True, method="L-BFGS-B", bounds=_BOUNDS
        ).x

    def predict_probabilities(
        self, scores: FloatArray, lifts: FloatArray, tags: IntArray
    ) -> FloatArray:
        """The arrays have a column for each of the `tags`."""
        return np.asarray(expit(self._build_features(scores, lifts, tags) @ self._coefficients))

    def _build_features(self, scores: FloatArray, lifts: FloatArray, tags: IntArray) -> FloatArray:
        priors = self._priors[tags]
        standard = (scores - priors) / np.sqrt(priors * (1 - priors))
        return np.stack(np.broadcast_arrays(standard, logit(priors), lifts, 1.0), axis=-1)
