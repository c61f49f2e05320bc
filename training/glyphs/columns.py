"""Draws synthetic Chinese columns: ruled or not, with notes, a frame and a centre fold."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from drollery_core.numerics.types import FloatArray, ImageArray
from training.glyphs.drawing import SIDE, Canvas, Typeface
from training.glyphs.sheets import Sheet, generate_noise

FONTS = ("ukai.ttc", "TW-Kai-98_1.ttf", "cwkai.ttf", "cwfs.ttf", "uming.ttc", "LXGWWenKai-Bold.ttf")
FLAT = "一一一二二三十之小川八心以上下工"
"""Those that are easiest to cut in two, or to join to a neighbour."""

CHARACTERS = 4000
CELL = 72


class ColumnGenerator:
    def __init__(self, fonts: Path, real_texts: Sequence[str], rng: Generator) -> None:
        self._rng, self._real_texts = rng, real_texts
        self._faces = [Typeface(next(fonts.rglob(name)), "國", 48) for name in FONTS]
        codes = [bytes([row, cell]) for row in range(0xA4, 0xC6) for cell in range(0x40, 0xFF)]
        frequent = [code.decode("big5", "replace") for code in codes]
        shared = [c for c in frequent if len(c) == 1 and c.encode("shift_jis", "ignore")]
        self._characters = rng.permutation(shared)[:CHARACTERS].tolist()
        self._grid = np.indices((CELL, CELL), np.float32)[::-1].transpose(1, 2, 0) - CELL / 2
        self._distortions = [
            np.dstack([generate_noise((CELL, CELL), grain, rng) for _ in "xy"])
            for grain in [14, 28] * 200
        ]

    def draw_sheet(self) -> Sheet:
        rng = self._rng
        canvas, face = Canvas(rng), self._faces[rng.integers(len(self._faces))]
        size = np.array([rng.uniform(0.9, 1.2), rng.uniform(0.8, 1.02)])
        pitch = 48 * size * [rng.uniform(1.12, 1.75), rng.choice([0.98, 1.04, 1.1, 1.2, 1.45])]
        top, bottom = rng.uniform(8, 70), SIDE - rng.uniform(8, 50)
        ruled, noted = rng.random() < 0.6, rng.choice([0, 0, 0.15, 0.5])
        edges = np.arange(rng.uniform(8, 60), SIDE - 8, pitch[0])
        if rng.random() < 0.4:
            self._draw_fold(canvas, face, size, edges[0])
        for x in edges[:-1] + pitch[0] / 2:
            y = top + pitch[1] * (0.5 + rng.choice([0, 0, 0, 1, 2]))
            end = bottom - pitch[1] / 2 if rng.random() < 0.75 else rng.uniform(0, bottom - 30)
            while y < end:
                count = min(rng.integers(1, 10), int((end - y) / pitch[1]) + 1)
                if rng.random() < noted:
                    small = np.array(
                        [pitch[0] / 48 * rng.uniform(0.38, 0.47), size[1] * rng.uniform(0.6, 0.9)]
                    )
                    for side, rows in ((1, count), (-1, count - rng.choice([0, 0, 1, 3]))):
                        self._draw_run(
                            canvas, face, small, (x + side * pitch[0] * 0.24, y), pitch[1], rows
                        )
                else:
                    self._draw_run(canvas, face, size, (x, y), pitch[1], count)
                y += count * pitch[1]
        for x in edges if ruled else edges[[0, -1]][rng.random(2) < 0.4]:
            canvas.draw_rule((x, top), (x, bottom), int(rng.integers(1, 4)))
        if rng.random() < 0.8:
            for y in (top - rng.uniform(1, 9), bottom + rng.uniform(1, 9), top - 14, bottom + 14):
                canvas.draw_rule((0, y), (SIDE, y), int(rng.integers(1, 8)))
            canvas.draw_rule((edges[-1] + 10, 0), (edges[-1] + 10, SIDE), int(rng.integers(1, 10)))
        if rng.random() < 0.15:
            canvas.draw_picture()
        return canvas.draw_sheet()

    def _draw_run(
        self,
        canvas: Canvas,
        face: Typeface,
        size: FloatArray,
        start: tuple[float, float],
        pitch: float,
        count: int,
    ) -> None:
        rng = self._rng
        for row in range(count):
            character, ink = self._render_glyph(face, size)
            x, y = (
                np.add(start, (0, row * pitch))
                + rng.normal(0, 1.5, 2)
                - np.divide(ink.shape[::-1], 2)
            )
            canvas.labels.append((np.add(canvas.draw_ink(ink, x, y), (-2, -2, 2, 2)), character))
            if rng.random() < 0.02:  # A reader's circle.
                corner = int(x + ink.shape[1] + 4), int(y + len(ink))
                cv2.circle(canvas.ink, corner, 4, 255, int(rng.choice([-1, 1, 2])))

    def _draw_fold(self, canvas: Canvas, face: Typeface, size: FloatArray, edge: float) -> None:
        """The title on the fold of the leaf, of which a page shows half. It is not of the text."""
        x = edge - self._rng.uniform(22, 34)
        for y in np.arange(30, self._rng.uniform(200, SIDE), 40):
            ink = self._render_glyph(face, size * 0.85)[1]
            canvas.draw_ink(ink[:, ink.shape[1] // 2 :], x, y)

    def _render_glyph(self, face: Typeface, size: FloatArray) -> tuple[str, ImageArray]:
        rng, rendered = self._rng, None
        while rendered is None:
            source = (FLAT, self._real_texts, self._characters)[
                np.searchsorted([0.04, 0.2], rng.random())
            ]
            character = source[rng.integers(len(source))]
            rendered = face.get_glyph(character)
        # A brush's level strokes rise to the right.
        slant = np.diag(1 / size) + rng.normal([[0, 0], [0.04, 0]], 0.045)
        distortion = self._distortions[rng.integers(len(self._distortions))] * rng.uniform(0.3, 1.6)
        matrix = np.column_stack([slant, np.divide(rendered[0].shape[::-1], 2)])
        ink = cv2.remap(
            rendered[0], cv2.transform(self._grid, matrix) + distortion, None, cv2.INTER_LINEAR
        )
        x, y, width, height = cv2.boundingRect(ink)
        return character, ink[y : y + height, x : x + width]
