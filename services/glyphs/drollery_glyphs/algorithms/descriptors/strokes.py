"""The feature of Chen, Wang, Zhang and Shi: stroke elements in centroid partitions."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from drollery_core.numerics.types import BoolArray, FloatArray, ImageArray, IntArray
from drollery_glyphs.algorithms.descriptors.thinning import compute_skeleton
from drollery_glyphs.algorithms.segmentation.preprocessing import INK_THRESHOLD, Writing

SIDE = 48
ELEMENTS = {
    "heng": ((0, 1), 2, 2),
    "shu": ((1, 0), 2, 2),
    "pie": ((1, -1), 3, 1),
    "na": ((1, 1), 3, 1),
}
"""Per stroke element: the (dy, dx) step between points, the point count and the partition level."""
SIZE = sum(4**level for *_, level in ELEMENTS.values())
MEAN_RATIO = 0.375
"""The index compares by cosine, so ratios are centred on their approximate mean."""


def extract_features(
    crops: Sequence[ImageArray], _writing: Writing, *, accumulated: bool
) -> FloatArray:
    """Return the cumulative sums of the paper's Eq. 1 if `accumulated`, else its terms."""
    if not crops:
        return np.zeros((0, SIZE))
    # One empty row under each square lets them all be thinned as one tall image.
    squares = np.zeros((len(crops), SIDE + 1, SIDE), bool)
    squares[:, :SIDE] = [crop_bounding_square(crop) for crop in crops]
    skeletons = compute_skeleton(squares.reshape(-1, SIDE)).reshape(squares.shape)
    parts = [part - MEAN_RATIO for part in compute_element_ratios(skeletons)]
    features = np.hstack([part.cumsum(axis=1) if accumulated else part for part in parts])
    features[~squares.any(axis=(1, 2))] = 0
    return features


def crop_bounding_square(crop: ImageArray) -> BoolArray:
    """Return the ink centred in its minimum bounding square, scaled to `SIDE`."""
    x, y, width, height = cv2.boundingRect((crop > INK_THRESHOLD).view(np.uint8))
    side = max(width, height, 1)
    square = np.zeros((side, side), np.uint8)
    left, top = (side - width) // 2, (side - height) // 2
    square[top : top + height, left : left + width] = crop[y : y + height, x : x + width]
    return np.asarray(
        cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA) > INK_THRESHOLD
    )


def compute_element_ratios(skeletons: BoolArray) -> list[FloatArray]:
    """Per stroke element, return the fraction of points that belong to it: (skeletons, areas)."""
    glyphs, ys, xs = np.nonzero(skeletons)
    areas = [glyphs]
    for _ in range(2):
        right, below = (
            along > _compute_area_means(along, areas[-1])[areas[-1]] for along in (xs, ys)
        )
        areas.append(4 * areas[-1] + 2 * below + right)
    padded = np.pad(skeletons, ((0, 0), (2, 2), (2, 2)))
    ratios = []
    for (dy, dx), length, level in ELEMENTS.values():
        steps = np.arange(1 - length, length)[:, None]
        line = padded[glyphs, ys + 2 + dy * steps, xs + 2 + dx * steps]
        in_element = sliding_window_view(line, length, axis=0).all(axis=2).any(axis=0)
        ratios.append(_compute_area_means(in_element, areas[level], len(skeletons) * 4**level))
    return [ratio.reshape(len(skeletons), -1) for ratio in ratios]


def _compute_area_means(
    values: IntArray | BoolArray, areas: IntArray, count: int = 0
) -> FloatArray:
    return np.bincount(areas, values, count) / np.maximum(np.bincount(areas, minlength=count), 1)
