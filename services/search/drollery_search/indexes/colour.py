"""Exact `colour` search: scan an upper bound of the score, then score the remaining rows."""

import numpy as np
from scipy.spatial.distance import cdist

from drollery_core.index_replica.growable_array import Arrays, GrowableArray, GrowableArrays
from drollery_core.numerics import colour_descriptor
from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_search.algorithms.flat_search import check_mask

_ROUNDING = 1e-6


class ColourIndex:
    """Stores one byte per value, which is lossless. Scores range from 0 to 1."""

    def __init__(self) -> None:
        empty = colour_descriptor.split_blocks(np.empty((0, colour_descriptor.SIZE), np.uint8))
        self._blocks = [GrowableArray(block.dtype, block.shape[1]) for block in empty]

    def __len__(self) -> int:
        return len(self._blocks[0])

    def add(self, descriptors: FloatArray) -> None:
        if not len(descriptors):
            return
        codes = colour_descriptor.quantize_descriptors(descriptors)
        for block, new in zip(self._blocks, colour_descriptor.split_blocks(codes), strict=True):
            block.extend(new)

    def get_descriptors(self, rows: IntArray) -> FloatArray:
        return colour_descriptor.dequantize_descriptors(self._get_codes(rows))

    def search_nearest(
        self, query: FloatArray, count: int, allowed: BoolArray
    ) -> tuple[IntArray, FloatArray]:
        check_mask(allowed, len(self))
        code = colour_descriptor.quantize_descriptors(query)
        if count <= 0 or not allowed.any():
            return np.empty(0, np.int64), np.empty(0)
        rows = self._select_candidates(code, np.flatnonzero(allowed), count)
        scores = colour_descriptor.compute_similarity(code, self._get_codes(rows))
        best = np.argsort(-scores, kind="stable")[:count]
        return rows[best], scores[best]

    def search_ranked(
        self, query: FloatArray, count: int, allowed: BoolArray
    ) -> tuple[IntArray, FloatArray]:
        return self.search_nearest(query, count, allowed)

    def compute_distances(self, descriptors: FloatArray) -> FloatArray:
        """Return Hellinger distances, since the full score of every pair is too slow for a map."""
        points = colour_descriptor.apply_hellinger_map(descriptors)
        return np.asarray(cdist(points, points))

    def to_arrays(self) -> Arrays:
        return {str(number): block for number, block in enumerate(self._get_blocks())}

    def restore(self, columns: GrowableArrays) -> None:
        self._blocks = [columns[str(number)] for number in range(len(self._blocks))]

    def _get_blocks(self) -> list[colour_descriptor.Codes]:
        return [block.values for block in self._blocks]

    def _get_codes(self, rows: IntArray) -> colour_descriptor.Codes:
        return np.hstack([block[rows] for block in self._get_blocks()])

    def _select_candidates(
        self, code: colour_descriptor.Codes, rows: IntArray, count: int
    ) -> IntArray:
        """Return the rows whose upper bound reaches a score that `count` rows are known to have."""
        if len(rows) <= 4 * count:
            return rows
        if 10 * len(rows) < len(self):
            upper_bounds = colour_descriptor.compute_upper_bound(
                code, [block[rows] for block in self._get_blocks()]
            )
        else:
            upper_bounds = colour_descriptor.compute_upper_bound(code, self._get_blocks())[rows]
        promising = rows[np.argpartition(-upper_bounds, 4 * count)[: 4 * count]]
        threshold = np.sort(colour_descriptor.compute_similarity(code, self._get_codes(promising)))[
            -count
        ]
        return np.asarray(rows[upper_bounds >= threshold - _ROUNDING])
