"""Drawn initials, foliage, rulers and colour charts."""

from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from drollery_core.numerics.types import ImageArray
from training.composing.cutouts import (
    INK,
    PIGMENTS,
    Colour,
    Cutout,
    CutoutLibrary,
    choose_item,
    create_blank_image,
    sample_pigment,
    to_pixels,
)
from training.composing.pictures import sample_scene
from training.dataset import resize_image

GOLD = (180, 145, 65)
_ROMAN, _FRAKTUR = ord("A"), 0x1D56C
_ALPHABETS = (
    ("DejaVuSerif-Bold", _ROMAN),
    ("STIXGeneralBol", _ROMAN),
    ("STIXGeneral", _ROMAN),
    ("cmb10", _ROMAN),
    ("STIXGeneralBol", _FRAKTUR),
)


def draw_initial(rng: Generator, cutouts: CutoutLibrary, painted: bool, large: bool) -> Cutout:
    """A letter: plain, flourished in pen, on a patterned ground, or holding a scene."""
    size = 192 if large else 128
    pixels = create_blank_image(size, size)
    style = choose_item(
        rng, ("plain", "ground", "scene", "scene") if large else ("plain", "ground")
    )
    colour = sample_pigment(rng, PIGMENTS[:6]) if painted else INK
    if style == "plain" and painted and rng.random() < 0.6:
        _draw_scrolls(rng, pixels, sample_pigment(rng, PIGMENTS[:4]), 30, 1)
    elif style != "plain":
        if style == "scene":
            pixels = sample_scene(rng, cutouts, size, size, painted)
        else:
            pixels[:] = sample_pigment(rng) if painted else choose_item(rng, (INK, (200, 200, 200)))
            _draw_scrolls(rng, pixels, (200, 195, 185) if pixels.mean() < 150 else INK, 30, 2)
        colour = sample_pigment(rng, (GOLD, GOLD, *PIGMENTS)) if painted else (200, 200, 200)
        cv2.rectangle(
            pixels, (0, 0), (size - 1, size - 1), sample_pigment(rng, (INK, GOLD)[: 1 + painted]), 6
        )
    margin = int(rng.integers(5, 16))
    font, first = choose_item(rng, _ALPHABETS)
    form = render_glyph(
        font, chr(first + ord(choose_item(rng, "ABCCDDEEGHLMNOOPQQRSSTUV")) - _ROMAN)
    )
    letter = np.pad(resize_image(form, size - 2 * margin, size - 2 * margin), margin)
    if style != "plain":
        pixels[cv2.dilate(letter, np.ones((5, 5), np.uint8)) > 127] = INK
    pixels[letter > 127] = colour
    return Cutout.from_image(pixels)


def draw_tail(rng: Generator, width: int, height: int) -> Cutout:
    """What runs down the margin from an initial: a painted bar, or strokes of the pen."""
    pixels, rows = create_blank_image(width, height), np.arange(height)
    painted, colour = rng.random() < 0.5, sample_pigment(rng, PIGMENTS[:4])
    for _ in range(1 if painted else 4):
        sway = np.sin(rows / rng.uniform(25, 90) + rng.uniform(0, 7)) * rows / height
        points = np.stack([width * (rng.uniform(0.5, 0.8) + 0.3 * sway), rows], 1).astype(np.int32)
        strokes = [(INK, width // 2), (sample_pigment(rng), width // 2 - 2), (colour, width // 5)]
        for paint, thickness in strokes if painted else [(colour, 1)]:
            cv2.polylines(pixels, [points], False, paint, max(thickness, 1), cv2.LINE_AA)
    if not painted:
        _draw_scrolls(rng, pixels[: height // 2], colour, height // 25, 1)
    return Cutout.from_image(pixels)


def draw_tailpiece(rng: Generator, cutouts: CutoutLibrary) -> Cutout:
    """A printer's ornament, which is symmetrical and tapers to a point."""
    if cutouts.bands and rng.random() < 0.6:
        band = choose_item(rng, cutouts.bands).pixels
        band = band if band.shape[1] > band.shape[0] else np.rot90(band)
        left = int(rng.random() * (band.shape[1] - len(band)))
        half = resize_image(np.ascontiguousarray(band[:, left : left + len(band)]), 110, 150)
    else:
        half = create_blank_image(110, 150)
        for thickness in range(1, int(rng.integers(3, 6))):
            _draw_scrolls(rng, half, INK, 20, thickness)
    rows = np.linspace(0, 1, 150)
    half_widths = (1 - rows ** rng.uniform(0.9, 3)) * np.minimum(rng.uniform(0.3, 1) + 4 * rows, 1)
    half_widths *= 1 + 0.1 * np.sin(rows * rng.uniform(15, 40))
    shape = 255 * (np.linspace(1, 0, 110) < half_widths[:, None]).astype(np.uint8)
    return Cutout(np.hstack([half, half[:, ::-1]]), np.hstack([shape, shape[:, ::-1]]))


def draw_foliage(rng: Generator, width: int, height: int, style: int) -> Cutout:
    """A band of stems, leaves and flowers. Bands of one `style` have the same colours."""
    style_rng = np.random.default_rng(style)
    pixels, leaves = (
        create_blank_image(width, height),
        [sample_pigment(style_rng) for _ in range(4)] + [GOLD],
    )
    if style_rng.random() < 0.4:
        pixels[:] = sample_pigment(style_rng, (GOLD, GOLD, *PIGMENTS))
    leaf = style_rng.uniform(3, 8)
    _draw_scrolls(rng, pixels, INK, width * height // 350, 1)
    for _ in range(int(style_rng.integers(0, 3)) * width * height // 5000):
        _draw_scrolls(rng, pixels, choose_item(rng, leaves), 1, int(leaf))
    for _ in range(int(width * height / leaf**2 / style_rng.uniform(6, 14))):
        centre = rng.uniform(0, width), rng.uniform(0, height)
        blade = (centre, (leaf * rng.uniform(1, 2.6), leaf), rng.uniform(0, 180))
        cv2.ellipse(pixels, blade, choose_item(rng, leaves), -1, cv2.LINE_AA)
        cv2.ellipse(pixels, blade, INK, 1, cv2.LINE_AA)
    if style_rng.random() < 0.5:
        cv2.rectangle(pixels, (0, 0), (width - 1, height - 1), leaves[0], 3)
    return Cutout.from_image(to_pixels(pixels + rng.normal(0, 6, (height, width, 1))))


def draw_gauge(rng: Generator, width: int, height: int) -> ImageArray:
    """A colour chart or a ruler, as photographers lay beside a page."""
    pixels = np.full((height, width, 3), choose_item(rng, (20, 235, 235)), np.uint8)
    if rng.random() < 0.6:
        rows = int(rng.integers(1, 5))
        step = height // rows
        for row, col in np.ndindex(rows, width // step):
            colour = rng.integers(0, 256, 1 if row == 1 else 3)
            pixels[row * step + 2 : (row + 1) * step - 1, col * step + 2 : (col + 1) * step] = (
                colour
            )
        return pixels
    ink = [255 - int(pixels[0, 0, 0])] * 3
    for tick, x in enumerate(range(4, width, int(rng.integers(3, 7)))):
        cv2.line(pixels, (x, 0), (x, height // (2 if tick % 5 == 0 else 4)), ink)
        if tick % 10 == 0:
            cv2.putText(pixels, str(tick // 10), (x, height - 4), cv2.FONT_HERSHEY_PLAIN, 1, ink)
    return pixels


def _draw_scrolls(
    rng: Generator, pixels: ImageArray, colour: Colour, count: int, thickness: int
) -> None:
    turn = np.linspace(0, 1, 24)
    for _ in range(count):
        angle = rng.uniform(0, 7) + choose_item(rng, (9, -9)) * turn
        curl = rng.uniform(8, 26) * (1 - 0.8 * turn) * np.stack([np.cos(angle), np.sin(angle)])
        points = curl.T + rng.random(2) * pixels.shape[1::-1]
        cv2.polylines(pixels, [points.astype(np.int32)], False, colour, thickness, cv2.LINE_AA)


@cache
def render_glyph(font: str, letter: str) -> ImageArray:
    path = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / f"{font}.ttf"
    image = Image.new("L", (260, 260))
    ImageDraw.Draw(image).text((40, 20), letter, 255, ImageFont.truetype(path, 150))
    return np.asarray(image.crop(image.getbbox()))
