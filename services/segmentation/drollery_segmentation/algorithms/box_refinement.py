"""Snaps a picture's approximate box to the painted edge, and splits a box of several panels."""

import cv2
import numpy as np

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_segmentation.algorithms.binarization import compute_ink_mask, find_blob_contours
from drollery_segmentation.algorithms.types import Box

_MAX_BLANK_DENSITY = 0.02  # The ink density below which a pixel row or column is blank.


def refine_box(pixels: ImageArray, box: Box, tolerance: int) -> list[Box]:
    """Return the boxes of the pictures in `box`, whose sides may be off by `tolerance` pixels."""
    x, y, width, height = box
    left, top = max(x - 2 * tolerance, 0), max(y - 2 * tolerance, 0)
    mask = compute_ink_mask(
        pixels[top : y + height + 2 * tolerance, left : x + width + 2 * tolerance]
    )
    local_box = (x - left, y - top, width, height)
    parts = _find_panels(mask, local_box) or [_align_box(mask, local_box, tolerance)]
    return [(left + x, top + y, width, height) for x, y, width, height in parts]


def _find_panels(mask: ImageArray, box: Box) -> list[Box]:
    """Return two or more separate filled rectangles that cover `box`, or an empty list."""
    area = box[2] * box[3]
    panels = []
    for contour in find_blob_contours(mask, area / 16):
        sides = cv2.minAreaRect(contour)[1]
        if cv2.contourArea(contour) > 0.88 * sides[0] * sides[1] and max(sides) < 3.5 * min(sides):
            x, y, width, height = cv2.boundingRect(contour)
            panels.append((x, y, width, height))
    covered_area = sum(width * height for _, _, width, height in panels)
    return panels if len(panels) > 1 and covered_area > 0.75 * area else []


def _align_box(mask: ImageArray, box: Box, tolerance: int) -> Box:
    x, y, width, height = box
    columns, rows = mask[y : y + height].mean(axis=0), mask[:, x : x + width].mean(axis=1)
    tolerance = min(tolerance, width // 6, height // 6)
    left, top = _find_edge(columns, x, tolerance), _find_edge(rows, y, tolerance)
    right = len(columns) - _find_edge(columns[::-1], len(columns) - x - width, tolerance)
    bottom = len(rows) - _find_edge(rows[::-1], len(rows) - y - height, tolerance)
    return left, top, right - left, bottom - top


def _find_edge(profile: FloatArray, start: int, tolerance: int) -> int:
    """Return the index near `start` at which the picture begins in the ink density `profile`.

    That is after the last blank line or, without one, at the start of the steepest increase.
    """
    window_start = max(start - tolerance, 0)
    window = profile[window_start : start + tolerance]
    blank_indices = np.flatnonzero(window < _MAX_BLANK_DENSITY)
    if len(blank_indices):
        return window_start + int(blank_indices[-1]) + 1
    gradient = window[4:] - window[:-4]
    if len(gradient) and gradient.max() > 0.3:
        return window_start + int(np.argmax(gradient > 0.7 * gradient.max())) + 1
    return start
