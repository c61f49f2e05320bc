"""The registry of feedback methods, by likeness and by name."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from drollery_core.numerics import colour_descriptor, diffusion, spd_geometry
from drollery_core.numerics.types import FloatArray
from drollery_feedback.algorithms.kernel_ridge import score_with_graph_kernel
from drollery_feedback.algorithms.warping import PLAIN_WARPING, QUERY_POINT_MOVEMENT, Warping

type FeedbackMethod = Callable[[FloatArray, FloatArray, FloatArray, FloatArray], FloatArray]
"""(query, relevant, irrelevant, candidates) to a score for each candidate; higher is better.

The query is a stored descriptor, (size,). The rest are (n, size), where n may be 0.
"""

type Embedding = Callable[[FloatArray, FloatArray], FloatArray]
"""Maps (query, descriptors) to points of a Euclidean space: (n, size) to (n, m)."""

MAX_EXAMPLES = 100
"""The most relevant examples, and the most irrelevant ones, that a method receives."""

_LIFT = 5.0


def embed_tangent(query: FloatArray, descriptors: FloatArray) -> FloatArray:
    """Project covariance descriptors to the tangent space at `query`."""
    return spd_geometry.compute_tangent_vectors(
        spd_geometry.as_matrices(query), spd_geometry.as_matrices(descriptors)
    )


def embed_lifted_tangent(query: FloatArray, descriptors: FloatArray) -> FloatArray:
    """Append the constant `_LIFT` to each tangent vector, and scale it to unit length."""
    points = np.pad(embed_tangent(query, descriptors), ((0, 0), (0, 1)), constant_values=_LIFT)
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True), np.float32)


def embed_hellinger(_query: FloatArray, descriptors: FloatArray) -> FloatArray:
    return colour_descriptor.apply_hellinger_map(descriptors)


def apply_embedding(embedding: Embedding, method: FeedbackMethod) -> FeedbackMethod:
    def score_candidates(
        query: FloatArray, relevant: FloatArray, irrelevant: FloatArray, candidates: FloatArray
    ) -> FloatArray:
        sets = (query, relevant, irrelevant, candidates)
        origin, positive, negative, points = (
            embedding(query, s.reshape(-1, len(query))) for s in sets
        )
        return method(origin[0], positive, negative, points)

    return score_candidates


def pin_judged_results(method: FeedbackMethod) -> FeedbackMethod:
    """Wrap `method` so that relevant candidates rank first and irrelevant ones last.

    Every method smooths over its examples, so none guarantees that. Judged candidates are ordered
    by distance to the query. `method` scores the rest from a bounded sample of the judgements,
    because its cost can be cubic in their number.
    """

    def score_candidates(
        query: FloatArray, relevant: FloatArray, irrelevant: FloatArray, candidates: FloatArray
    ) -> FloatArray:
        if not len(candidates):
            return np.empty(0)
        labels = _compute_labels(relevant, irrelevant, candidates)
        judged = labels != 0
        result = np.zeros(len(candidates))
        if not judged.all():
            result[~judged] = method(
                query, _sample_examples(relevant), _sample_examples(irrelevant), candidates[~judged]
            )
        proximity = 1 / (1 + np.linalg.norm(candidates[judged] - query, axis=1))
        result[judged] = np.where(labels[judged] > 0, result.max(), result.min() - 2) + proximity
        return result

    return score_candidates


def _compute_labels(
    relevant: FloatArray, irrelevant: FloatArray, candidates: FloatArray
) -> FloatArray:
    """Label each candidate: 1 if relevant, -1 if irrelevant, and 0 if neither or both."""
    positive, negative = (set(_build_row_keys(judged)) for judged in (relevant, irrelevant))
    return np.array(
        [(key in positive) - (key in negative) for key in _build_row_keys(candidates)], float
    )


def _build_row_keys(descriptors: FloatArray) -> list[bytes]:
    return [row.tobytes() for row in descriptors.astype(np.float32, copy=False)]


def _sample_examples(judged: FloatArray) -> FloatArray:
    count = min(len(judged), MAX_EXAMPLES)
    return np.asarray(judged[np.linspace(0, len(judged) - 1, count).astype(int)])


METHODS: Mapping[str, FeedbackMethod] = {
    "subject": pin_judged_results(
        partial(score_with_graph_kernel, kernel=diffusion.compute_smoothed_kernel, shrinkage=1.5)
    ),
    "style": pin_judged_results(apply_embedding(embed_lifted_tangent, score_with_graph_kernel)),
    "colour": pin_judged_results(apply_embedding(embed_hellinger, score_with_graph_kernel)),
}
"""The default method of each likeness: the most accurate in the benchmarks."""

WARPING_METHODS = {
    "warping": Warping(),
    "plain-warping": PLAIN_WARPING,
    "query-point-movement": QUERY_POINT_MOVEMENT,
}
EUCLIDEAN_EMBEDDINGS: Mapping[str, Embedding] = {"style": embed_tangent, "colour": embed_hellinger}


def get_method(likeness: str, name: str) -> FeedbackMethod:
    """Return the warping method `name` if there is one, else the default method of `likeness`."""
    if name not in WARPING_METHODS:
        return METHODS[likeness]
    embedding = EUCLIDEAN_EMBEDDINGS.get(likeness)
    return pin_judged_results(
        apply_embedding(embedding, WARPING_METHODS[name]) if embedding else WARPING_METHODS[name]
    )
