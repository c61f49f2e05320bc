"""Groups decorated blocks into figures, and classifies initials by their position in the text."""

import math

import cv2
import numpy as np
from scipy import ndimage
from scipy.special import expit

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_segmentation.algorithms.binarization import label_components
from drollery_segmentation.algorithms.block_predictions import (
    BLANK,
    CLASSES,
    INITIAL,
    ORNAMENT,
    PICTURE,
    TEXT,
    BlockPredictions,
)
from drollery_segmentation.algorithms.classic.features import MASK_SCALE, BlockFeatures

_MIN_FRAME_FILL = 0.75
_SMALLEST_INITIAL, _LARGE_INITIAL = 4, 7 * MASK_SCALE
_SMALLEST_PICTURE = 4 * MASK_SCALE


def group_blocks(
    page: BlockFeatures, decoration: FloatArray, picture: FloatArray, initial: FloatArray
) -> BlockPredictions:
    """Convert the three SVMs' (n,) decision values to predictions on the mask's finer grid.

    A filled blob is classified as a whole, which keeps its edge sharper than the blocks.
    """
    decoration_scores, picture_scores = (
        _interpolate_scores(page, decoration, -0.7),
        _interpolate_scores(page, picture, 0),
    )
    initial_scores = _interpolate_scores(page, initial, 0)
    areas = np.bincount(page.blob_labels.ravel())
    means = np.bincount(page.blob_labels.ravel(), decoration_scores.ravel()) / np.maximum(areas, 1)
    decoration_scores = np.where(
        page.blob_labels > 0, means[page.blob_labels], decoration_scores - 0.3
    )
    labels = _compute_figure_labels(page.blob_labels, decoration_scores > 0)
    text = page.ink_mask.repeat(MASK_SCALE, 0).repeat(MASK_SCALE, 1) & (labels == 0)
    confident_text = text & (decoration_scores < -0.4)

    classes = np.zeros((*text.shape, len(CLASSES)), np.float32)
    classes[..., TEXT] = text * expit(-3 * decoration_scores)
    core, box_offsets = np.zeros(text.shape, np.float32), np.ones((*text.shape, 4), np.float32)
    for label, (rows, cols) in enumerate(ndimage.find_objects(labels), 1):
        ys, xs = np.nonzero(labels == label)
        confidence = expit(3 * decoration_scores[ys, xs].mean())
        if initial_scores[ys, xs].mean() + _score_initial_position(confident_text, rows, cols) > 0:
            kind = INITIAL
        else:
            kind = (
                PICTURE
                if picture_scores[ys, xs].mean() + _score_picture_shape(rows, cols) > 0
                else ORNAMENT
            )
        classes[ys, xs, kind] = confidence if kind == ORNAMENT else 1
        if kind != ORNAMENT:
            core[ys, xs] = confidence
            sides = [xs - cols.start, ys - rows.start, cols.stop - 1 - xs, rows.stop - 1 - ys]
            box_offsets[ys, xs] = np.stack(sides, axis=1) + 0.5
    classes[..., BLANK] = 1 - classes.sum(axis=-1)
    return BlockPredictions(classes, core, box_offsets)


def _compute_figure_labels(blob_labels: IntArray, decoration_scores: BoolArray) -> IntArray:
    """A blob that fills its box is one figure. Other blocks form connected components."""
    framed = np.zeros(blob_labels.shape, np.uint8)
    for label, box in enumerate(ndimage.find_objects(blob_labels), 1):
        blob = (blob_labels[box] == label) & decoration_scores[box]
        if blob.mean() > _MIN_FRAME_FILL:
            framed[box] |= blob
    unframed = decoration_scores & (cv2.dilate(framed, np.ones((5, 5), np.uint8)) == 0)
    opened = cv2.morphologyEx(unframed.astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    return label_components(np.logical_or(framed, opened))


def _score_initial_position(text: BoolArray, rows: slice, cols: slice) -> float:
    """Return a bias for an initial, which is small, nearly square, and has text to its right."""
    height, width = rows.stop - rows.start, cols.stop - cols.start
    after = text[rows, cols.stop : cols.stop + max(width, 3 * MASK_SCALE)]
    before = text[rows, max(cols.start - 3 * MASK_SCALE, 0) : cols.start]
    followed = after.mean() if after.size else 0
    squarish = height < 3 * width and width < 1.6 * height
    if not squarish or followed <= 0.3 or min(height, width) < _SMALLEST_INITIAL:
        return -math.inf
    leading = followed > 0.7 and not (before.size and before.all())
    return (0.5 if leading else -0.7) - 1.5 * math.log(width / _LARGE_INITIAL)


def _score_picture_shape(rows: slice, cols: slice) -> float:
    """Return a bias for a picture. A long band is more likely a headpiece."""
    short, long = sorted((rows.stop - rows.start, cols.stop - cols.start))
    return -1.5 * math.log(long / short / 2.2) if short >= _SMALLEST_PICTURE else -math.inf


def _interpolate_scores(
    page: BlockFeatures, decisions: FloatArray, default_score: float
) -> FloatArray:
    grid = np.full(page.ink_mask.shape, default_score, np.float32)
    grid[page.ink_mask] = np.clip(decisions, -1.5, 1.5)
    return np.asarray(cv2.resize(grid, page.blob_labels.shape[::-1]), np.float32)
