"""Guo and Hall's parallel thinning in two subiterations (1989, algorithm A1)."""

import cv2
import numpy as np

from drollery_core.numerics.types import BoolArray

NEIGHBOUR_BITS = np.array([[8, 4, 2], [16, 0, 1], [32, 64, 128]], np.float32)
"""The bit of each neighbour of a pixel, anticlockwise from the east."""


def _build_removal_table(first: int) -> BoolArray:
    """Return whether the pass on side `first` deletes the centre of each 3 x 3 neighbourhood."""
    x = np.roll((np.arange(256) >> np.arange(8)[:, None]) & 1 == 1, -first, axis=0)
    sides, corners, next_sides = x[::2], x[1::2], np.roll(x[::2], -1, axis=0)
    crossings = (~sides & (corners | next_sides)).sum(axis=0)
    pairs = np.minimum((sides | corners).sum(axis=0), (corners | next_sides).sum(axis=0))
    is_preserved = (x[1] | x[2] | ~x[7]) & x[0]
    return np.asarray((crossings == 1) & (pairs >= 2) & (pairs <= 3) & ~is_preserved)


KEPT = tuple((~_build_removal_table(first)).view(np.uint8) for first in (0, 4))


def compute_skeleton(shape: BoolArray) -> BoolArray:
    """Return a skeleton one pixel wide that preserves the components and holes of `shape`."""
    skeleton = shape.astype(np.uint8)
    while True:
        pixel_count = np.count_nonzero(skeleton)
        for keep_table in KEPT:
            neighbours = cv2.filter2D(skeleton, -1, NEIGHBOUR_BITS, borderType=cv2.BORDER_CONSTANT)
            skeleton &= np.asarray(cv2.LUT(neighbours, keep_table), np.uint8)
        if np.count_nonzero(skeleton) == pixel_count:
            return skeleton.view(bool)
