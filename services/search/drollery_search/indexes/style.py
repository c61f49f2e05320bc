"""Exact search by Förstner distance, pruned in a tangent space.

The distance between tangent vectors at any base point is a lower bound of the distance between
their matrices. An initial candidate set gives a radius, and only rows whose vectors lie within it
need the true distance. Training affects only speed: the bound is tightest at the mean.
"""

import math
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from drollery_core.index_replica import training
from drollery_core.index_replica.growable_array import Arrays, GrowableArray, GrowableArrays
from drollery_core.numerics import spd_geometry
from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_search.algorithms.flat_search import check_mask, create_selector, validate_descriptors
from drollery_search.algorithms.ivf import InvertedFile

_SIDE = 7
_UPPER = np.triu_indices(_SIDE)
_TRIANGLE_INDICES = np.zeros((_SIDE, _SIDE), np.intp)
"""Maps each element of a symmetric matrix to its index in the upper triangle."""
_TRIANGLE_INDICES[_UPPER] = _TRIANGLE_INDICES.T[_UPPER] = range(len(_UPPER[0]))
_MEAN_SAMPLE = 500
_SAMPLES_PER_CELL = 30
_FIRST_TRAINING = 200
_SCANS_PER_DISTANCE = 2000
"""One true distance costs as much as skipping this many filtered-out rows."""


class StyleIndex:
    """Descriptors are flattened 7 x 7 covariances. A score is minus the distance."""

    def __init__(self) -> None:
        self._triangles = GrowableArray(np.float32, len(_UPPER[0]))
        self._base: FloatArray = np.eye(_SIDE)
        self._cells = InvertedFile.from_centroids(np.zeros((1, 1)))
        self._next_training_size = _FIRST_TRAINING

    def __len__(self) -> int:
        return len(self._triangles)

    def add(self, descriptors: FloatArray) -> None:
        if len(descriptors):
            matrices = _to_covariances(descriptors)
            self._cells.add(spd_geometry.compute_tangent_vectors(self._base, matrices))
            self._triangles.extend(matrices[:, *_UPPER])

    def get_descriptors(self, rows: IntArray) -> FloatArray:
        return self._triangles.values.take(rows, 0).take(_TRIANGLE_INDICES.ravel(), 1)

    def search_nearest(
        self, query: FloatArray, count: int, allowed: BoolArray
    ) -> tuple[IntArray, FloatArray]:
        check_mask(allowed, len(self))
        (matrix,) = _to_covariances(query[None])
        if count <= 0:
            return np.empty(0, np.int64), np.empty(0)
        if np.count_nonzero(allowed) <= len(self) // _SCANS_PER_DISTANCE + count:
            rows: IntArray = np.flatnonzero(allowed)
            rows, distances = _select_nearest(rows, self._measure_distances(matrix, rows), count)
        else:
            rows, distances = self._search_pruned(matrix, count, allowed)
        return rows, -distances

    def search_ranked(
        self, query: FloatArray, count: int, allowed: BoolArray
    ) -> tuple[IntArray, FloatArray]:
        return self.search_nearest(query, count, allowed)

    def compute_distances(self, descriptors: FloatArray) -> FloatArray:
        """Return distances in the tangent space at the query, so those from the query are exact."""
        tangents = _compute_tangents(spd_geometry.as_matrices(descriptors[0]), descriptors)
        return np.asarray(cdist(tangents, tangents))

    def find_neighbours(self, examples: FloatArray, count: int, allowed: BoolArray) -> IntArray:
        return self._cells.search_nearest(
            _compute_tangents(self._base, examples), count, create_selector(allowed)
        )

    async def train(self) -> None:
        if len(self) < self._next_training_size:
            return
        matrices = await training.sample_descriptors(self, _MEAN_SAMPLE, spd_geometry.as_matrices)
        base = await training.run_in_thread(
            spd_geometry.compute_riemann_mean, matrices, tolerance=0.01
        )
        count = 1 + min(2 * math.isqrt(len(self)), len(self) // 200)
        points = await training.sample_descriptors(
            self, _SAMPLES_PER_CELL * count, partial(_compute_tangents, base)
        )
        cells = InvertedFile.from_centroids(
            await training.run_in_thread(training.train_kmeans, points, count)
        )
        await training.copy_rows(
            self, lambda descriptors: cells.add(_compute_tangents(base, descriptors))
        )
        self._base, self._cells, self._next_training_size = base, cells, 2 * len(self)

    def to_arrays(self) -> Arrays:
        return {
            "triangles": self._triangles.values,
            "base": self._base,
            "cells": self._cells.serialize(),
            "train_at": np.array([self._next_training_size]),
        }

    def restore(self, columns: GrowableArrays) -> None:
        self._triangles, self._base = columns["triangles"], columns["base"].values
        self._cells = InvertedFile.from_arrays(columns["cells"].values)
        self._next_training_size = columns["train_at"].values.item()

    def _measure_distances(self, matrix: FloatArray, rows: IntArray) -> FloatArray:
        return spd_geometry.compute_riemann_distance(
            matrix, spd_geometry.as_matrices(self.get_descriptors(rows))
        )

    def _search_pruned(
        self, matrix: FloatArray, count: int, allowed: BoolArray
    ) -> tuple[IntArray, FloatArray]:
        tangent, selector = (
            spd_geometry.compute_tangent_vectors(self._base, matrix),
            create_selector(allowed),
        )
        initial_rows = self._cells.search_nearest(tangent[None], count, selector)
        rows, distances = _select_nearest(
            initial_rows, self._measure_distances(matrix, initial_rows), count
        )
        others, bounds = self._cells.search_radius(tangent, distances[-1], selector)
        unseen = ~np.isin(others, initial_rows, assume_unique=True, kind="sort")
        # The lowest bounds go first, since those rows shrink the radius for the rest.
        others, bounds = _select_nearest(others[unseen], bounds[unseen], len(others))
        start, end = 0, count
        while start < len(others) and bounds[start] <= distances[-1]:
            batch = others[start:end]
            distances = np.append(distances, self._measure_distances(matrix, batch))
            rows, distances = _select_nearest(np.append(rows, batch), distances, count)
            start, end = end, 2 * end
        return rows, distances


def _select_nearest(
    rows: IntArray, distances: FloatArray, count: int
) -> tuple[IntArray, FloatArray]:
    best = np.lexsort((rows, distances))[:count]
    return rows[best], distances[best]


def _compute_tangents(base: FloatArray, descriptors: FloatArray) -> FloatArray:
    return spd_geometry.compute_tangent_vectors(base, spd_geometry.as_matrices(descriptors))


def _to_covariances(descriptors: FloatArray) -> FloatArray:
    matrices = spd_geometry.as_matrices(validate_descriptors(descriptors, _SIDE * _SIDE))
    try:
        np.linalg.cholesky(matrices)
    except np.linalg.LinAlgError:
        raise ValueError("expected positive definite matrices") from None
    return matrices
