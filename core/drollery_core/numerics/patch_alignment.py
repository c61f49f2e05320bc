"""Aligns the patches of two pictures, to detect a shared composition.

A descriptor is a row-major grid of patches with a binary code for each. Positions are fractions of
the picture's sides, so size and aspect ratio do not matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import faiss
import numpy as np
from numpy.typing import NDArray

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray

GRID = 16
BITS = 384
SIZE = GRID * GRID * BITS // 8
"""Bytes in a descriptor."""

CANDIDATE_COUNT = 100
"""How many `subject` hits to align, for each of the query's two views."""

TOLERANCE = 0.05
"""The standard deviation of a patch's position error, as a fraction of a side."""

MIN_CONFIDENT_SCORE = 0.05
"""Every confident alignment scores at least this, and every other one less."""
MIN_CENTRE_SUPPORT = 0.19
"""The threshold of `_measure_centre_support` for a confident alignment."""

_CENTRE_SPREAD = 0.5
_PRIOR_PATCH_COUNT = 8
_MAX_SCALE = 3.3
_POSITIONS = (np.indices((GRID, GRID))[::-1].reshape(2, -1).T + 0.5) / GRID
_CORNERS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]], float)
# Seeded, so that scores are deterministic. Squared, to favour the closest matches.
_RANSAC_SAMPLES = np.random.default_rng(0).random((2, 200)) ** 2

type Bytes = NDArray[np.uint8]

type Box = tuple[float, float, float, float]
"""x, y, width and height, as fractions of the picture."""


@dataclass(frozen=True)
class QueryView:
    """A descriptor of the query. `textured`, (GRID * GRID,), is false for its blank patches."""

    descriptor: Bytes
    textured: BoolArray


@dataclass(frozen=True)
class Alignment:
    """The overlap of two pictures, as a box on each.

    `score` is the fraction of patches that align, times `MIN_CONFIDENT_SCORE` unless the alignment
    is `confident`, so that matching frames never outrank a copy.
    """

    score: float
    confident: bool
    mirrored: bool
    query_box: Box
    hit_box: Box


def align_patches(views: Sequence[QueryView], hit: Bytes) -> Alignment | None:
    """Return the better alignment of `hit` with the query or its mirror image, the two `views`.

    Return None if neither aligns.
    """
    unmirrored, mirrored = (_align_view(view, _split_patch_codes(hit)) for view in views)
    if not mirrored or (unmirrored and unmirrored.score >= mirrored.score):
        return unmirrored
    x, y, width, height = mirrored.query_box
    return replace(mirrored, mirrored=True, query_box=(max(1 - x - width, 0), y, width, height))


def _split_patch_codes(descriptor: Bytes) -> Bytes:
    if descriptor.shape != (SIZE,) or descriptor.dtype != np.uint8:
        raise ValueError(f"expected a descriptor of {SIZE} bytes")
    return np.ascontiguousarray(descriptor).reshape(GRID * GRID, -1)


def _align_view(view: QueryView, hit: Bytes) -> Alignment | None:
    """Estimate scale and translation, then refine to an affine map, for tilted photographs."""
    matched, targets, weights = _match_patches(_split_patch_codes(view.descriptor), hit)
    sources = _POSITIONS[matched]
    agreement = _run_ransac(sources, targets, weights)
    if agreement is None:
        return None
    points = _to_homogeneous(sources)
    for _ in range(2):
        weighted = points.T * (agreement * weights)
        affine = np.linalg.solve(weighted @ points + 1e-6 * np.eye(3), weighted @ targets)
        agreement = _compute_agreement(np.square(points @ affine - targets).sum(axis=1))
    if np.linalg.det(affine[:2]) < _MAX_SCALE**-2:
        return None
    query_box = _compute_clipped_bounds((_CORNERS - affine[2]) @ np.linalg.inv(affine[:2]))
    hit_box = _compute_clipped_bounds(_to_homogeneous(_CORNERS) @ affine)
    patch_agreement = np.bincount(matched, agreement, GRID * GRID)
    aligned_fraction = float(patch_agreement.mean())
    support = _measure_centre_support(patch_agreement, view.textured, affine)
    confident = aligned_fraction >= MIN_CONFIDENT_SCORE and support >= MIN_CENTRE_SUPPORT
    score = aligned_fraction if confident else aligned_fraction * MIN_CONFIDENT_SCORE
    return Alignment(score, confident, False, query_box, hit_box)


def _measure_centre_support(
    patch_agreement: FloatArray, textured: BoolArray, affine: FloatArray
) -> float:
    """The mean of `patch_agreement` near the centre of the overlap's content, from 0 to about 1.

    Frames, borders and blank backgrounds align between unrelated pictures. So only `textured`
    patches that `affine` maps inside the hit count, weighted by a Gaussian at their centroid.
    `_PRIOR_PATCH_COUNT` unmatched patches are added, so that a few chance matches are not enough.
    """
    mapped = _to_homogeneous(_POSITIONS) @ affine
    content = textured & ((mapped > 0) & (mapped < 1)).all(axis=1)
    if not content.any():
        return 0.0
    offsets = _POSITIONS[content] - _POSITIONS[content].mean(axis=0)
    variances = _CENTRE_SPREAD**2 * (offsets.var(axis=0) + 1e-4)
    weights = np.exp(-(offsets**2 / variances).sum(axis=1) / 2)
    # Matches are one to one, so a query that maps onto fewer of the hit's patches has fewer.
    attainable = weights.sum() * min(np.linalg.det(affine[:2]), 1)
    return float(weights @ patch_agreement[content] / (attainable + _PRIOR_PATCH_COUNT))


def _match_patches(query: Bytes, hit: Bytes) -> tuple[IntArray, FloatArray, FloatArray]:
    """Mutual nearest patches, best first: indices in `query`, positions in `hit`, and cosines."""
    distances, forward = (result[:, 0] for result in faiss.knn_hamming(query, hit, 1))
    backward = faiss.knn_hamming(hit, query, 1)[1][:, 0]
    mutual = np.flatnonzero(backward[forward] == np.arange(len(query)))
    mutual = mutual[np.argsort(distances[mutual], kind="stable")]
    cosines = np.maximum(1 - 2 * distances[mutual] / BITS, 0)
    return mutual, _POSITIONS[forward[mutual]], cosines


def _run_ransac(sources: FloatArray, targets: FloatArray, weights: FloatArray) -> FloatArray | None:
    """Fit a scale and a shift on each axis to pairs of matches, (m, 2) each.

    Return each match's agreement, (m,), with the fit that has the highest weighted sum.
    """
    first, second = (_RANSAC_SAMPLES * len(sources)).astype(int)
    with np.errstate(divide="ignore", invalid="ignore"):
        scales = (targets[first] - targets[second]) / (sources[first] - sources[second])
    is_plausible = ((scales > 1 / _MAX_SCALE) & (scales < _MAX_SCALE)).all(axis=1)
    if not is_plausible.any():
        return None
    scales, first = scales[is_plausible], first[is_plausible]
    shifts = targets[first] - scales * sources[first]
    errors = scales[..., None] * sources.T + shifts[..., None] - targets.T
    # Without the division, a map that shrinks the query would have smaller errors.
    agreements = _compute_agreement(
        np.square(errors).sum(axis=1) / scales.prod(axis=1, keepdims=True)
    )
    return np.asarray(agreements[(agreements @ weights).argmax()])


def _compute_agreement(squared_errors: FloatArray) -> FloatArray:
    return np.asarray(np.exp(np.maximum(squared_errors / (-2 * TOLERANCE**2), -30)))


def _to_homogeneous(positions: FloatArray) -> FloatArray:
    return np.column_stack([positions, np.ones(len(positions))])


def _compute_clipped_bounds(corners: FloatArray) -> Box:
    (left, top), (right, bottom) = np.clip(
        [corners.min(axis=0), corners.max(axis=0)], 0, 1
    ).tolist()
    return left, top, right - left, bottom - top
