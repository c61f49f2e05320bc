"""Detects glyphs. A network predicts each glyph's core, and the offsets from it to the box's sides.

Cores are separate even where glyphs touch, and connected where glyphs are broken. Frames, rules,
dirt and the title on the centre fold have none.
"""

from pathlib import Path

import cv2
import numpy as np
from scipy.special import expit

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_glyphs.algorithms.segmentation.networks import NetworkPair
from drollery_glyphs.algorithms.segmentation.preprocessing import (
    INK_THRESHOLD,
    MAX_IMAGE_SIZE,
    PreprocessedPage,
    Writing,
    scale_image,
)

NETWORKS = NetworkPair(Path(__file__).parent)

INPUT_GLYPH_SIZES: dict[Writing, int] = {"vertical-rl": 25, "horizontal-lr": 32}
"""The glyph size, in pixels, to which a page is scaled. Word spaces need the higher resolution."""

OUTPUT_STRIDE = 4
OFFSET_UNIT = 8
MAX_STRIDE = 16
"""In pixels: the output's stride, the unit of its offsets, and the innermost layer's stride."""

CORE_THRESHOLD, CORE_PEAK_THRESHOLD = 0.6, 0.75
"""The probability that every cell of a core must exceed, and that at least one must exceed."""

PAGE_THRESHOLD = 0.96
"""A text page's median core probability exceeds this; a photograph's seldom does."""


def detect_glyphs(page: PreprocessedPage) -> FloatArray:
    """Return the glyphs' bounds, unordered."""
    size = _estimate_glyph_size(page.ink, page.writing)
    if not size:
        return np.zeros((0, 4))
    bounds, confidence = _detect_at_size(page, size)
    if (
        len(bounds)
        and not 0.8 < (measured_size := compute_glyph_size(bounds, page.writing)) / size < 1.25
    ):
        bounds, confidence = _detect_at_size(page, measured_size)
    return bounds if confidence > PAGE_THRESHOLD else np.zeros((0, 4))


def compute_glyph_size(bounds: FloatArray, writing: Writing) -> float:
    """Return the median of the characters' longer sides, or of the words' heights."""
    sides = bounds[:, 2:] - bounds[:, :2]
    return float(np.median(sides.max(axis=1) if writing == "vertical-rl" else sides[:, 1]))


def _estimate_glyph_size(ink: ImageArray, writing: Writing) -> float:
    """Estimate the glyph size from the connected components of `ink`; 0 if there are none."""
    stats = np.asarray(cv2.connectedComponentsWithStats((ink > INK_THRESHOLD).view(np.uint8))[2])[
        1:
    ]
    sides, areas = stats[:, 2:4], stats[:, 4]
    longer, shorter = sides.max(axis=1), sides.min(axis=1)
    is_glyph = (shorter > 3) & (longer < 5 * shorter) & (longer < max(ink.shape) / 2)
    if not is_glyph.any():
        return 0
    sizes = sides[is_glyph, 0 if writing == "vertical-rl" else 1]
    weights = np.sqrt(areas[is_glyph])
    return 1.3 * float(np.quantile(sizes, 0.7, weights=weights, method="inverted_cdf"))


def _detect_at_size(page: PreprocessedPage, size: float) -> tuple[FloatArray, float]:
    """Return the bounds found at glyph size `size`, and their cores' median peak probability."""
    ink = scale_image(
        page.ink,
        min(INPUT_GLYPH_SIZES[page.writing] / size, 2, MAX_IMAGE_SIZE / max(page.ink.shape)),
    )
    padded = np.pad(ink, [(0, -side % MAX_STRIDE) for side in ink.shape])
    outputs = NETWORKS.run(page.writing, padded[None])[0]
    bounds, peaks = _decode_cores(expit(outputs[0]), outputs[1:] * OFFSET_UNIT)
    scale = np.tile(np.divide(page.ink.shape, ink.shape)[::-1], 2)
    return _remove_duplicates(bounds) * scale, float(np.median(peaks)) if len(peaks) else 0


def _decode_cores(core: FloatArray, offsets: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return each core's bounds and peak, largest core first. Cells near a side weigh most."""
    count, labels = cv2.connectedComponents((core > CORE_THRESHOLD).view(np.uint8), connectivity=4)
    ys, xs = np.nonzero(labels)
    owners, confidence, offset = labels[ys, xs].astype(int) - 1, core[ys, xs], offsets[:, ys, xs]
    votes = (np.array([xs, ys, xs, ys]) + 0.5) * OUTPUT_STRIDE + offset * [[-1], [-1], [1], [1]]
    weights = confidence * np.exp(-offset / OUTPUT_STRIDE)
    totals = np.zeros((count - 1, 2, 4))
    np.add.at(totals, owners, np.stack([(votes * weights).T, weights.T], axis=1))
    peaks = np.zeros(count - 1)
    np.maximum.at(peaks, owners, confidence)
    cores = np.argsort(-np.bincount(owners, confidence))
    cores = cores[peaks[cores] > CORE_PEAK_THRESHOLD]
    return totals[cores, 0] / totals[cores, 1], peaks[cores]


def _remove_duplicates(bounds: FloatArray) -> FloatArray:
    """Remove the boxes that lie mostly inside an earlier one."""
    kept = np.min(bounds[:, 2:] - bounds[:, :2], axis=1) > 1
    for row, box in enumerate(bounds):
        overlap = np.minimum(bounds[:row, 2:], box[2:]) - np.maximum(bounds[:row, :2], box[:2])
        covered = overlap.clip(0).prod(axis=1) > 0.6 * np.prod(box[2:] - box[:2])
        kept[row] &= not (covered & kept[:row]).any()
    return np.asarray(bounds[kept])
