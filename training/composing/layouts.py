"""Layouts of synthetic pages. Each covers a case that is rare in the labelled pages."""

import numpy as np
from numpy.random import Generator

from drollery_core.imaging.boxes import compute_intersection_area
from drollery_segmentation.algorithms.types import Box
from training.composing.canvas import PageCanvas
from training.composing.cutouts import Cutout, CutoutLibrary, choose_item
from training.composing.decoration import draw_foliage, draw_initial, draw_tail, draw_tailpiece
from training.composing.pictures import (
    add_frame,
    draw_creature,
    draw_creature_group,
    draw_diagram,
    sample_scene,
)


def add_initials(rng: Generator, canvas: PageCanvas, cutouts: CutoutLibrary, painted: bool) -> None:
    """Set initials into the left edge of the columns, some right under a picture."""
    spots = [(r.box[0], r.box[1] + r.box[3] + 2) for r in canvas.regions if r.kind == "picture"]
    spots = spots[-1:] if rng.random() < 0.5 else []
    for _ in range(rng.integers(1, 8)):
        x, y, _, h = choose_item(rng, canvas.columns)
        spots.append((x + int(rng.integers(-10, 5)), y + int(rng.uniform(0, 0.9) * h)))
    for x, y in spots:
        largest = choose_item(rng, (40, 40, 50, 50, 70, 70, 100, 140, 220))
        size = int(np.exp(rng.uniform(np.log(largest / 2), np.log(largest))))
        sharp = [cutout for cutout in cutouts.initials if len(cutout.shape) > 0.7 * size]
        if sharp and rng.random() < 0.6:
            cutout = choose_item(rng, sharp)
        else:
            cutout = draw_initial(rng, cutouts, painted, large=size > 70)
        width = int(size * cutout.aspect**0.5 * rng.uniform(0.9, 1.15))
        box = (x, y, width, int(size / cutout.aspect**0.5))
        if canvas.is_free(box) and any(
            compute_intersection_area(box, column) for column in canvas.columns
        ):
            thickness = 12 + size // 6
            below = (x - thickness + 3, y + box[3], thickness, int(rng.uniform(60, 250)))
            if painted and rng.random() < 0.3 and canvas.is_free(below):
                canvas.paste_cutout(draw_tail(rng, *below[2:]), below, None)
            canvas.clear(box)
            canvas.paste_cutout(cutout, box, "initial")


def add_pictures(rng: Generator, canvas: PageCanvas, cutouts: CutoutLibrary, painted: bool) -> None:
    """Set single pictures into the columns or the lower margin."""
    for _ in range(rng.integers(1, 4)):
        x, y, w, h = choose_item(rng, canvas.columns)
        width = max(70, int(w * choose_item(rng, (1, 1, rng.uniform(0.35, 0.8)))))
        style = rng.random()
        if style < 0.5:
            height = int(width * rng.uniform(0.5, 1.4))
            pixels = sample_scene(rng, cutouts, width, height, painted)
            cutout = add_frame(rng, pixels, painted, round_=rng.random() < 0.12)
        elif style < 0.72:
            cutout = choose_item(
                rng, (cutouts.paintings if painted else cutouts.prints) or cutouts.reprints
            )
        elif style < 0.8:
            cutout = draw_creature_group(rng, cutouts)
        else:
            cutout = draw_diagram(rng) if style < 0.9 else draw_creature(rng, cutouts)
            width = min(width, int(rng.integers(80, 240)))
        height = int(width / cutout.aspect)
        box = (
            x + choose_item(rng, (0, w - width)),
            y + int(rng.random() * max(h - height / 2, 0)),
            width,
            height,
        )
        if canvas.is_free(box):
            canvas.clear(box, int(rng.integers(0, 8)))
            canvas.paste_cutout(cutout, box, "picture")


def add_plate(rng: Generator, canvas: PageCanvas, cutouts: CutoutLibrary, painted: bool) -> None:
    """Give most of the page to one picture."""
    box = _sample_central_box(rng, canvas, rng.uniform(0.6, 0.97), rng.uniform(0.5, 0.97))
    canvas.clear(box, int(rng.integers(0, 60)))
    canvas.paste_cutout(
        add_frame(rng, sample_scene(rng, cutouts, *box[2:], painted), painted), box, "picture"
    )


def add_neighbours(
    rng: Generator, canvas: PageCanvas, cutouts: CutoutLibrary, painted: bool
) -> None:
    """Set pictures side by side and one above the other, across narrow gutters."""
    rows, cols = choose_item(
        rng, ((1, 2), (1, 2), (1, 3), (2, 1), (2, 2), (2, 2), (3, 2), (3, 1), (2, 3))
    )
    width_fraction = rng.uniform(0.3, 0.6) if cols == 1 else rng.uniform(0.5, 0.85)
    x, y, w, h = _sample_central_box(
        rng, canvas, width_fraction, min(0.85, rows * rng.uniform(0.15, 0.36))
    )
    canvas.clear((x, y, w, h), int(rng.integers(2, 10)))
    gutter, style = int(choose_item(rng, (1, 2, 3, 4, 5, 6, 8, 12, 18))), int(rng.integers(1 << 30))
    whole = (
        cutouts.paintings if painted else cutouts.prints + cutouts.reprints
    ) or cutouts.reprints
    uncut = rng.random() < 0.35
    for row in range(rows):
        edges = (np.arange(cols + 1) + np.pad(rng.uniform(-0.12, 0.12, cols - 1), 1)) * w / cols
        for left, right in zip(
            edges.astype(int).tolist(), edges[1:].astype(int).tolist(), strict=False
        ):
            box = (x + left, y + row * (h // rows), right - left - gutter, h // rows - gutter)
            pixels = sample_scene(rng, cutouts, *box[2:], painted)
            frame = np.random.default_rng(style)
            canvas.paste_cutout(
                choose_item(rng, whole) if uncut else add_frame(frame, pixels, painted),
                box,
                "picture",
            )


def add_border(rng: Generator, canvas: PageCanvas, cutouts: CutoutLibrary, painted: bool) -> None:
    """Frame the page in ornament, with medallions and creatures in it."""
    x, y, w, h = _sample_central_box(rng, canvas, rng.uniform(0.82, 0.96), rng.uniform(0.85, 0.96))
    left, top, right = (int(side) for side in rng.integers(35, 130, 3))
    foot = int(rng.integers(90, 180))
    bars = [(x, y + h - foot, w, foot), (x + w - right, y, right, h - foot)]
    bars += [(x, y, left, h - foot), (x + left, y, w - left - right, top)]
    bars = [bar for bar in bars[: choose_item(rng, (1, 2, 3, 4, 4, 4))] if bar[2] > 0]
    style = int(rng.integers(1 << 30))
    band = (
        choose_item(rng, cutouts.bands)
        if cutouts.bands and (not painted or rng.random() < 0.3)
        else None
    )
    for bar in bars:
        canvas.clear(bar)
    for bar in bars:
        canvas.paste_cutout(
            _fill_with_tiles(band, *bar[2:]) if band else draw_foliage(rng, *bar[2:], style),
            bar,
            "ornament",
        )
    placed: list[Box] = []
    for _ in range(rng.integers(0, 7) if painted else 0):
        bx, by, bw, bh = choose_item(rng, bars)
        size = int(min(bw, bh) * rng.uniform(0.65, 0.98))
        along = int(size * rng.uniform(1, 1.4))
        width, height = (along, size) if bw > bh else (size, along)
        if size < 42:
            continue
        cutout = draw_creature(rng, cutouts)
        if rng.random() < 0.55:
            pixels = sample_scene(rng, cutouts, width, height, painted)
            cutout = add_frame(rng, pixels, painted, round_=rng.random() < 0.5)
        box = (
            bx + int(rng.random() * (bw - width)),
            by + int(rng.random() * (bh - height)),
            width,
            height,
        )
        if not any(compute_intersection_area(box, other) for other in placed):
            canvas.paste_cutout(cutout, box, "picture")
            placed.append(box)
    box = (x + left + 4, y + top + 4, w - left - right - 8, int(h * rng.uniform(0.25, 0.5)))
    if box[2] > 100 and rng.random() < 0.5:
        canvas.clear(box)
        canvas.paste_cutout(
            add_frame(rng, sample_scene(rng, cutouts, *box[2:], painted), painted), box, "picture"
        )


def add_ornaments(
    rng: Generator, canvas: PageCanvas, cutouts: CutoutLibrary, painted: bool
) -> None:
    """Add a headpiece, and sometimes a tailpiece."""
    x, y, w, h = choose_item(rng, canvas.columns)
    height = int(rng.integers(35, 130))
    box = (x, y + choose_item(rng, (0, h // 2)), w, height)
    if cutouts.bands and canvas.is_free(box):
        canvas.clear(box, 10)
        canvas.paste_cutout(
            _fill_with_tiles(choose_item(rng, cutouts.bands), w, height), box, "ornament"
        )
    box = (x + w // 2 - height, y + h - 2 * height, 2 * height, height * 3 // 2)
    if canvas.is_free(box) and rng.random() < 0.7:
        canvas.clear((x, box[1], w, 2 * height), 10)
        real = cutouts.small and rng.random() < 0.35
        canvas.paste_cutout(
            choose_item(rng, cutouts.small) if real else draw_tailpiece(rng, cutouts),
            box,
            "ornament",
        )


def _sample_central_box(
    rng: Generator, canvas: PageCanvas, width_fraction: float, height_fraction: float
) -> Box:
    w, h = int(canvas.width * width_fraction), int(canvas.height * height_fraction)
    x, y = (canvas.width - w) * rng.uniform(0.3, 0.7), (canvas.height - h) * rng.uniform(0.15, 0.8)
    return int(x), int(y), w, h


def _fill_with_tiles(band: Cutout, width: int, height: int) -> Cutout:
    pixels = band.pixels if (band.aspect > 1) == (width > height) else np.rot90(band.pixels)
    scale = min(width, height) / min(pixels.shape[:2])
    tile = Cutout.from_image(np.ascontiguousarray(pixels)).resize(
        pixels.shape[1] * scale, pixels.shape[0] * scale
    )
    return Cutout.from_image(
        np.pad(tile.pixels, ((0, height), (0, width), (0, 0)), "symmetric")[:height, :width]
    )
