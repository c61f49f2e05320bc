"""The `colour` descriptor: Grana, Borghesani, Calderara and Cucchiara (2008), section 5."""

import cv2
import numpy as np

from drollery_core.numerics import colour_descriptor, texture, von_mises
from drollery_core.numerics.colour_descriptor import COLOURS
from drollery_core.numerics.types import FloatArray, ImageArray, IntArray
from drollery_features.algorithms.resize import resize_image

IMAGE_SIZE = 96
DISTANCES = (1, 5)
HUE_BINS, SATURATION_BINS, VALUE_BINS, GREY_BINS = 12, 2, 3, 8

_RARE_COLOUR_SMOOTHING = 0.005
_GREY_CHROMA, _FULL_CHROMA = 10, 40
_GRID_SIZE = 4
_EDGE_THRESHOLD = 11
_SQRT2 = np.sqrt(2)
_EDGE_FILTERS = np.array(
    [
        [1, -1, 1, -1],
        [1, 1, -1, -1],
        [_SQRT2, 0, 0, -_SQRT2],
        [0, _SQRT2, -_SQRT2, 0],
        [2, -2, -2, 2],
    ]
)


class ColourExtractor:
    """Four histograms and a direction mixture, packed by `colour_descriptor`."""

    model = "grana/1"

    def extract(self, image: ImageArray) -> FloatArray:
        square = resize_image(image, IMAGE_SIZE, IMAGE_SIZE)
        colours = (square // 64) @ np.array([16, 4, 1])
        grey = cv2.cvtColor(square, cv2.COLOR_RGB2GRAY).astype(np.float32)
        counts, moments = compute_spatial_chromatic_histogram(colours)
        correlogram, edges = compute_correlogram(colours), compute_edge_histograms(grey)
        parts = [correlogram, compute_hsv_histogram(square), edges, counts]
        return colour_descriptor.pack_histograms(parts, moments, fit_direction_mixture(grey))


def compute_correlogram(colours: IntArray) -> FloatArray:
    """Return the autocorrelogram, (distances, `COLOURS`), of an image of colour indices.

    Entry (d, c) is the probability that the pixel at distance d from a pixel of colour c also has
    colour c. Smoothing discounts rare colours, so that a few stray pixels count less than a large
    area.
    """
    rows = []
    for step in DISTANCES:
        first = np.concatenate([colours[step:].ravel(), colours[:, step:].ravel()])
        second = np.concatenate([colours[:-step].ravel(), colours[:, :-step].ravel()])
        pair_counts = (
            np.bincount(first, minlength=COLOURS) + np.bincount(second, minlength=COLOURS)
        ) / 2
        match_counts = np.bincount(first[first == second], minlength=COLOURS)
        rows.append(match_counts / (pair_counts + _RARE_COLOUR_SMOOTHING * len(first)))
    return np.array(rows)


def compute_spatial_chromatic_histogram(colours: IntArray) -> tuple[FloatArray, FloatArray]:
    """Return each colour's pixel count, and its mean x, mean y and spread: (3, `COLOURS`)."""
    y, x = ((np.indices(colours.shape) + 0.5).reshape(2, -1).T / colours.shape).T
    counts, *sums = (
        np.bincount(colours.ravel(), values, COLOURS) for values in (None, x, y, x**2 + y**2)
    )
    mean_x, mean_y, squares = np.array(sums) / np.maximum(counts, 1)
    spread = np.sqrt(np.maximum(squares - mean_x**2 - mean_y**2, 0))
    return counts.astype(float), np.stack([mean_x, mean_y, spread])


def compute_hsv_histogram(image: ImageArray) -> FloatArray:
    """Return HSV bins, then grey bins. At low chroma the hue is noise, so votes shift to grey."""
    hue, saturation, value = cv2.cvtColor(image, cv2.COLOR_RGB2HSV).reshape(-1, 3).T.astype(int)
    chromatic = np.interp(saturation * value / 255, (_GREY_CHROMA, _FULL_CHROMA), (0, 1))
    sector = (hue * HUE_BINS + 90) // 180 % HUE_BINS  # Red lies in the middle of a bin.
    bins = (
        sector * SATURATION_BINS + saturation * SATURATION_BINS // 256
    ) * VALUE_BINS + value * VALUE_BINS // 256
    return np.concatenate(
        [
            np.bincount(bins, chromatic, HUE_BINS * SATURATION_BINS * VALUE_BINS),
            np.bincount(value * GREY_BINS // 256, 1 - chromatic, GREY_BINS),
        ],
        dtype=float,
    )


def compute_edge_histograms(grey: FloatArray) -> FloatArray:
    """Return MPEG-7 edge histograms of 4 x 4 cells: (16, 6).

    The bins are no edge, vertical, horizontal, two diagonals, and non-directional.
    """
    subpixels = np.stack([grey[y::2, x::2] for y in (0, 1) for x in (0, 1)], axis=-1)
    strengths = np.abs(subpixels @ _EDGE_FILTERS.T)
    kinds = np.dstack([np.full(strengths.shape[:2], _EDGE_THRESHOLD), strengths]).argmax(axis=-1)
    row, column = np.indices(kinds.shape) * _GRID_SIZE // len(kinds)
    bins = 1 + len(_EDGE_FILTERS)
    counts = np.bincount(
        ((row * _GRID_SIZE + column) * bins + kinds).ravel(), None, _GRID_SIZE**2 * bins
    )
    return counts.reshape(-1, bins).astype(float)


def fit_direction_mixture(grey: FloatArray) -> FloatArray:
    """Fit one von Mises mixture, (2, 3), to the summed direction histograms of all blocks."""
    blocks = texture.extract_windows(grey / 255).reshape(-1, texture.BLOCK, texture.BLOCK)
    directions = texture.compute_direction_histograms(blocks).sum(axis=0, keepdims=True)
    return np.asarray(von_mises.fit_mixtures(directions)[0])
