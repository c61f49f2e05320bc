"""The `subject` index against its peers, in process, one query at a time."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, partial
from itertools import cycle

import numpy as np

from benchmarks.report import measure_mean_ms, print_plot_point, print_table
from benchmarks.search import data, peers
from benchmarks.search.peers import HIT_COUNT, Search
from drollery_core.numerics.diffusion import CANDIDATE_COUNT
from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_search.indexes.base import VectorIndex

RECALL = 0.95
QUERY_COUNT = 500
MAX_HNSW_SIZE = 200_000
"""A larger HNSW index takes too long to build, and is used only if it is cached."""


def compare_indexes(index: VectorIndex) -> None:
    size = len(index)
    others = {"Qdrant, int8": peers.Qdrant(size)}
    if size <= MAX_HNSW_SIZE or peers.Hnsw.get_path(size).exists():
        others["FAISS HNSW"] = peers.Hnsw(size)
    bytes_per_picture = sum(array.nbytes for array in index.to_arrays().values()) / size
    for title, group in (("unfiltered", None), ("with a filter that keeps 1%", 0)):
        allowed = np.ones(size, bool) if group is None else data.assign_groups(size) == group
        allowed.setflags(write=False)
        trial = Trial(allowed)
        ours = partial(_search_index, index, allowed)
        rows = [["Drollery", "as shipped", *trial.measure_search(ours), bytes_per_picture]]
        pooled = partial(_search_index, index, allowed, count=CANDIDATE_COUNT)
        rows.append(
            [
                "Drollery",
                f"the start of a search's {CANDIDATE_COUNT}",
                *trial.measure_search(pooled),
                bytes_per_picture,
            ]
        )
        if group is not None:
            masks = cycle([data.assign_groups(size) == n for n in range(10)])
            time = measure_mean_ms(lambda q, m=masks: _search_index(index, next(m), q), trial.mixed)
            rows.append(
                ["Drollery", "a new filter each time", 1000 / time, "", "", "", bytes_per_picture]
            )
        for name, peer in others.items():
            sweeps = peer.list_sweeps(group)
            for recall in (RECALL, trial.recall(ours)):
                if settings := trial.find_cheapest(sweeps, recall):
                    setting, search = min(settings, key=lambda s: trial.measure_milliseconds(s[1]))
                    rows.append([name, setting, *trial.measure_search(search), peer.bytes / size])
                else:
                    rows.append([name, f"never reaches {recall:.3f}", "", "", "", "", ""])
        header = ["Index", "Settings", "Queries a second", "Recall@20", "Of unseen crops"]
        print_table(
            f"Subject, {size:,} pictures, {title}", [*header, "Of words", "Bytes each"], rows
        )
        fastest = max(row[2] for row in rows if row[0] != "Drollery" and row[2])
        print_plot_point(
            "speed", f"Index of {size:,} {title}, against the best peer", rows[0][2], fastest
        )


class Trial:
    def __init__(self, allowed: BoolArray) -> None:
        self.mixed = data.generate_queries("subject", QUERY_COUNT)
        self._kinds = [
            self.mixed,
            data.load_real_descriptors("subject", "test"),
            data.load_text_queries(),
        ]
        truth = data.load_or_compute(
            f"nearest-{np.count_nonzero(allowed)}-of-{len(allowed)}",
            lambda: _search_exhaustively(np.vstack(self._kinds), allowed),
        )
        self.recall = cache(self._compute_recall)
        self._truths = np.split(truth, np.cumsum([len(kind) for kind in self._kinds]))

    def measure_milliseconds(self, search: Search) -> float:
        return measure_mean_ms(search, self.mixed)

    def _compute_recall(self, search: Search, kind: int = 0) -> float:
        pairs = zip(self._kinds[kind], self._truths[kind], strict=True)
        return float(np.mean([np.isin(truth, search(query)) for query, truth in pairs]))

    def measure_search(self, search: Search) -> list[float]:
        return [
            1000 / self.measure_milliseconds(search),
            *(self.recall(search, k) for k in range(3)),
        ]

    def find_cheapest(self, sweeps: Iterable[peers.Sweep], recall: float) -> peers.Sweep:
        """Return the first setting of each sweep that reaches `recall`."""
        return [
            sweep[bisect_left(sweep, recall, key=lambda setting: self.recall(setting[1]))]
            for sweep in sweeps
            if self.recall(sweep[-1][1]) >= recall
        ]


def _search_index(
    index: VectorIndex, allowed: BoolArray, query: FloatArray, count: int = HIT_COUNT
) -> IntArray:
    return index.search_nearest(query, count, allowed)[0][:HIT_COUNT]


def _search_exhaustively(queries: FloatArray, allowed: BoolArray) -> IntArray:
    rows, cosines = [], []
    for number, block in enumerate(data.generate_mixtures("subject", len(allowed))):
        allowed_rows = np.flatnonzero(allowed[number * data.BLOCK_SIZE :][: len(block)])
        products = queries @ block[allowed_rows].T
        best = np.argpartition(-products, HIT_COUNT)[:, :HIT_COUNT]
        rows.append(number * data.BLOCK_SIZE + allowed_rows[best])
        cosines.append(np.take_along_axis(products, best, 1))
    return np.take_along_axis(np.hstack(rows), np.argsort(-np.hstack(cosines))[:, :HIT_COUNT], 1)
