"""Pictures of any shape: details of real ones, coloured reprints, creatures and diagrams."""

from random import Random

import cv2
import numpy as np
from numpy.random import Generator

from drollery.sample import paint
from drollery.sample.motifs import MOTIFS
from drollery_core.numerics.types import ImageArray
from training.composing.cutouts import (
    INK,
    PAPER,
    Cutout,
    CutoutLibrary,
    choose_item,
    create_blank_image,
    sample_pigment,
    to_pixels,
)
from training.dataset import resize_image


def sample_scene(
    rng: Generator, cutouts: CutoutLibrary, width: int, height: int, painted: bool
) -> ImageArray:
    """A detail of a picture, as large as fits the requested proportions or a little less."""
    originals = cutouts.paintings if painted else cutouts.prints
    use_reprint = not originals or rng.random() < (0.3 if painted else 0.5)
    source = choose_item(rng, cutouts.reprints if use_reprint else originals).pixels
    fit = min(source.shape[1] / width, source.shape[0] / height) * rng.uniform(0.7, 0.97)
    w, h = max(1, int(width * fit)), max(1, int(height * fit))
    x = int((source.shape[1] - w) * rng.uniform(0.2, 0.8))
    y = int((source.shape[0] - h) * rng.uniform(0.2, 0.8))
    detail = resize_image(
        source[y : y + h, x : x + w][:, :: choose_item(rng, (1, -1))], width, height
    )
    if painted and use_reprint:
        return _apply_colour_wash(rng, detail)
    if painted and rng.random() < 0.3:
        detail = np.ascontiguousarray(detail[..., rng.permutation(3)])
    return to_pixels(200 * (detail / np.float32(200)) ** rng.uniform(0.6, 1.25))


def add_frame(rng: Generator, pixels: ImageArray, painted: bool, round_: bool = False) -> Cutout:
    height, width = pixels.shape[:2]
    band = int(rng.integers(2, 4 + min(width, height) // 25)) if painted else 0
    lines = [(sample_pigment(rng), 2 * band)] * painted + [(INK, int(rng.integers(1, 4)))]
    pixels, shape = pixels.copy(), np.full((height, width), 0 if round_ else 255, np.uint8)
    centre = (width // 2, height // 2)
    for colour, thickness in lines:
        if round_:
            cv2.ellipse(pixels, centre, centre, 0, 0, 360, colour, thickness + 1, cv2.LINE_AA)
            cv2.ellipse(shape, centre, centre, 0, 0, 360, 255, -1)
        else:
            cv2.rectangle(pixels, (0, 0), (width - 1, height - 1), colour, thickness)
    return Cutout(pixels, shape)


def draw_creature(rng: Generator, cutouts: CutoutLibrary) -> Cutout:
    """A beast, a bird or a person, without a frame."""
    if rng.random() < 0.4:
        return _draw_sample_motif(rng)
    shape = np.zeros((260, 260), np.uint8)
    upright, legs = rng.random() < 0.4, choose_item(rng, (2, 4, 4))
    body = (rng.uniform(18, 30), 50) if upright else (rng.uniform(42, 60), rng.uniform(20, 32))
    head = np.array((130, 58) if upright else (190, 85)) + rng.integers(-12, 13, 2)
    cv2.ellipse(shape, ((130, 130), (2 * body[0], 2 * body[1]), rng.uniform(-20, 20)), 255, -1)
    cv2.line(shape, (130 if upright else 160, 120), head.tolist(), 255, 16)
    cv2.circle(shape, head.tolist(), int(rng.integers(15, 22)), 255, -1)
    limbs = [((130 + u * body[0] * 0.7, 150), (0, 36)) for u in np.linspace(-1, 1, legs)]
    if upright:
        limbs = [limbs[0], limbs[-1], ((115, 100), (-22, 10)), ((145, 100), (22, 5))]
    else:
        limbs += [((85, 125), (-20, -18)), (tuple(head), (14, 3)), (tuple(head), (-4, -16))]
    for start, step in limbs:
        joints = np.cumsum([start, *(step + rng.normal(0, 8, (2, 2)))], axis=0).astype(np.int32)
        cv2.polylines(shape, [joints], False, 255, int(rng.integers(7, 14)))
    texture = sample_scene(rng, cutouts, 260, 260, painted=True)
    share = rng.uniform(0.3, 0.8)
    pixels = to_pixels(share * texture + (1 - share) * np.array(sample_pigment(rng)))
    cv2.circle(pixels, head.tolist(), 13, (205, 175, 150), -1)
    cv2.circle(pixels, (head + np.array((5, -3))).tolist(), 3, INK, -1)
    contours = cv2.findContours(shape, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    cv2.drawContours(pixels, contours, -1, INK, 4)
    x, y, w, h = cv2.boundingRect(shape)
    side = choose_item(rng, (1, -1))
    return Cutout(pixels[y : y + h, x : x + w][:, ::side], shape[y : y + h, x : x + w][:, ::side])


def draw_creature_group(rng: Generator, cutouts: CutoutLibrary) -> Cutout:
    """A scene with no frame and no ground: a few creatures in a row on bare paper."""
    members = [draw_creature(rng, cutouts) for _ in range(rng.integers(2, 5))]
    members = [member.resize(120 * min(member.aspect, 1.2), 120) for member in members]
    pixels = np.hstack([np.where(m.shape[..., None] > 127, m.pixels, PAPER) for m in members])
    return Cutout.from_image(to_pixels(PAPER + rng.uniform(0.5, 1) * (pixels - np.float32(PAPER))))


def draw_diagram(rng: Generator) -> Cutout:
    """Circles and chords in pen, as in books of astronomy and geometry."""
    pixels, colour = create_blank_image(300, 300), sample_pigment(rng, (INK, INK, (170, 50, 40)))
    thickness = int(rng.integers(1, 4))
    for radius in (146, *rng.integers(20, 140, rng.integers(1, 6))):
        if rng.random() < 0.2:
            cv2.circle(pixels, (150, 150), int(radius), sample_pigment(rng), 12, cv2.LINE_AA)
        cv2.circle(pixels, (150, 150), int(radius), colour, thickness, cv2.LINE_AA)
    count = choose_item(rng, (3, 4, 6, 8, 12))
    angles = np.arange(count) * 2 * np.pi / count
    points = (150 + 146 * np.stack([np.cos(angles), np.sin(angles)], axis=1)).astype(int)
    for a, b in zip(points, np.roll(points, rng.integers(1, count), axis=0), strict=True):
        cv2.line(pixels, a.tolist(), b.tolist(), colour, thickness, cv2.LINE_AA)
    return Cutout.from_image(pixels)


def _draw_sample_motif(rng: Generator) -> Cutout:
    colours = ["#{:02x}{:02x}{:02x}".format(*sample_pigment(rng)) for _ in range(3)]
    motif = MOTIFS[choose_item(rng, ("bird", "bird", "stag", "fish"))]
    art = motif(Random(int(rng.integers(1 << 30))), int(rng.integers(6)), colours)
    image = paint.render(paint.put(art, 30, 30), 260, 260)[:, :: choose_item(rng, (1, -1))]
    x, y, w, h = cv2.boundingRect((image[..., 3] > 127).astype(np.uint8))
    image = image[y : y + h, x : x + w]
    grain = rng.normal(0, 10, (h, w, 1))
    return Cutout(to_pixels(image[..., :3] * rng.uniform(0.6, 0.9) + grain), image[..., 3].copy())


def _apply_colour_wash(rng: Generator, cut: ImageArray) -> ImageArray:
    """Wash a print in patches of colour that follow its light and dark."""
    height, width = cut.shape[:2]
    soft = cv2.GaussianBlur(cut, (0, 0), rng.uniform(0.6, 1.6))
    tone = cv2.GaussianBlur(cut[..., 1], (0, 0), 3) / 60
    field = cv2.resize(rng.uniform(0, 4, (5, 5)), (width, height), interpolation=cv2.INTER_CUBIC)
    palette = np.array([sample_pigment(rng) for _ in range(5)] + [(200, 180, 155)], np.float32)
    wash = palette[(tone + field).astype(int) % len(palette)]
    return to_pixels((0.7 * wash + 45) * (0.35 + soft / np.float32(250)))
