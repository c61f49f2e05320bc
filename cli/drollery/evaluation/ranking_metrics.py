"""Average precision of a ranking."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from sklearn.metrics import average_precision_score

from drollery_core.numerics.types import BoolArray, FloatArray


def compute_average_precision_from_flags(is_relevant: Sequence[bool], relevant_count: int) -> float:
    """Return AP = sum(precision at each relevant rank) / `relevant_count`.

    `is_relevant` is in rank order. scikit-learn divides by the number of relevant items that were
    retrieved, so its result is scaled by the recall: an item that was not retrieved counts 0.
    """
    if not (retrieved_count := sum(is_relevant)):
        return 0.0
    precision = average_precision_score(is_relevant, -np.arange(len(is_relevant)))
    return float(precision * retrieved_count / relevant_count)


def compute_average_precision(ranking: Iterable[object], relevant: Collection[object]) -> float:
    return compute_average_precision_from_flags([x in relevant for x in ranking], len(relevant))


def compute_average_precision_from_scores(scores: FloatArray, relevant: BoolArray) -> float:
    """Both arrays are (n,). Ties are ranked by index. The result is NaN if none is relevant."""
    flags = relevant[np.argsort(-scores, kind="stable")].astype(bool).tolist()
    return compute_average_precision_from_flags(flags, sum(flags)) if any(flags) else np.nan
