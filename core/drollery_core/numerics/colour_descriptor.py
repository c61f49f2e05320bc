"""The `colour` descriptor, and its linear fusion (Grana et al. 2008, section 5).

Every value is a multiple of 1/255, so a byte holds it exactly, and each histogram sums to 1. The
intersection of two such histograms is 1 minus half their L1 distance.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from drollery_core.numerics import von_mises
from drollery_core.numerics.types import FloatArray

type Codes = NDArray[np.uint8]
"""Descriptors quantized to bytes."""

COLOURS = 64
FULL = 255


@dataclass(frozen=True)
class Part:
    """`count` adjacent histograms, which contribute the fraction `weight` of the score."""

    columns: slice
    count: int
    weight: float


CORRELOGRAM = Part(slice(0, 128), 2, 0.25)
HSV = Part(slice(128, 208), 1, 0.25)
EDGES = Part(slice(208, 304), 16, 0.15)
SPATIAL = Part(slice(304, 368), 1, 0.25)
SIZE = 566

_PARTS = (CORRELOGRAM, HSV, EDGES, SPATIAL)
_POSITIONS = slice(368, 560)
_MIXTURE = slice(560, SIZE)
_MIXTURE_WEIGHT = 0.1
_MIXTURE_RANGES = np.array([1, 2 * np.pi, 26])


def pack_histograms(
    histograms: list[FloatArray], positions: FloatArray, mixture: FloatArray
) -> FloatArray:
    """Return one descriptor, (`SIZE`,).

    histograms: the counts of each part, (count, bins), in the order of their columns.
    positions: (3, `COLOURS`), the mean x and y of each colour and its spread, from 0 to 1.
    mixture: (2, 3), the Von Mises mixture of edge directions.
    """
    scaled = np.rint(FULL * mixture / _MIXTURE_RANGES)
    scaled[:, 0] = np.maximum(scaled[:, 0], 1)  # Eq. 12 divides by the weights.
    scaled[:, 1] %= FULL
    parts = [*map(_normalize_counts, histograms), np.rint(FULL * positions), scaled]
    return dequantize_descriptors(np.concatenate([part.ravel() for part in parts]).astype(np.uint8))


def quantize_descriptors(descriptors: FloatArray) -> Codes:
    """Convert `descriptors`, (..., `SIZE`), to bytes of the same shape."""
    if descriptors.shape[-1] != SIZE or not ((descriptors >= 0) & (descriptors <= 1)).all():
        raise ValueError(f"expected descriptors of {SIZE} finite numbers from 0 to 1")
    return np.asarray(np.rint(descriptors * FULL), np.uint8)


def dequantize_descriptors(codes: Codes) -> FloatArray:
    return codes / np.float32(FULL)


def compute_similarity(query: Codes, rows: Codes) -> FloatArray:
    """Return the weighted sum of the parts' similarities, from 0 to 1.

    query: (`SIZE`,). rows: (n, `SIZE`), n > 0. Returns (n,).
    """
    intersections = sum(
        _compute_intersection(query, rows[:, part.columns], part)
        for part in (CORRELOGRAM, HSV, EDGES)
    )
    mixtures = (
        codes[..., _MIXTURE].reshape(-1, 2, 3) * (_MIXTURE_RANGES / FULL) for codes in (query, rows)
    )
    directions = 1 - von_mises.compute_mixture_distances(*mixtures)[0]
    spatial = _compute_spatial_similarity(query, rows)
    return np.asarray(intersections + SPATIAL.weight * spatial + _MIXTURE_WEIGHT * directions)


def split_blocks(rows: Codes) -> list[Codes]:
    """Split `rows` into each part's columns and the rest. Blocks scan 10 times as fast."""
    return np.hsplit(rows, [part.columns.stop for part in _PARTS])


def compute_upper_bound(query: Codes, blocks: Sequence[Codes]) -> FloatArray:
    """Return an upper bound of `compute_similarity`, (n,), from the rows' `split_blocks`.

    It assumes that all positions and directions agree.
    """
    pairs = zip(blocks[:-1], _PARTS, strict=True)
    return np.asarray(sum(_compute_intersection(query, *pair) for pair in pairs) + _MIXTURE_WEIGHT)


def apply_hellinger_map(descriptors: FloatArray) -> FloatArray:
    """Map `descriptors`, (..., `SIZE`), to unit vectors: square roots of weighted histograms."""
    total = 1 - _MIXTURE_WEIGHT
    parts = [descriptors[..., part.columns] * (part.weight / part.count / total) for part in _PARTS]
    return np.asarray(np.sqrt(np.concatenate(parts, axis=-1)))


def _normalize_counts(counts: FloatArray) -> FloatArray:
    """Scale each histogram to sum to `FULL`. Rounding cumulative sums keeps that exact."""
    cumulative = np.cumsum(counts + 1e-9, axis=-1, dtype=np.float64)
    return np.diff(np.rint(FULL * cumulative / cumulative[..., -1:]), prepend=0)


def _compute_intersection(query: Codes, block: Codes, part: Part) -> FloatArray:
    distances, _ = cv2.batchDistance(
        block, query[None, part.columns], cv2.CV_32S, normType=cv2.NORM_L1, K=1
    )
    return np.asarray(part.weight - distances[:, 0] * (part.weight / (2 * FULL * part.count)))


def _compute_spatial_similarity(query: Codes, rows: Codes) -> FloatArray:
    """Return the intersection, with each colour weighted by agreement of position and spread."""
    present = np.flatnonzero(query[SPATIAL.columns])
    shared = np.minimum(rows[:, SPATIAL.columns][:, present], query[SPATIAL.columns][present])
    query_positions, row_positions = (
        codes[..., _POSITIONS].reshape(-1, 3, COLOURS)[..., present] + np.float32(1)
        for codes in (query, rows)
    )
    proximity = 1 - np.linalg.norm((query_positions - row_positions)[:, :2], axis=1) / (
        FULL * np.sqrt(2)
    )
    spreads = np.minimum(query_positions[:, 2], row_positions[:, 2]) / np.maximum(
        query_positions[:, 2], row_positions[:, 2]
    )
    return np.asarray((shared * (proximity + spreads)).sum(axis=1) / (2 * FULL))
