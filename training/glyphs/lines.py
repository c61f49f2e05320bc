"""Draws lines of blackletter and roman print: tight or loose, with headings and two columns."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from training.glyphs.drawing import SIDE, Canvas, Typeface
from training.glyphs.sheets import Sheet

BLACKLETTER = (
    "unifrakturmaguntia-latin-400-normal.woff",
    "unifrakturcook-latin-700-normal.woff",
    "Blankenburg_UNZ1A.ttf",
    "Hamlet-Cicero12.otf",
    "Fust&Schoeffer-Durandus-GoticoAntiqua118G.otf",
    "Zainer-GoticoAntiqua96G.otf",
)
ROMAN = (
    "im-fell-english-latin-400-normal.woff",
    "im-fell-english-latin-400-italic.woff",
    "EBGaramond08-Regular.otf",
    "JunicodeTwoBeta-Medium.otf",
    "JunicodeTwoBeta-Italic.otf",
    "Spira-ProtoRoman110R.otf",
)
ENDINGS = ("", "e", "en", "er", "em", "es", "t", "n", "s", "a", "um", "us", "is", "i", "o")
STEMS = 5000
X_HEIGHT = 16


class LineGenerator:
    def __init__(self, fonts: Path, real_texts: Sequence[str], rng: Generator) -> None:
        self._rng, self._real_texts = rng, real_texts
        paths = [next(fonts.rglob(name)) for name in (BLACKLETTER[0], *BLACKLETTER, *ROMAN)]
        self._faces = [Typeface(path, "n", X_HEIGHT) for path in paths]
        self._headings = [
            Typeface(path, "n", int(X_HEIGHT * rng.uniform(1.3, 2.4))) for path in paths
        ]
        dictionary = next(fonts.rglob("ngerman")).read_text().split()
        self._words = [
            str(number) for number in rng.integers(1, 2000, 200) // rng.choice([1, 20], 200)
        ]
        for row in rng.integers(len(dictionary), size=STEMS):
            stem = dictionary[row][rng.choice([0, 0, 2, 3]) :][: rng.integers(1, 10)] or "a"
            stem = rng.choice([stem, stem.capitalize(), stem.upper()], p=[0.76, 0.22, 0.02])
            self._words += [stem + ending for ending in rng.choice(ENDINGS, 3)]

    def draw_sheet(self) -> Sheet:
        rng = self._rng
        canvas, number = Canvas(rng), rng.integers(len(self._faces))
        pitch, tracking = X_HEIGHT * rng.uniform(1.8, 3), rng.uniform(-0.7, 1.5)
        space = X_HEIGHT * rng.choice([0.18, 0.24, 0.3, 0.4, 0.6, 0.9]) + max(tracking, 0)
        left, right = rng.uniform(5, 70), SIDE - rng.uniform(5, 70)
        gutter = rng.uniform(150, SIDE - 150)
        blocks = (
            [(left, gutter - 12), (gutter + 12, right)] if rng.random() < 0.2 else [(left, right)]
        )
        for start, end in blocks:
            y = rng.uniform(30, 90)
            while y < SIDE - 15:
                if rng.random() < 0.04 and y < SIDE - 60:
                    spaced = tracking + rng.choice([0, 0, 5])
                    self._draw_line(
                        canvas, self._headings[number], (start + 40, end), y + 25, spaced, 3 * space
                    )
                    y += 40
                elif rng.random() < 0.02:
                    canvas.draw_rule((start, y - 8), (end, y - 8), int(rng.integers(1, 5)))
                elif rng.random() < 0.95:
                    face = self._faces[
                        number if rng.random() < 0.9 else rng.integers(len(self._faces))
                    ]
                    self._draw_line(
                        canvas, face, (start, end), y, tracking, space * rng.uniform(0.8, 1.7)
                    )
                y += pitch
        for x in (left - 12, right + 12, *([gutter] if blocks[1:] else [])):
            if rng.random() < 0.3:
                canvas.draw_rule((x, 0), (x, SIDE), int(rng.integers(1, 5)))
        if rng.random() < 0.2:
            canvas.draw_picture()
        return canvas.draw_sheet()

    def _draw_line(
        self,
        canvas: Canvas,
        face: Typeface,
        span: tuple[float, float],
        y: float,
        tracking: float,
        space: float,
    ) -> None:
        rng, (x, end) = self._rng, span
        slope = rng.normal(0, 0.006)
        while True:
            source = self._real_texts if rng.random() < 0.3 else self._words
            word = source[rng.integers(len(source))]
            word = word[: rng.integers(1, 4)] if rng.random() < 0.1 else word
            letters = word[:-1].replace("s", "ſ") + word[-1] if rng.random() < 0.7 else word  # noqa: RUF001
            mark = "/,,,..;:-?)"[rng.integers(11)] if rng.random() < 0.2 else ""
            glyphs = [face.get_glyph(c) or self._faces[-4].get_glyph(c) for c in letters + mark]
            if None in glyphs:
                continue
            if x + sum(glyph[3] + tracking for glyph in glyphs) > end:
                return
            stamped = []
            for index, (ink, left, top, advance) in enumerate(glyphs):
                if index == len(letters) and rng.random() < 0.4:
                    x += rng.uniform(0, space)
                if rng.random() < 0.15:
                    ink = cv2.dilate(ink, np.ones((2, 2), np.uint8))
                stamped.append(
                    canvas.draw_ink(ink, x + left, y + top + slope * x + rng.normal(0, 0.4))
                )
                x += advance + tracking + rng.normal(0, 0.45)
            sides = np.array(stamped)
            canvas.labels.append(
                ((*sides[:, :2].min(axis=0) - 1, *sides[:, 2:].max(axis=0) + 1), word)
            )
            x += space * rng.uniform(0.3 if mark else 0.8, 1.3)
