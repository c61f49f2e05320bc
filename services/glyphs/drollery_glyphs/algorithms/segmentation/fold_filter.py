"""Removes the title and number on a Chinese page's centre fold, which would interrupt phrases."""

import cv2
import numpy as np

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_glyphs.algorithms.segmentation.detector import compute_glyph_size
from drollery_glyphs.algorithms.segmentation.preprocessing import INK_THRESHOLD, scale_image

INPUT_GLYPH_SIZE = 16
MAX_FOLD_WIDTH = 0.65
"""A fraction of the column width. A page shows half of the fold, beyond its last ruled line."""


def remove_fold_text(ink: ImageArray, bounds: FloatArray) -> FloatArray:
    if not len(bounds):
        return bounds
    scale = min(1, INPUT_GLYPH_SIZE / compute_glyph_size(bounds, "vertical-rl"))
    inked = scale_image(ink, scale) > INK_THRESHOLD // 2
    rules = _find_vertical_rules(inked.view(np.uint8))
    spacings = np.diff(rules)
    spacings = spacings[spacings > INPUT_GLYPH_SIZE]
    if len(spacings) < 3:
        return bounds
    max_width = MAX_FOLD_WIDTH * np.quantile(spacings, 0.25)
    # The frame's top and bottom lines extend to the page's edge.
    inked_columns = np.flatnonzero(inked.sum(axis=0) > 1)
    left = rules[rules < inked_columns[0] + max_width].max(initial=0)
    right = rules[rules > inked_columns[-1] - max_width].min(initial=inked.shape[1])
    centres = (bounds[:, 0] + bounds[:, 2]) / 2 * scale
    return np.asarray(bounds[(left < centres) & (centres < right)])


def _find_vertical_rules(inked: ImageArray) -> FloatArray:
    """Return the x coordinates of vertical lines that are too long to be strokes."""
    widened = cv2.dilate(inked, np.ones((1, 2), np.uint8))
    lines = cv2.morphologyEx(widened, cv2.MORPH_OPEN, np.ones((3 * INPUT_GLYPH_SIZE, 1), np.uint8))
    ruled = np.pad(lines.sum(axis=0) > 8 * INPUT_GLYPH_SIZE, 1)
    return np.asarray(np.flatnonzero(np.diff(ruled)).reshape(-1, 2).mean(axis=1))
