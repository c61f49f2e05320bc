"""Query point movement (Rocchio, 1971)."""

import numpy as np

from drollery_core.numerics.types import FloatArray


def move_query(
    query: FloatArray, relevant: FloatArray, irrelevant: FloatArray, beta: float, gamma: float
) -> FloatArray:
    """q + beta mean(relevant - q) - gamma mean(irrelevant - q): (size,) and (n, size) to (size,).

    This is Eq. 10 of Borghesani, Grana and Cucchiara (2010) with the query at the origin, where
    its alpha drops out. An empty set adds nothing.
    """
    moved = query.astype(np.float64)
    for judged, weight in ((relevant, beta), (irrelevant, -gamma)):
        if len(judged):
            moved += weight * (judged.mean(axis=0) - query)
    return moved


def score_with_rocchio(
    query: FloatArray,
    relevant: FloatArray,
    irrelevant: FloatArray,
    candidates: FloatArray,
    *,
    beta: float = 3.0,
    gamma: float = 3.0,
) -> FloatArray:
    """Return each candidate's dot product with the moved query. Descriptors have unit length."""
    return np.asarray(candidates @ move_query(query, relevant, irrelevant, beta, gamma))
