"""Renders Gothic text by sweeping a broad nib along each letter's strokes."""

import re
from functools import cache
from itertools import pairwise
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

_MINIM = "0,9 1,8 1,2 2,1"
_BOWL = "3,9.2 .6,7.6 .6,2.2 2.4,.9"
_ASCENDER = "2.4,14.4 .8,13 .8,2 2,1"

# Strokes as x,y points, with y rising from the baseline to an x-height of 10.
_STROKES = {
    "a": ".8,7.4 3,9.2 4.8,8 4.8,2 5.8,1|4.4,6 .6,4.2 .6,2 2,.9 4.4,2.6",
    "b": "2.4,14.4 .8,13 .8,2.2 2.8,.9 5,2.4 5,7.8 3.5,9.2 1,7.5",
    "c": f"{_BOWL} 4.2,2.2|3,9.2 4.2,8.2",
    "d": f"{_BOWL} 5,2.5 5,8 .8,12.8",
    "e": f"{_BOWL} 4.4,2.4|3,9.2 4.5,7.2 1,4.6",
    "f": "4.4,13.2 3,14.2 1,12.6 1,2 2,1|0,8.6 3.6,8.6",
    "g": f"{_BOWL} 4.8,2.6|3,9.2 4.8,8.2 5.8,9|4.8,8.2 5,-1.6 2.8,-3.6 .4,-2.4",
    "h": f"{_ASCENDER}|1,7.3 3.6,9.2 5.2,7.8 5.2,.6 3.2,-2.6",
    "i": f"{_MINIM}|1,12 1.8,12.9",
    "l": _ASCENDER,
    "m": f"{_MINIM}|1.4,7.4 3.8,9.2 5,8 5,2 6,1|5.4,7.4 7.8,9.2 9,8 9,2 10,1",
    "n": f"{_MINIM}|1.4,7.4 3.8,9.2 5,8 5,2 6,1",
    "o": f"{_BOWL} 5,2.5 5,7.8 3,9.2",
    "p": "0,9 1,8 1,-4|1.4,7.4 3.6,9.2 5.2,7.8 5.2,2.5 3.4,.9 0,2",
    "q": f"{_BOWL} 4.8,2.6|3,9.2 4.9,8 4.9,-4",
    "r": f"{_MINIM}|1.4,7.4 3.4,9.2 4.5,8.1",
    "s": "4.6,8.4 3,9.3 .6,7.6 .8,5.8 4.6,4.4 4.6,2.3 2.6,.8 .3,1.8",
    "S": "4.2,13.2 2.8,14.2 1,12.6 1,2 2,1|0,8.4 1,8.4",  # the long s
    "t": "1.4,11.2 1.1,2.2 2.5,.9 4.2,2.2|0,8.6 4,8.6",
    "u": "0,9 1,8 1,2.1 2.3,.9 4.8,2.7|4,9 5,8 5,2 6,1",
    "v": "0,10 1,8 1,2.2 2.8,.9 5,2.6 5,8 4,9",
    "x": "0,9 1.2,8 3.8,2 5.2,1|5,8.8 4,8.8 1,1.2 0,.6|1,5 4.2,5",
    ".": "1,5.2 2,4.2",
}
_LETTERS = {
    letter: [np.array([p.split(",") for p in stroke.split()], float) for stroke in text.split("|")]
    for letter, text in _STROKES.items()
}
_UNIT, _OVERSAMPLING, _NIB = 1.5, 4, np.array([1.08, 0.84])
_WIDTH, _HEIGHT, _BASELINE = 22, 34, 25
_ADVANCE = {
    letter: (max(stroke[:, 0].max() for stroke in strokes) + 2.4) * _UNIT
    for letter, strokes in _LETTERS.items()
} | {" ": 6.5, "S": 6.6, "f": 7.8}
# A word's opening vowel stays with the next syllable, so no letter is left alone on a line's end.
_SYLLABLE = re.compile(
    r"(?: [aeiou](?=[^aeiou ]+[aeiou])| ?)[^aeiou ]*[aeiou]+"
    r"(?:[^aeiou ]+(?![a-zS.])|[clmnrS](?=[^aeiou]))?|[^aeiou ]+"
)


def wrap_lines(text: str, widths: list[int]) -> list[str]:
    """Break `text` between syllables. The last of `widths` applies to all later lines."""
    lines, text = [""], re.sub(r"s(?=[a-z])", "S", text)
    for syllable in _SYLLABLE.findall(text):
        if measure_text(lines[-1] + syllable) > widths[min(len(lines), len(widths)) - 1]:
            lines.append("")
        lines[-1] = (lines[-1] + syllable).lstrip()
    return lines


def measure_text(text: str) -> float:
    return float(sum(_ADVANCE[letter] for letter in text))


def draw_text(
    ink: NDArray[np.uint8], rng: Random, text: str, x: float, y: int, width: float
) -> None:
    """Draw `text` into the mask `ink` on the baseline `y`, justified to `width`."""
    weights = [5 if letter == " " else 1 for letter in text]
    slack = (width - measure_text(text)) / sum(weights)
    opacity = rng.uniform(0.85, 1)
    for letter, weight in zip(text, weights, strict=True):
        if letter != " ":
            # The opacity fades and then resets, like that of a dip pen.
            opacity = opacity - 0.006 if opacity > 0.78 else 1
            left, phase = divmod(round(x * _OVERSAMPLING), _OVERSAMPLING)
            area = ink[y - _BASELINE :, left - 2 :][:_HEIGHT, :_WIDTH]
            np.maximum(area, (_render_glyph(letter, phase) * opacity).astype(np.uint8), out=area)
        x += _ADVANCE[letter] + slack * weight


@cache
def _render_glyph(letter: str, phase: int) -> NDArray[np.uint8]:
    """Each sub-pixel `phase` has its own jitter, so that instances of a letter differ."""
    rng = np.random.default_rng([ord(letter), phase])
    canvas = np.zeros((_HEIGHT * _OVERSAMPLING, _WIDTH * _OVERSAMPLING), np.uint8)
    origin = np.array([3 * _OVERSAMPLING + phase, _BASELINE * _OVERSAMPLING])
    for stroke in _LETTERS[letter]:
        for start, end in pairwise(stroke + rng.normal(0, 0.13, stroke.shape)):
            corners = np.array([start - _NIB, start + _NIB, end + _NIB, end - _NIB])
            pixels = corners * [1, -1] * _UNIT * _OVERSAMPLING + origin
            cv2.fillConvexPoly(canvas, pixels.round().astype(np.int32), (255,), cv2.LINE_AA)
    return np.asarray(cv2.resize(canvas, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA), np.uint8)
