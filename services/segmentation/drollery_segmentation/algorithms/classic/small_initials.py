"""Detects coloured initials that are smaller than a block. Trained on one book's corrections."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from drollery_core.imaging.box_matching import FIGURE_KINDS, MATCH_IOU
from drollery_core.imaging.boxes import compute_area, compute_intersection_area, compute_iou
from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_segmentation.algorithms.classic import svm
from drollery_segmentation.algorithms.postprocessing import MIN_CONFIDENCE
from drollery_segmentation.algorithms.types import Box, Layout, Region, TrainingExample

CHROMA_THRESHOLDS, CLOSING_SIZES = (12, 20), (3, 7)
"""A candidate exceeds a Lab chroma distance from the paper, after closing gaps in pixels."""
MIN_SIDE, MAX_SIDE = 0.7, 15
"""Of a candidate, as a percentage of the page's height."""
_FEATURE_SCALES = np.array([0.25, 0.25, 0.2, 25, 8, 8, 12, 4, 4, 0.3, 8, 4])
_PRIOR = -1.0
_MAX_NEGATIVES = 2000


def train_detector(examples: Sequence[TrainingExample]) -> svm.Svm:
    """Return an SVM on the candidates. It is empty if `examples` have no such initial."""
    positives, negatives = [], []
    for example in examples:
        initials = [region.box for region in example.regions if region.kind == "initial"]
        judged = [*example.rejected, *(region.box for region in example.regions)]
        for box, point in _find_candidates(example.page.pixels):
            if any(compute_iou(box, initial) >= MATCH_IOU for initial in initials):
                positives.append(point)
            elif example.is_complete or any(_has_overlap(box, other) for other in judged):
                negatives.append(point)
    points = np.reshape(
        positives + negatives[:: len(negatives) // _MAX_NEGATIVES + 1], (-1, len(_FEATURE_SCALES))
    )
    return svm.fit_svm(points, np.arange(len(points)) < len(positives), 1, _PRIOR)


def add_small_initials(layout: Layout, pixels: ImageArray, detector: svm.Svm) -> Layout:
    """Return `layout` with the candidates that `detector` accepts and no figure overlaps."""
    if not detector.coefficients.size or not (candidates := list(_find_candidates(pixels))):
        return layout
    regions, scores = (
        list(layout.regions),
        detector.compute_decisions(np.array([p for _, p in candidates])) + _PRIOR,
    )
    for index in np.argsort(-scores)[: np.count_nonzero(scores > 0)]:
        box = candidates[index][0]
        if not any(
            _has_overlap(box, region.box) for region in regions if region.kind in FIGURE_KINDS
        ):
            regions.append(Region.from_box("initial", box, MIN_CONFIDENCE))
    return replace(layout, regions=tuple(regions))


def _find_candidates(pixels: ImageArray) -> Iterator[tuple[Box, FloatArray]]:
    """Yield each box, and its (12,) size, fill, colour, surroundings and thresholds."""
    lab = cv2.cvtColor(cv2.GaussianBlur(pixels, (3, 3), 0), cv2.COLOR_RGB2LAB).astype(np.float32)
    lab -= np.median(lab[::8, ::8], axis=(0, 1))
    chroma, unit = np.hypot(lab[..., 1], lab[..., 2]), len(pixels) / 100
    for min_chroma, gap in product(CHROMA_THRESHOLDS, CLOSING_SIZES):
        coloured = (chroma > min_chroma).astype(np.uint8)
        closed = cv2.morphologyEx(coloured, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))
        solid = cv2.morphologyEx(closed, cv2.MORPH_OPEN, np.ones((gap // 2 + 2,) * 2, np.uint8))
        for x, y, width, height, size in cv2.connectedComponentsWithStats(solid)[2][1:].tolist():
            short, long = sorted((width, height))
            if short < MIN_SIDE * unit or long > min(MAX_SIDE * unit, 3 * short):
                continue
            colours, margin = lab[y : y + height, x : x + width].reshape(-1, 3), long // 2
            around = coloured[
                max(y - margin, 0) : y + height + margin, max(x - margin, 0) : x + width + margin
            ]
            shape = [np.log(width / unit), np.log(height / unit), size / len(colours)]
            context = [(int(around.sum()) - size) / len(colours), min_chroma, gap]
            measurements = np.hstack([shape, colours.mean(axis=0), colours.std(axis=0), context])
            yield (x, y, width, height), measurements / _FEATURE_SCALES


def _has_overlap(a: Box, b: Box) -> bool:
    return 3 * compute_intersection_area(a, b) > min(compute_area(a), compute_area(b))
