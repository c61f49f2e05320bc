"""Stores descriptors in six bits per dimension."""

from typing import Any, Self

import faiss
import numpy as np

from drollery_core.index_replica.growable_array import Arrays, GrowableArray, GrowableArrays
from drollery_core.numerics.types import FloatArray, IntArray


class ScalarQuantizer:
    """A row decodes to a * mean + b * spread * code, with each code value in [-1, 1].

    Each row has its own b, so rows unlike the training sample are not clipped. Both factors are
    scaled to restore the row's length, which removes the component of the quantization error that
    affects its nearest neighbours.
    """

    def __init__(self, mean: FloatArray, spread: FloatArray) -> None:
        self._mean, self._spread = mean, spread
        quantizer: Any = faiss.ScalarQuantizer(len(mean), faiss.ScalarQuantizer.QT_6bit)
        quantizer.train(np.outer([-1, 1], np.ones(len(mean))).astype(np.float32))
        self._quantizer = quantizer
        self._scanner = quantizer.select_InvertedListScanner(
            faiss.METRIC_INNER_PRODUCT, None, True, None
        )
        self._scanner.set_list(0, 0)
        self._codes = GrowableArray(np.uint8, self._quantizer.code_size)
        self._factors = GrowableArray(np.float32, 2)
        self.size = len(mean)

    @classmethod
    def fit(cls, sample: FloatArray) -> Self:
        spread = sample.std(axis=0)
        return cls(sample.mean(axis=0), np.maximum(spread, max(np.median(spread), 1e-3)))

    def __len__(self) -> int:
        return len(self._codes)

    def add(self, descriptors: FloatArray) -> None:
        offsets = (descriptors - self._mean) / self._spread
        scales = np.maximum(np.abs(offsets).max(axis=1, keepdims=True), 1e-6)
        codes = self._quantizer.compute_codes(offsets / scales)
        factors = np.hstack([np.ones_like(scales), scales])
        lengths = np.linalg.norm(self._decode_rows(codes, factors), axis=1)
        self._factors.extend(factors * (np.linalg.norm(descriptors, axis=1) / lengths)[:, None])
        self._codes.extend(codes)

    def get_descriptors(self, rows: IntArray) -> FloatArray:
        return self._decode_rows(
            self._codes.values.take(rows, 0), self._factors.values.take(rows, 0)
        )

    def compute_products(self, query: FloatArray, rows: IntArray) -> FloatArray:
        """Return `descriptors(rows) @ query`, without decoding the rows."""
        codes, weights = self._codes.values.take(rows, 0), query * self._spread
        heap, indices = np.full(len(rows), -np.inf, np.float32), np.empty(len(rows), np.int64)
        pointer = faiss.swig_ptr
        self._scanner.set_query(pointer(weights))
        self._scanner.scan_codes(
            len(rows), pointer(codes), None, pointer(heap), pointer(indices), len(rows)
        )
        sums = np.empty_like(heap)
        sums[indices] = heap
        a, b = self._factors.values.take(rows, 0).T
        return np.asarray(a * (query @ self._mean) + b * sums)

    def to_arrays(self) -> Arrays:
        rows = {"codes": self._codes.values, "factors": self._factors.values}
        return {"mean": self._mean, "spread": self._spread, **rows}

    @classmethod
    def from_arrays(cls, columns: GrowableArrays) -> Self:
        quantizer = cls(columns["mean"].values, columns["spread"].values)
        quantizer._codes, quantizer._factors = columns["codes"], columns["factors"]
        return quantizer

    def _decode_rows(self, codes: IntArray, factors: FloatArray) -> FloatArray:
        rows: FloatArray = self._quantizer.decode(codes)
        rows *= self._spread
        rows *= factors[:, 1:] / factors[:, :1]
        rows += self._mean
        rows *= factors[:, :1]
        return rows
