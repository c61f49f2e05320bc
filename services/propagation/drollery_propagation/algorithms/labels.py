"""Training labels, their weights, and the interface of a scoring method."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray

REJECTION_WEIGHT = 2.0
"""The weight of an explicit rejection. A tag that a tagged picture merely lacks weighs 1."""
MAX_UNTAGGED_WEIGHT, MAX_UNTAGGED_TOTAL = 0.5, 120.0
"""The most weight that an untagged picture has, and that they have together, over all tags."""


@dataclass(frozen=True)
class Labels:
    """Both are (n pictures, m tags)."""

    positive: BoolArray
    rejected: BoolArray

    @cached_property
    def picture_weights(self) -> FloatArray:
        """Return (n,) weights. An untagged picture is a weak negative for every tag.

        Otherwise a museum with one tag would have it suggested everywhere. With more tags, the
        tagged pictures supply the negatives, so this weight falls.
        """
        untagged = ~self.positive.any(axis=1)
        untagged_weight = min(MAX_UNTAGGED_WEIGHT, MAX_UNTAGGED_TOTAL / self.positive.size)
        return np.where(untagged, untagged_weight, 1.0)

    @cached_property
    def weights(self) -> FloatArray:
        """Return the (n, m) weight of each picture for each tag."""
        return np.where(self.rejected, REJECTION_WEIGHT, self.picture_weights[:, None])

    @cached_property
    def priors(self) -> FloatArray:
        """Return the (m,) fraction of pictures with each tag, strictly between 0 and 1."""
        return np.asarray((self.positive.sum(axis=0) + 0.5) / (self.weights.sum(axis=0) + 1))


type Tags = IntArray | slice
ALL = slice(None)


class Scorer(Protocol):
    """Its scores are on the scale of probabilities, but are not calibrated."""

    leave_one_out_scores: FloatArray
    """(n, m): each example's scores, as if it had been left out."""

    def predict_scores(self, similarities: FloatArray, tags: Tags = ALL) -> FloatArray:
        """Return a score column for each of `tags`, from (q, n) similarities to the examples."""


type ScorerFactory = Callable[[FloatArray, Labels], Scorer]
"""From the examples' (n, n) likenesses, and their labels."""
