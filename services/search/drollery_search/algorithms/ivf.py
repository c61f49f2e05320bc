"""An inverted file whose radius search skips most Voronoi cells but misses no point."""

from typing import Any, Self

import faiss
import numpy as np

from drollery_core.index_replica.growable_array import Array
from drollery_core.numerics.types import BoolArray, FloatArray, IntArray

PADDED_SIZE = 32
"""Points are padded to a size at which FAISS uses vector instructions."""
_BISECTOR_COUNT = 8
_PROBES = 6
_HALF_PRECISION = 2.0**-10
"""Twice the maximum relative error of float16."""
_ROUNDING = 1e-5
"""An upper bound of float32's error in a squared distance, relative to the squared lengths."""


class InvertedFile:
    def __init__(self, index: Any) -> None:
        self._index = index
        self._centres = index.quantizer.reconstruct_n().astype(np.float64)
        self._squares = np.square(self._centres).sum(axis=1)

    @classmethod
    def from_centroids(cls, centres: FloatArray) -> Self:
        flat = faiss.IndexFlatL2(PADDED_SIZE)
        flat.add(_pad_points(centres))
        fp16 = faiss.ScalarQuantizer.QT_fp16
        index = faiss.IndexIVFScalarQuantizer(
            flat, PADDED_SIZE, len(centres), fp16, faiss.METRIC_L2, False
        )
        index.is_trained = True
        return cls(index)

    @classmethod
    def from_arrays(cls, array: Array) -> Self:
        return cls(faiss.deserialize_index(array))

    def serialize(self) -> Array:
        return np.asarray(faiss.serialize_index(self._index))

    def add(self, points: FloatArray) -> None:
        self._index.add(_pad_points(points))

    def search_nearest(
        self, points: FloatArray, count: int, selector: faiss.IDSelector
    ) -> IntArray:
        """Return `count` rows per point from the nearest cells, or all rows if there are fewer."""
        probes = _PROBES
        while True:
            parameters = _create_parameters(selector, probes)
            rows: IntArray = self._index.search(_pad_points(points), count, params=parameters)[1]
            if rows.min() >= 0 or probes >= self._index.nlist:
                return rows[rows >= 0]
            probes *= 4

    def search_radius(
        self, point: FloatArray, radius: float, selector: faiss.IDSelector
    ) -> tuple[IntArray, FloatArray]:
        """Return a superset of the rows within `radius`, and lower bounds on their distances."""
        query = _pad_points(point[None])
        max_length = float(np.linalg.norm(point)) + radius
        margin = _HALF_PRECISION * (max_length + 1e-3)
        cells = np.flatnonzero(self._find_reachable_cells(query[0], radius + margin, max_length))
        unused = np.zeros(len(cells), np.float32)
        parameters = _create_parameters(selector, len(cells))
        result = faiss.RangeSearchResult(1)
        pointers = faiss.swig_ptr(cells), faiss.swig_ptr(unused)
        self._index.range_search_preassigned_c(
            1, faiss.swig_ptr(query), (radius + margin) ** 2, *pointers, result, False, parameters
        )
        count = int(faiss.rev_swig_ptr(result.lims, 2)[1])
        rows, squares = (faiss.rev_swig_ptr(p, count) for p in (result.labels, result.distances))
        return rows.copy(), np.sqrt(squares) - margin

    def _find_reachable_cells(
        self, point: FloatArray, radius: float, max_length: float
    ) -> BoolArray:
        """Return a mask of the cells that may hold a point within `radius` of `point`.

        The cell of centre c lies beyond the bisector of c and any other centre a. The point p is
        (|p - c|^2 - |p - a|^2) / 2|c - a| from that bisector. The centres nearest to p give the
        tightest bounds.
        """
        squares = self._squares - 2 * self._centres @ point
        others = np.argpartition(squares, min(_BISECTOR_COUNT, len(squares) - 1))[:_BISECTOR_COUNT]
        centre_distances = self._squares + self._squares[others, None]
        centre_distances -= 2 * self._centres[others] @ self._centres.T
        tolerance = _ROUNDING * (max_length**2 + self._squares.max())
        limit = 2 * radius * np.sqrt(np.abs(centre_distances)) + tolerance
        return np.asarray((squares - squares[others, None] <= limit).all(axis=0))


def _create_parameters(selector: faiss.IDSelector, probes: int) -> faiss.SearchParameters:
    return faiss.SearchParametersIVF(sel=selector, nprobe=probes)  # type: ignore[call-arg]


def _pad_points(points: FloatArray) -> FloatArray:
    padded = np.zeros((len(points), PADDED_SIZE), np.float32)
    padded[:, : points.shape[1]] = points
    return padded
