"""Active learning: which pictures to judge next, and when to stop."""

import numpy as np

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_propagation.algorithms.classifier import TagClassifier
from drollery_propagation.algorithms.kernel_ridge import KernelRidgeScorer
from drollery_propagation.algorithms.kernels import CosineKernel
from drollery_propagation.algorithms.labels import Labels

MAX_JUDGED, UNJUDGED = 600, 100
"""The most examples per label, and the size of the unjudged sample used as weak negatives."""
BATCH_SIZE, MIN_EXPECTED_POSITIVES = 10, 0.2
"""Stop when the next batch is expected to hold fewer positives than this."""
MIN_NEGATIVES = 3 * BATCH_SIZE
"""A single positive may be an outlier, so do not stop before this many negatives."""


def predict_relevance(
    likeness: str, descriptors: FloatArray, positive: BoolArray, negative: BoolArray
) -> FloatArray:
    """Return each of the (n, size) `descriptors`' probability of relevance, from (n,) masks."""
    strata = [(positive, MAX_JUDGED), (negative, MAX_JUDGED), (~positive & ~negative, UNJUDGED)]
    examples = np.concatenate([_sample_evenly(mask, count) for mask, count in strata])
    similarities = CosineKernel(likeness, descriptors[examples])(descriptors)
    labels = Labels(positive[examples, None], negative[examples, None])
    rows = np.full(len(descriptors), -1)
    rows[examples] = np.arange(len(examples))
    classifier = TagClassifier(KernelRidgeScorer, similarities[examples], labels)
    return classifier.predict_probabilities(
        similarities, rows, np.zeros((len(rows), 1), bool), np.arange(1)
    )[:, 0]


def should_stop(probabilities: FloatArray, positive: BoolArray, negative: BoolArray) -> bool:
    unjudged = probabilities[~positive & ~negative]
    if positive.sum() == 1 and negative.sum() < MIN_NEGATIVES:
        return not len(unjudged)
    return bool(np.sort(unjudged)[-BATCH_SIZE:].sum() < MIN_EXPECTED_POSITIVES)


def _sample_evenly(mask: BoolArray, count: int) -> IntArray:
    rows = np.flatnonzero(mask)
    return rows[np.linspace(0, len(rows) - 1, min(count, len(rows)), dtype=int)]
