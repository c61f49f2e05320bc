"""Texture features of image blocks: directions, hues and wavelet energy (Grana et al. 2008)."""

from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from drollery_core.numerics.types import BoolArray, FloatArray, ImageArray, IntArray

STEP = 16
BLOCK = 2 * STEP
"""Blocks overlap by half. Images here have sides that are multiples of `STEP`."""

DIRECTIONS = 36
HUES = 18

_FFT_SIZE = BLOCK + BLOCK // 2  # Lags of up to half a block do not wrap around.
_LOW_PASS = (np.array([1, 3, 3, 1]) + np.sqrt(3) * np.array([1, 1, -1, -1])) / (4 * np.sqrt(2))
_HIGH_PASS = _LOW_PASS[::-1] * (1, -1, 1, -1)


def extract_windows(image: FloatArray) -> FloatArray:
    """Return the block centred on each step of `image`: (rows, cols, `BLOCK`, `BLOCK`)."""
    padded = np.pad(image, STEP // 2, "reflect")
    return sliding_window_view(padded, (BLOCK, BLOCK))[::STEP, ::STEP]


def compute_block_means(
    image: FloatArray | IntArray | BoolArray, grid: tuple[int, int]
) -> FloatArray:
    """Return each block's approximate mean, of shape `grid`, from a page image of any size."""
    steps = cv2.resize(image.astype(np.float32), grid[::-1], interpolation=cv2.INTER_AREA)
    taper = np.array([0.25, 0.5, 0.25])
    return np.asarray(cv2.sepFilter2D(steps, -1, taper, taper), np.float32)


def compute_autocorrelation(blocks: FloatArray) -> FloatArray:
    """Return Eq. 1 of the mean-centred `blocks`, (n, `BLOCK`, `BLOCK`). Negative lags wrap."""
    size = (_FFT_SIZE, _FFT_SIZE)
    spectrum = fft.rfft2(blocks - blocks.mean(axis=(1, 2), keepdims=True), size)
    return np.asarray(fft.irfft2(spectrum.real**2 + spectrum.imag**2, size))


def compute_direction_histograms(blocks: FloatArray) -> FloatArray:
    """Return Eq. 2 over 180 degrees, minus each histogram's minimum: (n, `DIRECTIONS`)."""
    sums = compute_autocorrelation(blocks).reshape(len(blocks), _FFT_SIZE**2) @ _build_ray_matrix()
    return np.asarray(sums - sums.min(axis=1, keepdims=True))


def compute_hue_histograms(balanced: ImageArray) -> FloatArray:
    """Return chroma-weighted hue histograms, (rows, cols, `HUES`), of a white-balanced page."""
    hue, saturation, value = cv2.split(cv2.cvtColor(balanced, cv2.COLOR_RGB2HSV))
    rows, cols = hue.shape[0] // STEP, hue.shape[1] // STEP
    step = np.arange(rows).repeat(STEP)[:, None] * cols + np.arange(cols).repeat(STEP)
    bins = step * HUES + (hue + 90 // HUES) // (180 // HUES) % HUES
    chroma = saturation * (value / np.float32(255 * 255 * STEP**2))
    sums = np.bincount(bins.ravel(), chroma.ravel(), rows * cols * HUES).reshape(rows, cols, HUES)
    return compute_block_means(sums, (rows, cols))


def compute_wavelet_details(image: FloatArray, levels: int) -> list[FloatArray]:
    """The LH, HL and HH bands of each level of the four-tap Daubechies transform."""
    bands: list[FloatArray] = []
    for _ in range(levels):
        image, *details = (
            np.asarray(cv2.sepFilter2D(image, -1, horizontal, vertical)[::2, ::2], np.float32)
            for horizontal in (_LOW_PASS, _HIGH_PASS)
            for vertical in (_LOW_PASS, _HIGH_PASS)
        )
        bands += details
    return bands


@cache
def _build_ray_matrix() -> FloatArray:
    """Return the matrix that sums an autocorrelation along each direction, sampled bilinearly."""
    rays = np.zeros((_FFT_SIZE, _FFT_SIZE, DIRECTIONS), np.float32)
    direction, radius = np.meshgrid(np.arange(DIRECTIONS), np.arange(1, BLOCK // 2))
    angle = direction * np.pi / DIRECTIONS
    x, y = radius * np.cos(angle), radius * np.sin(angle)
    for col in (np.floor(x), np.floor(x) + 1):
        for row in (np.floor(y), np.floor(y) + 1):
            weight = (1 - abs(x - col)) * (1 - abs(y - row))
            np.add.at(rays, (row.astype(int), col.astype(int), direction), weight)
    return rays.reshape(-1, DIRECTIONS)
