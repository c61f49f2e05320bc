"""Fonts and a canvas for synthetic text of either writing direction."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from drollery_core.numerics.types import ImageArray
from training.glyphs.sheets import Sheet, generate_noise

SIDE = 640


class Typeface:
    """A font at the size that makes `model` so many pixels high."""

    def __init__(self, path: Path, model: str, height: int) -> None:
        _, top, _, bottom = ImageFont.truetype(path, 100).getbbox(model)
        size = 100 * height / (bottom - top)
        self._font = ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
        self.get_glyph = cache(self._render_cropped)
        self._missing = self._render_character("\uffff")[0]

    def _render_cropped(self, character: str) -> tuple[ImageArray, int, int, float] | None:
        """Its ink, the ink's left and top from the pen on the baseline, and the pen's advance."""
        ink, left, top = self._render_character(character)
        if not ink.any() or np.array_equal(ink, self._missing):
            return None
        x, y, width, height = cv2.boundingRect(ink)
        return (
            ink[y : y + height, x : x + width],
            left + x,
            top + y,
            self._font.getlength(character),
        )

    def _render_character(self, character: str) -> tuple[ImageArray, int, int]:
        left, top, right, bottom = self._font.getbbox(character, anchor="ls")
        image = Image.new("L", (right - left + 1, bottom - top + 1))
        ImageDraw.Draw(image).text((-left, -top), character, 255, self._font, anchor="ls")
        return np.asarray(image), left, top


class Canvas:
    def __init__(self, rng: Generator) -> None:
        self.rng = rng
        self.ink = np.zeros((SIDE, SIDE), np.uint8)
        self.labels: list[tuple[tuple[float, float, float, float], str]] = []

    def draw_ink(self, ink: ImageArray, x: float, y: float) -> tuple[int, int, int, int]:
        left, top = round(x), round(y)
        under = self.ink[
            max(top, 0) : max(top + len(ink), 0), max(left, 0) : max(left + ink.shape[1], 0)
        ]
        part = ink[max(-top, 0) :, max(-left, 0) :][: len(under), : under.shape[1]]
        np.maximum(under, part, out=under)
        return left, top, left + ink.shape[1], top + len(ink)

    def draw_rule(self, start: tuple[float, float], end: tuple[float, float], width: int) -> None:
        """A line that wanders, and is here and there worn away."""
        points = (
            np.linspace(start, end, 40) + self.rng.normal(0, 0.35, (40, 2)).cumsum(axis=0)
        ).astype(int)
        gap_probability, level = self.rng.choice([0, 0, 0.1, 0.5]), int(self.rng.integers(130, 256))
        for segment_start, segment_end in zip(points.tolist(), points[1:].tolist(), strict=False):
            if self.rng.random() >= gap_probability:
                cv2.line(self.ink, segment_start, segment_end, level, width)

    def draw_picture(self) -> None:
        """Clear a part of the sheet, or all of it, for a photograph or a woodcut."""
        rng = self.rng
        width, height = rng.integers(90, 400, 2) if rng.random() < 0.7 else (SIDE, SIDE)
        x, y = rng.integers(SIDE - width + 1), rng.integers(SIDE - height + 1)
        kept = []
        for label in self.labels:
            left, top, right, bottom = np.maximum(label[0], 0).astype(int)
            if left < x + width and x < right and top < y + height and y < bottom:
                self.ink[top:bottom, left:right] = 0
            else:
                kept.append(label)
        self.labels = kept
        self.ink[y : y + height, x : x + width] = _draw_figure((height, width), rng)

    def draw_sheet(self) -> Sheet:
        bounds = np.array([bounds for bounds, _ in self.labels], float).reshape(-1, 4)
        return Sheet(self.ink, bounds, [text for _, text in self.labels])


def _draw_figure(shape: tuple[int, int], rng: Generator) -> ImageArray:
    forms = sum(
        generate_noise(shape, grain, rng) * grain ** rng.uniform(0, 1) for grain in (4, 10, 25, 70)
    )
    forms /= forms.std()
    if rng.random() < 0.5:
        return np.clip((forms + rng.uniform(-1, 0.7)) * rng.uniform(60, 400), 0, 255)
    outlines = np.abs(generate_noise(shape, rng.uniform(12, 60), rng)) < rng.uniform(0.05, 0.2)
    ys, xs = np.indices(shape)
    slope = rng.normal(0, 0.7, 2)
    hatching = np.sin(xs * slope[0] + ys * slope[1] + 5 * generate_noise(shape, 60, rng)) > 0.3
    return 255 * (outlines | hatching & (forms > rng.uniform(-1, 2)))
