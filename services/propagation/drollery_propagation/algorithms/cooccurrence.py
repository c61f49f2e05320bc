"""Tag co-occurrence, and mutually exclusive groups of tags."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_propagation.algorithms.labels import Labels

SMOOTHING = 5.0
"""Pseudo-count of the prior that two tags are independent."""


class TagCooccurrence:
    """The mean, over a picture's other tags k, of ln(P(tag | k) / P(tag)); 0 if it has none."""

    def __init__(self, labels: Labels) -> None:
        positive = labels.positive.astype(np.float32)
        self._priors = labels.priors
        self._pair_counts = positive.T @ positive

    def compute_lifts(self, known: BoolArray, is_example: BoolArray, tags: IntArray) -> FloatArray:
        """Return the (q, len(tags)) mean log lifts, given the (q, m) mask of `known` tags.

        `is_example` (q,) marks training examples, whose own tags are excluded from the counts.
        """
        rows = csr_array(known)
        unseen, with_tag, without_tag = (
            np.asarray(rows @ self._compute_lift_table(tags, *decrements))
            for decrements in ((0, 0), (1, 1), (0, 1))
        )
        own = np.where(known[:, tags], with_tag, without_tag)
        others = known.sum(axis=1, keepdims=True) - known[:, tags]
        return np.asarray(np.where(is_example[:, None], own, unseen) / np.maximum(others, 1))

    def _compute_lift_table(
        self, tags: IntArray, fewer_pairs: int, fewer_pictures: int
    ) -> FloatArray:
        pairs = np.maximum(self._pair_counts[:, tags] - fewer_pairs, 0)
        pictures = self._pair_counts.diagonal()[:, None] - fewer_pictures
        table = np.log((pairs / self._priors[tags] + SMOOTHING) / (pictures + SMOOTHING))
        table[tags, np.arange(len(tags))] = 0
        return np.asarray(table)


def normalize_exclusive_groups(
    probabilities: FloatArray, groups: Sequence[str]
) -> tuple[FloatArray, BoolArray]:
    """Scale each group's (q, m) `probabilities` to a sum of at most 1, and mark its maximum.

    A tag with no group is always marked.
    """
    scaled, is_maximum = probabilities.copy(), np.ones(probabilities.shape, bool)
    for group in set(groups) - {""}:
        columns = np.flatnonzero([tag_group == group for tag_group in groups])
        group_scores = probabilities[:, columns]
        scaled[:, columns] = group_scores / np.maximum(group_scores.sum(axis=1, keepdims=True), 1)
        is_maximum[:, columns] = columns == columns[group_scores.argmax(axis=1), None]
    return scaled, is_maximum
