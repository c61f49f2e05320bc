"""Labelled ink images, real or synthetic, and simulated wear."""

import json
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from drollery.evaluation.glyph_metrics import strip_punctuation
from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_glyphs.algorithms.segmentation import Writing, preprocess_page

HELD_OUT = "yongle-north-diamond-kumarajiva"
"""No page of this book is trained on, so that its figures are those of a new book."""

LIGATURES = str.maketrans({
    "\uf502": "ch", "\ueada": "st", "\ueba6": "ss", "\ueec4": "ck", "\uf4f9": "ll", "\ueba2": "si",
    "\ueedc": "tz", "\ueba7": "ssi", "\ueec5": "ct", "\ue72b": "ü", "\ue42c": "ä", "\ue644": "ö",
})  # fmt: skip


@dataclass(frozen=True)
class Sheet:
    ink: ImageArray
    bounds: FloatArray
    texts: list[str]


def iterate_training_books(
    directory: Path, writing: Writing
) -> Iterator[list[tuple[Path, list[dict]]]]:
    """Every other page of each book in that writing, as its file and its glyphs."""
    for path in sorted(directory.glob("*/truth.json")):
        truth = json.loads(path.read_bytes())
        if truth["reading_order"] == writing and path.parent.name != HELD_OUT:
            yield [(path.parent / page["file"], page["glyphs"]) for page in truth["pages"][::2]]


def load_real_books(directory: Path, writing: Writing) -> list[list[Sheet]]:
    return [
        [_load_sheet(*page, writing) for page in book]
        for book in iterate_training_books(directory, writing)
    ]


def _load_sheet(file: Path, glyphs: list[dict], writing: Writing) -> Sheet:
    page = preprocess_page(cv2.imread(file, cv2.IMREAD_COLOR_RGB), writing)
    bounds = page.to_bounds([tuple(glyph["box"]) for glyph in glyphs])
    texts = [strip_punctuation(glyph["text"].translate(LIGATURES)) for glyph in glyphs]
    return Sheet(page.ink, bounds, [unicodedata.normalize("NFKC", text) for text in texts])


def generate_noise(shape: tuple[int, ...], grain: float, rng: Generator) -> FloatArray:
    """Smooth noise of about unit spread, with blobs `grain` pixels across."""
    coarse = rng.standard_normal([int(side / grain) + 2 for side in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def simulate_wear(sheet: Sheet, rng: Generator) -> Sheet:
    """Return `sheet` with thickened, faded and broken strokes, show-through and dirt."""
    shape = sheet.ink.shape
    grain = generate_noise(shape, rng.uniform(2, 5), rng)
    ink = cv2.GaussianBlur(sheet.ink, (0, 0), rng.uniform(0.5, 1.2)).astype(np.float32) / 255
    edge = (
        rng.uniform(0.3, 0.52)
        + 0.05 * generate_noise(shape, 90, rng)
        + rng.uniform(0, 0.09) * grain
    )
    ink = np.clip((ink - np.maximum(edge, 0.2)) * rng.uniform(2.5, 8) + 0.5, 0, 1)
    if rng.random() < 0.65:
        fading = (
            rng.uniform(0, 0.17) * generate_noise(shape, 70, rng) + rng.uniform(0, 0.22) * grain
        )
        ink *= np.clip(rng.uniform(0.7, 1) + fading, 0.12, 1)
    if rng.random() < 0.4:
        verso = cv2.blur(np.roll(ink[:, ::-1], rng.integers(40), axis=0), (3, 3))
        ink = np.maximum(ink, verso * rng.uniform(0.05, 0.3))
    if rng.random() < 0.3:
        ink = np.maximum(
            ink, rng.uniform(0.03, 0.13) * generate_noise(shape, rng.uniform(8, 50), rng)
        )
    for _ in range(rng.integers(40)):
        centre = rng.integers(shape[::-1]).tolist()
        cv2.circle(ink, centre, int(rng.exponential(1)), rng.uniform(0.3, 1), -1)
    return replace(sheet, ink=cv2.convertScaleAbs(ink, alpha=rng.uniform(215, 255)))
