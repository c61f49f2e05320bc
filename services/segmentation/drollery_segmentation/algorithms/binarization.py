"""Separates ink and paint from paper (Borghesani et al. 2010, section 4)."""

import cv2
import numpy as np

from drollery_core.numerics.types import BoolArray, ImageArray, IntArray


def compute_ink_mask(pixels: ImageArray) -> ImageArray:
    """1 where an RGB image is darker than Otsu's threshold, else 0.

    The darkest channel stands in for grey, so that red and yellow paint count as ink.
    """
    red, green, blue = cv2.split(pixels)
    darkest = cv2.min(cv2.min(red, green), blue)
    return np.asarray(
        cv2.threshold(darkest, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1], np.uint8
    )


def find_blob_contours(mask: ImageArray, min_area: float) -> list[IntArray]:
    """Return the outer contours, each (n, 2), that enclose at least `min_area` pixels."""
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [np.asarray(c[:, 0], np.int32) for c in contours if cv2.contourArea(c) >= min_area]


def label_components(mask: BoolArray | ImageArray) -> IntArray:
    """Return the labels, from 1, of the 4-connected components of `mask`; 0 elsewhere."""
    return np.asarray(cv2.connectedComponents(mask.astype(np.uint8), connectivity=4)[1], np.int32)
