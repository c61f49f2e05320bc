"""Computes a page's ink mask, and the texture and colour features of its inked blocks."""

from dataclasses import dataclass

import cv2
import numpy as np

from drollery_core.numerics import texture, von_mises
from drollery_core.numerics.types import BoolArray, FloatArray, ImageArray, IntArray
from drollery_segmentation.algorithms.binarization import compute_ink_mask, find_blob_contours

BLOCK_ROWS = 44
"""The number of block rows, so that a double page has the same scale as a single one."""

MASK_SCALE = 3
"""The mask's grid is this much finer than the blocks'."""


@dataclass(frozen=True, eq=False)
class BlockFeatures:
    """A page's mask, and the features of its n blocks that are not blank or backdrop.

    ink_mask: (rows, cols), where those blocks are.
    blob_labels: on the finer grid, the label of each large filled blob, and 0 elsewhere.
    directions, hues: (n, 2, 3), Von Mises mixtures.
    measurements: (n, depth), wavelet energies, tone, and the shape of the blob under the block.
    """

    ink_mask: BoolArray
    blob_labels: IntArray
    directions: FloatArray
    hues: FloatArray
    measurements: FloatArray


def extract_features(pixels: ImageArray) -> BlockFeatures:
    scale = BLOCK_ROWS / max(pixels.shape[0], pixels.shape[1] / 2)
    grid = rows, cols = (
        max(1, round(pixels.shape[0] * scale)),
        max(1, round(pixels.shape[1] * scale)),
    )
    size = np.array([cols, rows]) * texture.STEP
    large = np.asarray(cv2.resize(pixels, (2 * size).tolist()), np.uint8)
    mask = _remove_backdrop(compute_ink_mask(large))
    blob_labels, shapes = _compute_blob_labels(mask, (MASK_SCALE * cols, MASK_SCALE * rows))
    small = cv2.resize(large, size.tolist(), interpolation=cv2.INTER_AREA)
    paper = np.percentile(small[::6, ::6], 75, axis=(0, 1)) + 1
    levels = np.clip(np.arange(256)[:, None] * 200 / paper, 0, 255).astype(np.uint8)
    balanced = np.asarray(cv2.LUT(small, levels[None]), np.uint8)
    grey = np.asarray(cv2.cvtColor(balanced, cv2.COLOR_RGB2GRAY), np.float32) / 200

    density, coverage = (
        texture.compute_block_means(mask, grid),
        texture.compute_block_means(blob_labels > 0, grid),
    )
    ink_mask = (density > 0.02) | (coverage > 0.3)
    directions = texture.compute_direction_histograms(texture.extract_windows(grey)[ink_mask])
    hues = texture.compute_hue_histograms(balanced)[ink_mask]
    bands = texture.compute_wavelet_details(grey, 3)
    energy = np.log(
        np.stack([texture.compute_block_means(b**2, grid) for b in bands], -1)[ink_mask] + 1e-4
    )
    level = energy.mean(axis=1, keepdims=True)
    means = [
        texture.compute_block_means(grey, grid),
        texture.compute_block_means(shapes[blob_labels], grid),
    ]
    maps = np.dstack([np.asarray(values) for values in (density, coverage, *means)])
    measurements = np.hstack(
        [energy - level, level, np.sqrt(hues.sum(1, keepdims=True)), maps[ink_mask]]
    )
    # A little of every hue keeps the mixture of a grey block flat, not fitted to noise.
    return BlockFeatures(
        ink_mask,
        blob_labels,
        von_mises.fit_mixtures(directions),
        von_mises.fit_mixtures(hues + 0.002),
        measurements,
    )


def embed_blocks(page: BlockFeatures, directions: FloatArray, hues: FloatArray) -> FloatArray:
    """Return (n, depth): the distances by Eq. 12 to the landmark mixtures, then the
    measurements.
    """
    by_direction = von_mises.compute_mixture_distances(page.directions, directions)
    return np.hstack(
        [by_direction, von_mises.compute_mixture_distances(page.hues, hues), page.measurements]
    )


def _remove_backdrop(mask: ImageArray) -> ImageArray:
    """Remove thick ink that is connected to the image's edge. Filled, it would hide the page."""
    eroded = cv2.erode(mask, np.ones((5, 5), np.uint8))
    framed = np.pad(eroded, 1, constant_values=1)
    cv2.floodFill(framed, None, (0, 0), (2,))
    backdrop = cv2.dilate((framed[1:-1, 1:-1] == 2).astype(np.uint8), np.ones((15, 15), np.uint8))
    return np.asarray(mask > backdrop, np.uint8)


def _compute_blob_labels(mask: ImageArray, size: tuple[int, int]) -> tuple[IntArray, FloatArray]:
    """Return the labels of the large filled blobs, and each one's size, elongation and fill."""
    filled = np.zeros_like(mask)
    for contour in find_blob_contours(mask, texture.BLOCK**2):
        cv2.fillPoly(filled, [contour], 255)
    coarse = (cv2.resize(filled, size, interpolation=cv2.INTER_AREA) > 200).astype(np.uint8)
    # Opening cuts off the words and tendrils that touch a picture.
    opened = cv2.morphologyEx(coarse, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(opened, connectivity=4)
    sides = np.maximum(stats[:, 2:4], 1).astype(np.float32)
    short, long = sides.min(axis=1), sides.max(axis=1)
    shapes = np.stack([np.log(short), np.log(long / short), stats[:, 4] / short / long], axis=1)
    shapes[0] = 0
    return np.asarray(labels, np.int32), shapes
