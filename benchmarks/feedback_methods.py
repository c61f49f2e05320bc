"""Tunes feature space warping by exhaustive search, and compares the feedback methods.

    uv run python -m benchmarks.feedback_methods [--likeness NAME]...

The first 10 hits of a search are judged by their labels, and left out of the new ranking (residual
MAP). Each method's parameters are those that do best on every other class of both sets.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from benchmarks.labelled import PICTURES, SETS, LabelledSet
from benchmarks.report import print_table
from drollery.evaluation.ranking_metrics import compute_average_precision_from_scores
from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_feedback.algorithms.kernel_ridge import score_with_rbf_kernel
from drollery_feedback.algorithms.registry import (
    METHODS,
    Embedding,
    FeedbackMethod,
    embed_hellinger,
    embed_lifted_tangent,
    embed_tangent,
)
from drollery_feedback.algorithms.rocchio import score_with_rocchio
from drollery_feedback.algorithms.warping import QUERY_POINT_MOVEMENT, Warping
from drollery_search.indexes.registry import INDEXES

JUDGED_COUNT = 10
BETAS = (0.5, 1, 2)
GAMMAS = (0, 0.5, 1, 2)
STRENGTHS = (0.1, 0.3, 1, 3)
DECAYS = (0.8, 2, 5)


@dataclass(frozen=True)
class Likeness:
    """The spaces for distance-based methods (`flat`) and for dot-product methods (`sphere`)."""

    flat: Embedding
    sphere: Embedding


def _get_stored_descriptors(_query: FloatArray, descriptors: FloatArray) -> FloatArray:
    return descriptors


LIKENESSES = {
    "subject": Likeness(_get_stored_descriptors, _get_stored_descriptors),
    "style": Likeness(embed_tangent, embed_lifted_tangent),
    "colour": Likeness(embed_hellinger, embed_hellinger),
}


def iterate_method_grids(
    likeness: Likeness,
) -> Iterator[tuple[str, Embedding, Sequence[FeedbackMethod]]]:
    """Yield each method's title, its space, and the parameter settings to try."""
    flat, warps = likeness.flat, list(product(STRENGTHS, DECAYS))
    yield "Query point movement", flat, [QUERY_POINT_MOVEMENT]
    yield "Plain warping", flat, [Warping(0, 0, *warp) for warp in warps]
    yield (
        "Mean shift warping",
        flat,
        [Warping(b, g, *warp) for b, g, warp in product(BETAS, GAMMAS, warps)],
    )
    kernels = product((0.3, 1, 2, 5, 10), (0.01, 0.1, 0.3))
    yield (
        "Kernel regression",
        flat,
        [partial(score_with_rbf_kernel, sharpness=s, ridge=r) for s, r in kernels],
    )
    moves = product((1, 3), (1, 3))
    yield (
        "Rocchio, by dot product",
        likeness.sphere,
        [partial(score_with_rocchio, beta=b, gamma=g) for b, g in moves],
    )


class Trial:
    """One labelled set, searched once with each of its pictures."""

    def __init__(self, name: str, likeness: str) -> None:
        self.labelled, index = LabelledSet.read(PICTURES / name), INDEXES[likeness]()
        self._rows = self.labelled.compute_descriptors(likeness)
        index.add(self._rows)
        self._hits = [
            index.search_ranked(row, len(index), apart)[0]
            for row, apart in zip(self._rows, self.labelled.different_group, strict=True)
        ]

    def compute_precisions(
        self, methods: Sequence[FeedbackMethod], space: Embedding, queries: IntArray
    ) -> FloatArray:
        """Return residual average precision, of shape (query count, method count)."""
        results = []
        for query in queries:
            points, alike = space(self._rows[query], self._rows), self.labelled.same_label[query]
            judged, unjudged = np.split(self._hits[query], [JUDGED_COUNT])
            relevant, irrelevant = judged[alike[judged]], judged[~alike[judged]]
            sets = points[query], points[relevant], points[irrelevant], points[unjudged]
            results.append(
                [
                    compute_average_precision_from_scores(method(*sets), alike[unjudged])
                    for method in methods
                ]
            )
        return np.array(results)

    def compute_map(
        self, methods: Sequence[FeedbackMethod], space: Embedding, queries: BoolArray
    ) -> FloatArray:
        return np.nanmean(self.compute_precisions(methods, space, np.flatnonzero(queries)), 0)


def compare_methods(likeness: str) -> Iterator[tuple[str, str]]:
    trials = [Trial(name, likeness) for name in SETS]

    def format_cell(
        method: FeedbackMethod,
        space: Embedding = _get_stored_descriptors,
        *,
        held_out: bool = False,
    ) -> str:
        means = (t.compute_map([method], space, ~(t.labelled.tuning & held_out)) for t in trials)
        return " / ".join(f"{mean:.3f}" for (mean,) in means)

    yield "No feedback", format_cell(lambda *sets: -np.arange(len(sets[-1])))
    for title, space, methods in iterate_method_grids(LIKENESSES[likeness]):
        best = methods[
            np.argmax(sum(t.compute_map(methods, space, t.labelled.tuning) for t in trials))
        ]
        print(likeness, title, getattr(best, "keywords", vars(best)), file=sys.stderr)
        yield title, format_cell(best, space)
    yield "Graph regression", format_cell(METHODS[likeness])
    yield "The same, on the held-out classes", format_cell(METHODS[likeness], held_out=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--likeness", action="append", choices=LIKENESSES)
    names = parser.parse_args().likeness or LIKENESSES
    columns = {f"`{name}`": dict(compare_methods(name)) for name in names}
    titles, *_ = columns.values()
    rows = [[title, *(column[title] for column in columns.values())] for title in titles]
    print_table("", ["Method", *columns], rows)


if __name__ == "__main__":
    main()
