"""An index of one kind of glyph descriptor: int8 codes, and an inverted file once trained."""

import math
from typing import Any

import faiss
import numpy as np

from drollery_core.index_replica import training
from drollery_core.index_replica.growable_array import (
    Arrays,
    GrowableArray,
    GrowableArrays,
    add_key_prefix,
    select_by_prefix,
)
from drollery_core.numerics.types import FloatArray, IntArray

MIN_TRAINING_ROWS = 30_000
_SAMPLES_PER_CELL = 30
_BATCH_SIZE = 2048
"""Rows decoded at a time, which fit in the processor's cache."""


class InvertedFile:
    """FAISS's coarse quantizer and inverted lists, plus the cell of each row."""

    def __init__(self, centres: FloatArray) -> None:
        self.centres = centres
        self.row_cells = GrowableArray(np.uint16)
        self._quantizer: Any = faiss.IndexFlatIP(centres.shape[1])
        self._quantizer.add(centres)
        self._lists: Any = faiss.ArrayInvertedLists(len(centres), 0)
        self._sizes = np.zeros(len(centres), np.int64)

    @classmethod
    def fit(cls, sample: FloatArray, count: int) -> InvertedFile:
        return cls(training.train_kmeans(sample, count, spherical=True))

    def add(self, descriptors: FloatArray) -> None:
        self.add_assignments(self._quantizer.assign(descriptors, 1)[:, 0])

    def add_assignments(self, cells: IntArray) -> None:
        """Append one row for each cell index in `cells`."""
        order = np.argsort(cells, kind="stable")
        used_cells, offsets = np.unique(cells[order], return_index=True)
        row_groups = np.split(order + len(self.row_cells), offsets)[1:]
        no_codes = faiss.swig_ptr(_NO_CODES)
        for cell, rows in zip(used_cells.tolist(), row_groups, strict=True):
            self._lists.add_entries(cell, len(rows), faiss.swig_ptr(rows), no_codes)
            self._sizes[cell] += len(rows)
        self.row_cells.extend(cells)

    def find_candidates(self, similarities: FloatArray, count: int) -> IntArray:
        """Return all rows of the most similar cells, adding cells until there are `count` rows."""
        order = np.argsort(-similarities)
        order = order[self._sizes[order] > 0]
        sizes = self._sizes[order]
        cells = order[: np.searchsorted(sizes.cumsum(), count) + 1].tolist()
        lists = zip(map(self._lists.get_ids, cells), sizes[: len(cells)].tolist(), strict=True)
        return np.concatenate([faiss.rev_swig_ptr(ids, size) for ids, size in lists])

    def to_arrays(self) -> Arrays:
        return {"centres": self.centres, "of_rows": self.row_cells.values}


_NO_CODES = np.zeros(1, np.uint8)


class GlyphIndex:
    def __init__(self, size: int) -> None:
        self.size = size
        self.cells: InvertedFile | None = None
        self._codes = GrowableArray(np.int8, size)
        self._scales = GrowableArray(np.float32)
        self._next_training_size = MIN_TRAINING_ROWS

    def __len__(self) -> int:
        return len(self._codes)

    def add(self, codes: IntArray) -> None:
        start = len(self)
        self._scales.extend(1 / np.maximum(np.linalg.norm(codes.astype(np.float32), axis=1), 1))
        self._codes.extend(codes)
        if self.cells:
            self.cells.add(self.get_descriptors(np.arange(start, len(self))))

    def get_descriptors(self, rows: IntArray) -> FloatArray:
        return self._codes.values[rows] * self._scales.values[rows][..., None]

    def compute_cosines(self, rows: IntArray, queries: FloatArray) -> FloatArray:
        """Return cosine similarities: (queries, rows)."""
        products = np.empty((len(rows), len(queries)), np.float32)
        transposed = np.ascontiguousarray(queries.T, np.float32)
        for start in range(0, len(rows), _BATCH_SIZE):
            codes = self._codes.values.take(rows[start : start + _BATCH_SIZE], 0)
            np.matmul(
                codes.astype(np.float32), transposed, out=products[start : start + _BATCH_SIZE]
            )
        return np.multiply(products.T, self._scales.values.take(rows), order="C")

    async def train(self) -> None:
        """Refit the inverted file each time the row count doubles."""
        if len(self) < self._next_training_size:
            return
        cell_count = 2 * math.isqrt(len(self))
        sample = await training.sample_descriptors(self, _SAMPLES_PER_CELL * cell_count, np.asarray)
        cells = await training.run_in_thread(InvertedFile.fit, sample, cell_count)
        await training.copy_rows(self, cells.add)
        self.cells, self._next_training_size = cells, 2 * len(self)

    def to_arrays(self) -> Arrays:
        return {
            "codes": self._codes.values,
            "scales": self._scales.values,
            "train_at": np.array([self._next_training_size]),
            **(add_key_prefix("cells", self.cells.to_arrays()) if self.cells else {}),
        }

    def restore(self, columns: GrowableArrays) -> None:
        self._codes, self._scales = columns["codes"], columns["scales"]
        self._next_training_size = columns["train_at"].values.item()
        if cells := select_by_prefix("cells", columns):
            self.cells = InvertedFile(cells["centres"].values)
            self.cells.add_assignments(cells["of_rows"].values)
