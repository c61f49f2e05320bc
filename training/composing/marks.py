"""Marks that are not figures: stamps, staves, paragraph marks and show-through."""

import cv2
import numpy as np
from numpy.random import Generator

from training.composing.canvas import PageCanvas
from training.composing.cutouts import (
    INK,
    PAPER,
    PIGMENTS,
    Cutout,
    CutoutLibrary,
    choose_item,
    create_blank_image,
    sample_pigment,
    to_pixels,
)
from training.composing.decoration import render_glyph
from training.dataset import resize_image

_STAMP_INKS = (INK, (170, 60, 55), (170, 60, 55), (80, 70, 150))


def add_stamp(rng: Generator, canvas: PageCanvas, cutouts: CutoutLibrary) -> None:
    size = int(rng.integers(55, 170))
    x, y = rng.random() * (canvas.width - size), rng.random() ** 0.5 * (canvas.height - size)
    box = (int(x), int(y), size, int(size * choose_item(rng, (1, 1, 0.7))))
    stamp = (
        choose_item(rng, cutouts.stamps)
        if cutouts.stamps and rng.random() < 0.6
        else _draw_stamp(rng)
    )
    turned = np.rot90(stamp.pixels, int(rng.integers(4)))
    if canvas.is_free(box):
        canvas.paste_cutout(Cutout.from_image(np.ascontiguousarray(turned)), box, None)


def add_staves(rng: Generator, canvas: PageCanvas, cutouts: CutoutLibrary) -> None:
    """Rule part of a column for music, between lines of its text."""
    x, y, width, height = choose_item(rng, canvas.columns)
    gap, lines = int(rng.integers(5, 10)), int(rng.integers(4, 6))
    colour, tall = sample_pigment(rng, (INK, PIGMENTS[0])), gap * (lines + 1)
    start = y + int(rng.random() * height / 2)
    for top in range(start, y + height - tall, tall + int(rng.integers(12, 30)))[:8]:
        staff = create_blank_image(width, tall)
        staff[gap : gap * lines + 1 : gap] = colour
        for left in np.cumsum(rng.integers(gap, 4 * gap, width // gap)).tolist():
            row = int(rng.integers(gap // 2, gap * lines))
            staff[row : row + gap - 1, left : left + gap - 1] = INK
            staff[row : row + int(rng.integers(3 * gap)), left : left + 1] = INK
        if canvas.is_free((x, top, width, tall)):
            canvas.clear((x, top, width, tall))
            canvas.paste_cutout(Cutout.from_image(staff), (x, top, width, tall), None)


def add_paragraph_marks(rng: Generator, canvas: PageCanvas, cutouts: CutoutLibrary) -> None:
    size = int(rng.integers(11, 21))
    for _ in range(rng.integers(3, 16)):
        x, y, width, height = choose_item(rng, canvas.columns)
        box = (x + int(rng.random() * 0.9 * width), y + int(rng.random() * height), size, size)
        pixels = create_blank_image(40, 40)
        mark = resize_image(render_glyph("STIXGeneralBol", choose_item(rng, "¶¶€")), 40, 40)
        pixels[mark > 100] = sample_pigment(rng, PIGMENTS[:4])
        if canvas.is_free(box):
            canvas.paste_cutout(Cutout.from_image(pixels), box, None)


def add_show_through(rng: Generator, canvas: PageCanvas, cutouts: CutoutLibrary) -> None:
    """Add faint mirror images of figures, as if from the other side of the leaf."""
    for _ in range(rng.integers(1, 4)):
        large = rng.random() < 0.4 or not cutouts.initials
        figure = choose_item(
            rng, cutouts.paintings + cutouts.reprints if large else cutouts.initials
        )
        width = int(rng.uniform(150, 400) if large else rng.uniform(35, 110))
        height = int(width / figure.aspect)
        x, y = rng.random(2) * (canvas.width - width, canvas.height - height)
        blurred = cv2.GaussianBlur(figure.pixels[:, ::-1], (0, 0), 1.5).astype(np.float32)
        pixels = to_pixels(PAPER + rng.uniform(0.07, 0.22) * (blurred - PAPER))
        if canvas.is_free(box := (int(x), int(y), width, height)):
            canvas.paste_cutout(Cutout(pixels, figure.shape[:, ::-1]), box, None)


def _draw_stamp(rng: Generator) -> Cutout:
    """A library's name in a ring, around a monogram, unevenly inked."""
    letters = np.array(list("ABCDEHILNOPQRSTU"))
    ring = np.hstack(
        [np.pad(resize_image(render_glyph("STIXGeneralBol", a), 18, 22), 4) for a in letters]
    )
    polar = np.zeros((ring.shape[1], 100), np.uint8)
    polar[:, 64:94] = np.rot90(np.roll(ring, rng.integers(400), axis=1), -1)
    polar[:, 95:98], polar[:, 59:61] = 255, choose_item(rng, (0, 255))
    flags = cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS
    inked = np.array(cv2.warpPolar(polar, (200, 200), (100, 100), 100, flags), np.float32)
    for left in (62, 92):
        inked[68:132, left : left + 46] += resize_image(
            render_glyph("STIXGeneral", rng.choice(letters)), 46, 64
        )
    pressure = cv2.resize(rng.uniform(0.35, 1.1, (4, 4)), (200, 200))
    share = np.minimum(inked / 255 * pressure, 1)[..., None]
    return Cutout.from_image(
        to_pixels(PAPER + share * np.subtract(sample_pigment(rng, _STAMP_INKS), PAPER))
    )
