"""Exact ranking from a FAISS scan that gives an upper bound on each row's score."""

from collections.abc import Callable

import faiss
import numpy as np

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray

type Scoring = Callable[[IntArray, FloatArray], tuple[FloatArray, float]]
"""Maps scanned rows and their FAISS values, best first, to their exact scores and an upper bound on
the score of every other row.
"""


def find_top_rows(
    vectors: faiss.IndexFlat, vector: FloatArray, count: int, allowed: BoolArray, scoring: Scoring
) -> tuple[IntArray, FloatArray]:
    """Widen the scan until no other row can beat or tie the best `count`. Return (rows, scores)."""
    check_mask(allowed, vectors.ntotal)
    available = int(np.count_nonzero(allowed))
    if count <= 0 or not available:
        return np.empty(0, np.int64), np.empty(0)
    parameters = faiss.SearchParameters(sel=create_selector(allowed))  # type: ignore[call-arg]
    query = validate_descriptors(vector[None], vectors.d)
    width = count
    while True:
        width = min(4 * width, available)
        (values,), (rows,) = vectors.search(query, width, params=parameters)
        scores, upper_bound = scoring(rows, values)
        best = np.lexsort((rows, -scores))[:count]
        if width == available or upper_bound < scores[best[-1]]:
            return rows[best], scores[best]


def create_selector(allowed: BoolArray) -> faiss.IDSelector:
    bits = np.packbits(allowed, bitorder="little")
    return faiss.IDSelectorBitmap(bits)  # type: ignore[call-arg, arg-type]


def check_mask(allowed: BoolArray, rows: int) -> None:
    if allowed.shape != (rows,):
        raise ValueError(f"expected a mask of {rows} rows, not {allowed.shape}")


def validate_descriptors(rows: FloatArray, size: int) -> FloatArray:
    """Return `rows` as contiguous float32. FAISS would silently skip a row that holds a NaN."""
    if rows.shape[1:] != (size,) or not np.isfinite(rows).all():
        raise ValueError(f"expected descriptors of {size} finite numbers")
    return np.ascontiguousarray(rows, np.float32)


def reconstruct_rows(vectors: faiss.IndexFlat, rows: IntArray) -> FloatArray:
    """Return a copy of the vectors at `rows`: (n,) to (n, size)."""
    keys = np.asarray(rows, np.int64)
    if np.any((keys < 0) | (keys >= vectors.ntotal)):
        raise IndexError(f"the index has {vectors.ntotal} rows")
    return np.asarray(vectors.reconstruct_batch(keys))
