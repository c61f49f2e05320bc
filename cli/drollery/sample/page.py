"""Renders one two-column page, with text that flows around its miniatures."""

from dataclasses import dataclass
from random import Random
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from drollery.sample import decoration, paint, placeholder_text, text_renderer
from drollery.sample.background import add_wear, draw_parchment
from drollery.sample.miniature import draw_miniature

WIDTH, HEIGHT = 1100, 1500
_TOP, _ROWS, _PITCH, _COLUMN, _GAP = 130, 38, 30, 376, 44

type Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Figure:
    """A true region. An initial's `motif` is its letter, and `box` is (x, y, width, height)."""

    kind: Literal["picture", "initial", "ornament"]
    motif: str
    box: Box


@dataclass(frozen=True)
class SamplePage:
    name: str
    jpeg: bytes
    figures: list[Figure]


@dataclass(frozen=True)
class Chapter:
    """A miniature and its position in the grid. Its rubric and text follow it."""

    motif: str
    background: str
    variant: int
    column: int
    row: int
    span: int
    rows: int


class PageRenderer:
    def __init__(self, number: int, rng: Random) -> None:
        self._rng, self._recto = rng, number % 2 == 0
        self._name = f"{number // 2 + 1}{'r' if self._recto else 'v'}"
        left = 116 if self._recto else WIDTH - 116 - 2 * _COLUMN - _GAP
        self._columns = (left, left + _COLUMN + _GAP)
        self._pixels = draw_parchment(rng.getrandbits(32), WIDTH, HEIGHT, self._recto)
        self._black, self._red = np.zeros((2, HEIGHT, WIDTH), np.uint8)
        self._figures: list[Figure] = []

    def draw(self, chapters: list[Chapter]) -> SamplePage:
        self._draw_ruling()
        for column, x in enumerate(self._columns):
            row, motif = 0, None
            for chapter in (c for c in chapters if c.column <= column < c.column + c.span):
                self._draw_passage(x, row, chapter.row, motif)
                row, motif = chapter.row + chapter.rows, None
                if chapter.column == column:
                    self._draw_heading(x, chapter)
                    row, motif = row + 1, chapter.motif
            self._draw_passage(x, row, _ROWS, motif)
        self._draw_ivy()
        self._blend_ink(self._black, (52, 35, 24))
        self._blend_ink(self._red, (190, 52, 34))
        pixels = cv2.cvtColor(add_wear(self._pixels, self._rng.getrandbits(32)), cv2.COLOR_RGB2BGR)
        _, jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 90])
        return SamplePage(self._name, jpeg.tobytes(), self._figures)

    def _draw_ruling(self) -> None:
        lead = np.array([10, 20, 17], np.uint8)
        for x in self._columns:
            self._pixels[40:-40, [x - 3, x + _COLUMN + 3]] -= lead
            self._pixels[_TOP : _TOP + (_ROWS + 1) * _PITCH : _PITCH, x : x + _COLUMN] -= lead

    def _draw_heading(self, x: int, chapter: Chapter) -> None:
        width, height = chapter.span * (_COLUMN + _GAP) - _GAP, chapter.rows * _PITCH - 8
        svg = draw_miniature(
            self._rng, chapter.motif, chapter.background, chapter.variant, width, height
        )
        box = self._blend_svg(svg, x, _TOP + chapter.row * _PITCH + 4, width, height)
        self._figures.append(Figure("picture", chapter.motif, box))
        [rubric] = text_renderer.wrap_lines(placeholder_text.RUBRICS[chapter.motif], [_COLUMN])
        baseline = _get_baseline(chapter.row + chapter.rows)
        text_renderer.draw_text(
            self._red, self._rng, rubric, x, baseline, text_renderer.measure_text(rubric)
        )

    def _draw_passage(self, x: int, row: int, end: int, motif: str | None) -> None:
        while row < end:
            rows = end - row if end - row <= 12 else self._rng.randint(7, 9)
            self._draw_paragraph(x, row, rows, motif)
            row, motif = row + rows, None

    def _draw_paragraph(self, x: int, row: int, rows: int, motif: str | None) -> None:
        initial_rows = 3 if motif else 2
        side = initial_rows * _PITCH - 6
        widths = [_COLUMN - side - 7] * initial_rows + [_COLUMN] * (rows - initial_rows)
        letter, lines = self._compose_text(widths, motif)
        svg = decoration.draw_initial(self._rng, letter, side)
        box = self._blend_svg(svg, x, _TOP + row * _PITCH + 4, side, side)
        self._figures.append(Figure("initial", letter.upper(), box))
        for n, (text, width) in enumerate(zip(lines, widths, strict=True)):
            left, baseline = x + _COLUMN - width, _get_baseline(row + n)
            spare_width = int(width - text_renderer.measure_text(text)) if n == rows - 1 else 0
            text_renderer.draw_text(
                self._black, self._rng, text, left, baseline, width - spare_width
            )
            if spare_width > 50:
                filler = decoration.draw_line_filler(self._rng, spare_width - 8)
                self._blend_svg(
                    filler, x + _COLUMN - spare_width + 8, baseline - 14, spare_width - 8, 13
                )

    def _compose_text(self, widths: list[int], motif: str | None) -> tuple[str, list[str]]:
        """Return an initial and its lines. Reshuffle until a sentence ends on the last line."""
        while True:
            text = ""
            for sentence in placeholder_text.shuffle_sentences(self._rng, motif):
                text = f"{text} {sentence}".lstrip()
                lines = text_renderer.wrap_lines(text[1:], widths)
                if len(lines) == len(widths):
                    return text[0], lines

    def _draw_ivy(self) -> None:
        length = self._rng.randrange(520, 2 * _COLUMN + _GAP)
        svg, left = decoration.draw_ivy(self._rng, length), self._columns[0]
        if self._rng.random() < 0.5:
            x = left + _COLUMN + (_GAP - length) // 2
            box = self._blend_svg(paint.put(svg, 0, 70), x, HEIGHT - 200, length, 140)
        else:
            x = WIDTH - 172 if self._recto else left - 156
            y = self._rng.randrange(_TOP, _TOP + _ROWS * _PITCH - length)
            box = self._blend_svg(paint.put(svg, 70, length, -90), x, y, 140, length)
        self._figures.append(Figure("ornament", "ivy", box))

    def _blend_svg(self, svg: str, x: int, y: int, width: int, height: int) -> Box:
        """Blend `svg` into the page, and return the bounding box of its visible pixels."""
        layer = paint.render(svg, width, height)
        area, alpha = self._pixels[y : y + height, x : x + width], layer[..., 3]
        # Random opacity imitates uneven pigment.
        brush = np.random.default_rng([x, y]).uniform(0.87, 0.98, (height // 5, width // 5))
        opacity = (alpha * cv2.resize(brush / 255, (width, height))).astype(np.float32)
        area[:] = cv2.blendLinear(layer[..., :3], area, opacity, 1 - opacity)
        left, top, width, height = cv2.boundingRect(alpha)
        return x + left, y + top, width, height

    def _blend_ink(self, ink: NDArray[np.uint8], colour: tuple[int, int, int]) -> None:
        inked = np.nonzero(ink)
        opacity = ink[inked][:, None] / np.float32(255)
        self._pixels[inked] = self._pixels[inked] * (1 - opacity) + opacity * np.array(colour)


def _get_baseline(row: int) -> int:
    return _TOP + row * _PITCH + 23
