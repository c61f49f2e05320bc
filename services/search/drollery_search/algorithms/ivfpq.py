"""Approximate candidate search: PCA, then an inverted file with 4-bit product quantization."""

import math
from dataclasses import dataclass
from typing import Any, Self

import faiss
import numpy as np

from drollery_core.index_replica.growable_array import Arrays, GrowableArray, GrowableArrays
from drollery_core.index_replica.training import train_kmeans
from drollery_core.numerics.types import BoolArray, FloatArray, IntArray

COMPONENT_COUNT = 192
SUBQUANTIZER_COUNT = 96
PROBES = 11
"""The base `nprobe`: the number of cells searched for 20 hits."""
EXTRA_CANDIDATES = 20
"""A search for `count` hits retrieves 2 * `count` + `EXTRA_CANDIDATES` candidates."""
EFFORT_LOSS_RATIO, STRETCH_LOSS_RATIO = 1.5, 4
"""Projection losses, relative to the mean, above which effort grows and a query is scaled."""
MAX_EFFORT = 20
STRETCH = 8
MIN_IVF_SELECTIVITY = 0.04
"""If a filter keeps a smaller fraction of the rows, those rows are scanned directly."""


@dataclass(frozen=True)
class PcaProjection:
    mean: FloatArray
    axes: FloatArray
    usual_loss: float
    """The mean squared norm of the training sample's projection residuals."""

    @classmethod
    def fit(cls, sample: FloatArray) -> Self:
        mean = sample.mean(axis=0)
        centred = sample - mean
        variances, axes = np.linalg.eigh(centred.T @ centred / len(sample))
        component_count = min(COMPONENT_COUNT, len(mean))
        # A random rotation gives each subquantizer the same share of the variance.
        rotation = np.linalg.qr(
            np.random.default_rng(0).normal(size=(COMPONENT_COUNT, component_count))
        ).Q
        rotated = (rotation @ axes[:, -component_count:].T).astype(np.float32)
        return cls(mean, rotated, max(float(variances[:-component_count].sum()), 1e-3))

    def __call__(self, descriptors: FloatArray) -> FloatArray:
        return np.asarray((descriptors - self.mean) @ self.axes.T)

    def project_query(self, query: FloatArray) -> tuple[FloatArray, float]:
        """Return the projected query, (1, components), and a multiplier of the search effort.

        The projection loses much of an atypical query, such as text. Scaling such a query keeps its
        true ranking, and makes the distances follow the inner products, not the points' lengths.
        """
        centred = query - self.mean
        point: FloatArray = self.axes @ centred
        loss_ratio = float(centred @ centred - point @ point) / self.usual_loss
        if loss_ratio > STRETCH_LOSS_RATIO:
            point = self(STRETCH * query)
        return point[None], min(max((loss_ratio / EFFORT_LOSS_RATIO) ** 2, 1), MAX_EFFORT)


class IvfPqIndex:
    def __init__(self, projection: PcaProjection, cells: faiss.Index, coder: faiss.Index) -> None:
        self._projection = projection
        self._cells: Any = cells
        self._coder: Any = coder
        self._codes = GrowableArray(np.uint8, coder.sa_code_size())
        self._cached_filter: tuple[BoolArray, IntArray, faiss.Index] | None = None

    @staticmethod
    def choose_cell_count(rows: int) -> int:
        return 2 * math.isqrt(rows)

    @classmethod
    def fit(cls, projection: PcaProjection, points: FloatArray, cell_count: int) -> Self:
        centres = faiss.IndexFlatL2(COMPONENT_COUNT)
        centres.add(train_kmeans(points, cell_count))
        cells = faiss.IndexIVFPQFastScan(
            centres, COMPONENT_COUNT, cell_count, SUBQUANTIZER_COUNT, 4
        )
        cells.by_residual = True
        cells.train(points)
        coder = faiss.IndexPQ(COMPONENT_COUNT, SUBQUANTIZER_COUNT, 4)
        coder.train(points)
        return cls(projection, cells, coder)

    def add(self, descriptors: FloatArray) -> None:
        points = self._projection(descriptors)
        self._cells.add(points)
        self._codes.extend(self._coder.sa_encode(points))

    def find(self, query: FloatArray, count: int, allowed: BoolArray) -> IntArray:
        """Return candidate rows from `allowed` that include nearly all of the top `count`."""
        point, effort = self._projection.project_query(query)
        requested = int((2 * count + EXTRA_CANDIDATES) * effort)
        mask_sample = allowed[:: len(allowed) // 500 | 1]
        selectivity = np.count_nonzero(mask_sample) / len(mask_sample)
        while selectivity >= MIN_IVF_SELECTIVITY:
            self._cells.nprobe = math.ceil(PROBES * math.sqrt(count / 20) * effort / selectivity)
            rows: IntArray = self._cells.search(point, int(requested / selectivity))[1][0]
            rows = rows[allowed[rows] & (rows >= 0)]
            if len(rows) >= max(count, 0.7 * requested):
                return rows
            selectivity /= 4  # The filter is more selective near this query.
        rows, codes = self._build_filtered_index(allowed)
        return rows if len(rows) <= requested else rows[codes.search(point, requested)[1][0]]

    def to_arrays(self) -> Arrays:
        return {
            "mean": self._projection.mean,
            "axes": self._projection.axes,
            "usual_loss": np.array([self._projection.usual_loss]),
            "cells": faiss.serialize_index(self._cells),
            "coder": faiss.serialize_index(self._coder),
            "codes": self._codes.values,
        }

    @classmethod
    def from_arrays(cls, columns: GrowableArrays) -> Self:
        mean, axes, loss = (columns[name].values for name in ("mean", "axes", "usual_loss"))
        cells, coder = (faiss.deserialize_index(columns[n].values) for n in ("cells", "coder"))
        ivfpq = cls(PcaProjection(mean, axes, loss.item()), cells, coder)
        ivfpq._codes = columns["codes"]
        return ivfpq

    def _build_filtered_index(self, allowed: BoolArray) -> tuple[IntArray, faiss.Index]:
        """Return the allowed rows and an index of their codes, cached if `allowed` is read-only."""
        if self._cached_filter and self._cached_filter[0] is allowed:
            return self._cached_filter[1:]
        rows = np.flatnonzero(allowed)
        self._coder.add_sa_codes(self._codes.values.take(rows, 0))
        codes = faiss.IndexPQFastScan(self._coder)
        self._coder.reset()
        self._cached_filter = None if allowed.flags.writeable else (allowed, rows, codes)
        return rows, codes
