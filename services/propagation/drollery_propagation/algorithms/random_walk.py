"""PrintArt's random walk (Carneiro and Costeira), as an expectation in place of samples."""

import numpy as np

from drollery_core.numerics.types import FloatArray
from drollery_propagation.algorithms.labels import ALL, Labels, Tags

STEP_COUNT = 2
EXPONENT = 5
"""Similarities are raised to this power, or the transition probabilities would be near uniform."""


class RandomWalkScorer:
    """A tag's score is the expected fraction of the walk's visits to examples with that tag.

    For a picture x the walker starts at j in proportion to Ix(j, x), and steps from i to j in
    proportion to Iy(i, j) Ix(i, j) Ix(j, x). Ix is visual similarity, and Iy sums the tags that two
    examples share, each weighted by its rarity. Having no tag counts as a tag.
    """

    def __init__(
        self,
        similarities: FloatArray,
        labels: Labels,
        *,
        step_count: int = STEP_COUNT,
        exponent: float = EXPONENT,
    ) -> None:
        self._positive, self._step_count, self._exponent = labels.positive, step_count, exponent
        self._weights = np.where(labels.rejected.any(axis=1), 1, labels.picture_weights)
        indicators = np.column_stack([labels.positive, ~labels.positive.any(axis=1)]).astype(float)
        tag_similarities = indicators / np.maximum(indicators.sum(axis=0), 1) @ indicators.T
        self._edges = tag_similarities * similarities**exponent
        np.fill_diagonal(self._edges, 0)
        self.leave_one_out_scores = self.predict_scores(
            similarities - np.diag(similarities.diagonal())
        )

    def predict_scores(self, similarities: FloatArray, tags: Tags = ALL) -> FloatArray:
        affinity = self._weights * similarities**self._exponent
        out_weights = affinity @ self._edges
        is_sink = out_weights == 0
        distribution = affinity / np.maximum(
            affinity.sum(axis=1, keepdims=True), np.finfo(float).tiny
        )
        visits = distribution.copy()
        for _ in range(self._step_count - 1):
            leaving = np.divide(
                distribution, out_weights, out=np.zeros_like(distribution), where=~is_sink
            )
            distribution = affinity * (leaving @ self._edges) + distribution * is_sink
            visits += distribution
        return np.asarray(visits @ self._positive[:, tags] / self._step_count)
