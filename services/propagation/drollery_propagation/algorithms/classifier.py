"""A calibrated multi-label classifier: a scorer, tag co-occurrence and Platt scaling."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_propagation.algorithms.calibration import Calibration
from drollery_propagation.algorithms.cooccurrence import TagCooccurrence
from drollery_propagation.algorithms.kernel_ridge import KernelRidgeScorer
from drollery_propagation.algorithms.labels import Labels, ScorerFactory
from drollery_propagation.algorithms.random_walk import RandomWalkScorer

METHODS: Mapping[str, ScorerFactory] = {
    "regression": KernelRidgeScorer,
    "random-walk": RandomWalkScorer,
}
"""The first is the default."""

THRESHOLD = 0.2
"""The probability from which a tag is `likely`. It is below 0.5 because tags are rare, and a
false positive costs a curator less than a false negative.
"""


class TagClassifier:
    def __init__(self, method: ScorerFactory, similarities: FloatArray, labels: Labels) -> None:
        self._labels = labels
        self._scorer = method(similarities, labels)
        self._cooccurrence = TagCooccurrence(labels)

    def predict_probabilities(
        self, similarities: FloatArray, rows: IntArray, known: BoolArray, tags: IntArray
    ) -> FloatArray:
        """Return (q, len(tags)) probabilities from (q, n) `similarities` and (q, m) `known` tags.

        `rows` holds each picture's index among the n examples, or -1. An example gets its
        leave-one-out score, because its own missing tag would otherwise count against it.
        """
        is_example, tagged = rows >= 0, known.any(axis=1)
        scores = np.where(
            is_example[:, None],
            self._scorer.leave_one_out_scores[np.ix_(rows, tags)],
            self._scorer.predict_scores(similarities, tags),
        )
        probabilities = np.empty(scores.shape)
        if not tagged.all():
            probabilities[~tagged] = self._visual_calibration.predict_probabilities(
                scores[~tagged], np.zeros(1), tags
            )
        if tagged.any():
            lifts = self._cooccurrence.compute_lifts(known[tagged], is_example[tagged], tags)
            probabilities[tagged] = self._cooccurrence_calibration.predict_probabilities(
                scores[tagged], lifts, tags
            )
        return probabilities

    @cached_property
    def _visual_calibration(self) -> Calibration:
        everywhere = np.ones_like(self._labels.positive)
        return Calibration(
            self._scorer.leave_one_out_scores, np.zeros(everywhere.shape), self._labels, everywhere
        )

    @cached_property
    def _cooccurrence_calibration(self) -> Calibration:
        positive = self._labels.positive
        lifts = self._cooccurrence.compute_lifts(
            positive, np.ones(len(positive), bool), np.arange(positive.shape[1])
        )
        accompanied = positive.sum(axis=1, keepdims=True) > positive
        return Calibration(self._scorer.leave_one_out_scores, lifts, self._labels, accompanied)
