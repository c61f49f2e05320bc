"""Removes a scan's background and skew, and converts boxes between the scan and the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import cv2
import numpy as np

from drollery_core.imaging.boxes import Rectangle, list_corners
from drollery_core.numerics.types import FloatArray, ImageArray

Writing = Literal["vertical-rl", "horizontal-lr"]

MAX_IMAGE_SIZE = 2400
"""A scan with a longer side is reduced to this many pixels."""

INK_THRESHOLD = 110
"""The level from which a pixel counts as ink. A firm stroke is near 220."""

MIN_INK_DARKNESS = 60
"""Marks with less contrast, out of 255, are not amplified: they may be bleed-through."""

MAX_SKEW_DEGREES = 5.0


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class PreprocessedPage:
    """`ink` is 0 for paper. `from_scan` is the 2 x 3 matrix that takes the scan's points to it.

    Regions of `ink` are rows of left, top, right and bottom, and are called bounds. Converting a
    box in either direction rotates only its centre, so its shape is preserved.
    """

    writing: Writing
    ink: ImageArray
    from_scan: FloatArray
    scan_size: tuple[int, int]

    def to_bounds(self, boxes: Sequence[Rectangle]) -> FloatArray:
        sides = np.array([list_corners(box)[::2] for box in boxes], float).reshape(-1, 4)
        return _transform_bounds(sides, self.from_scan)

    def to_boxes(self, bounds: FloatArray) -> list[Box]:
        sides = np.rint(
            _transform_bounds(bounds, np.asarray(cv2.invertAffineTransform(self.from_scan), float))
        )
        starts = np.clip(sides[:, :2], 0, np.subtract(self.scan_size, 1))
        ends = np.clip(sides[:, 2:], starts + 1, self.scan_size)
        return [Box(*row) for row in np.hstack([starts, ends - starts]).astype(int).tolist()]


def preprocess_page(pixels: ImageArray, writing: Writing) -> PreprocessedPage:
    """Remove paper, stains and seals from `pixels`, and deskew it."""
    height, width = pixels.shape[:2]
    scale = min(1, MAX_IMAGE_SIZE / max(height, width))
    ink = _extract_ink(scale_image(pixels, scale), writing)
    rows, cols = ink.shape
    angle = estimate_skew(ink, writing)
    rotation = cv2.getRotationMatrix2D((cols / 2, rows / 2), angle, 1)
    padding = np.ceil(abs(np.sin(np.radians(angle))) * np.array([rows, cols]) / 2).astype(int)
    rotation[:, 2] += padding
    deskewed = cv2.warpAffine(ink, rotation, (cols + 2 * padding[0], rows + 2 * padding[1]))
    return PreprocessedPage(
        writing, np.asarray(deskewed, np.uint8), rotation * [scale, scale, 1], (width, height)
    )


def scale_image(pixels: ImageArray, scale: float) -> ImageArray:
    height, width = pixels.shape[:2]
    size = max(1, round(width * scale)), max(1, round(height * scale))
    method = cv2.INTER_AREA if scale < 0.75 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8)


def estimate_skew(ink: ImageArray, writing: Writing) -> float:
    """Return the anticlockwise angle, in degrees, with the sharpest projection profile."""
    reduced = scale_image(ink, min(1, 600 / max(ink.shape)))
    ys, xs = np.nonzero(reduced > INK_THRESHOLD // 2)
    if len(xs) < 100:
        return 0
    weights = reduced[ys, xs]
    # Without the dither, the grid of pixels makes an angle of 0 look sharpest.
    dither = np.random.default_rng(0).random(len(xs))
    across, along = (xs + dither, ys) if writing == "vertical-rl" else (ys + dither, -xs)

    def measure_sharpness(angle: float) -> float:
        indices = across + along * np.tan(np.radians(angle))
        return float(np.square(np.bincount((indices - indices.min()).astype(int), weights)).sum())

    coarse = max(np.arange(-MAX_SKEW_DEGREES, MAX_SKEW_DEGREES + 0.1, 1), key=measure_sharpness)
    return float(max(coarse + np.linspace(-0.6, 0.6, 9), key=measure_sharpness))


def _extract_ink(pixels: ImageArray, writing: Writing) -> ImageArray:
    if pixels.ndim == 2:
        darkness, level = _compute_darkness(pixels)
    else:
        darkness, level = _compute_darkness(np.asarray(cv2.extractChannel(pixels, 1), np.uint8))
        if writing == "vertical-rl":
            # The red channel hides seals, but also rubrics and a book printed all in red.
            red_darkness, red_level = _compute_darkness(
                np.asarray(cv2.extractChannel(pixels, 0), np.uint8)
            )
            if red_level > 0.6 * level:
                darkness, level = red_darkness, red_level
    level = max(level, MIN_INK_DARKNESS)
    levels = np.interp(np.arange(256), [0.12 * level, 1.15 * level], [0, 255])
    return np.asarray(cv2.LUT(darkness, levels.astype(np.uint8)), np.uint8)


def _compute_darkness(grey: ImageArray) -> tuple[ImageArray, float]:
    """Return each pixel's darkness relative to the local paper, and that of a typical stroke."""
    coarse = cv2.medianBlur(np.ascontiguousarray(grey[::4, ::4]), 3)
    kernel_size = max(coarse.shape) // 80 * 2 + 3
    paper = cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, np.ones((kernel_size, kernel_size), np.uint8))
    paper = cv2.resize(paper, grey.shape[::-1])
    # The scanner's black bed is not paper: its noise must not be scaled up to ink.
    divisor = np.maximum(paper, np.uint8(max(1, int(coarse.max()) // 2)))
    darkness = np.asarray(cv2.divide(cv2.subtract(paper, grey), divisor, scale=255), np.uint8)
    sample = np.ascontiguousarray(darkness[::3, ::3])
    threshold, _ = cv2.threshold(sample, 0, 255, cv2.THRESH_OTSU)
    return darkness, float(np.percentile(sample[sample >= threshold], 75))


def _transform_bounds(sides: FloatArray, matrix: FloatArray) -> FloatArray:
    centres = (sides[:, :2] + sides[:, 2:]) / 2 @ matrix[:, :2].T + matrix[:, 2]
    half_sizes = (sides[:, 2:] - sides[:, :2]) / 2 * np.hypot(*matrix[0, :2])
    return np.hstack([centres - half_sizes, centres + half_sizes])
