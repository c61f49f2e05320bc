"""Crops a glyph from an imprecise box, and normalizes its position and size."""

from collections.abc import Sequence

import cv2
import numpy as np

from drollery_core.imaging.boxes import Rectangle
from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_glyphs.algorithms.segmentation.preprocessing import (
    INK_THRESHOLD,
    PreprocessedPage,
    Writing,
)

FRAME_SHAPES: dict[Writing, tuple[int, int]] = {"vertical-rl": (48, 48), "horizontal-lr": (32, 96)}
"""Rows and columns."""


def crop_glyphs(page: PreprocessedPage, boxes: Sequence[Rectangle]) -> list[ImageArray]:
    return [crop_glyph(page.ink, bounds) for bounds in page.to_bounds(boxes)]


def crop_glyph(ink: ImageArray, bounds: FloatArray) -> ImageArray:
    """Return the contrast-stretched ink in `bounds`, without the neighbours' strokes."""
    left, top, right, bottom = np.clip(np.rint(bounds), 0, ink.shape[::-1] * 2).astype(int).tolist()
    width, height = right - left, bottom - top
    peak = int(ink[top:bottom, left:right].max(initial=0))
    if peak < INK_THRESHOLD // 2:
        return np.zeros((1, 1), np.uint8)
    margin = min(width, height) // 3 + 1
    x, y = min(left, margin), min(top, margin)
    around = ink[top - y : bottom + margin, left - x : right + margin]
    count, labels = cv2.connectedComponents((around > 0.4 * peak).view(np.uint8))
    inside = labels[y : y + height, x : x + width]
    centre_labels = inside[height // 4 : height - height // 4, width // 4 : width - width // 4]
    whole, within, central = (
        np.bincount(part[part > 0], minlength=count) for part in (labels, inside, centre_labels)
    )
    foreign = (within < 0.7 * whole) & (central == 0)
    crop = cv2.convertScaleAbs(ink[top:bottom, left:right], alpha=255 / peak)
    if within[foreign].any():
        crop[cv2.dilate(foreign.take(inside).view(np.uint8), np.ones((3, 3), np.uint8)) > 0] = 0
    return np.asarray(crop, np.uint8)


def normalize_glyph(crop: ImageArray, writing: Writing) -> ImageArray:
    """Centre and scale `crop` by its image moments, which are robust to specks and lost strokes."""
    rows, cols = FRAME_SHAPES[writing]
    moments = cv2.moments(cv2.threshold(crop, 50, 0, cv2.THRESH_TOZERO)[1])
    if not (mass := moments["m00"]):
        return np.zeros((rows, cols), np.uint8)
    centre = np.array([moments["m10"], moments["m01"]]) / mass
    spread = np.sqrt(np.array([moments["mu20"], moments["mu02"]]) / mass + 1)
    if writing == "vertical-rl":
        # Keep half of the aspect ratio: it varies by scribe, but distinguishes 日 from 曰.
        extent = 4.6 * np.sqrt(spread * spread.max())
    else:
        extent = spread * [4.2, 5.6]
    # Sampling at twice the size and halving keeps thin strokes.
    step = extent / [2 * cols, 2 * rows]
    matrix = np.column_stack([np.diag(step), centre - (extent - step) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    double = cv2.warpAffine(crop, matrix, (2 * cols, 2 * rows), flags=flags)
    return np.asarray(cv2.resize(double, (cols, rows), interpolation=cv2.INTER_AREA), np.uint8)
