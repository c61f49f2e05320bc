"""Composes synthetic pages, and simulates their scanning."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from drollery_core.imaging.box_matching import FIGURE_KINDS
from drollery_core.numerics.types import ImageArray
from training.composing import layouts, marks
from training.composing.canvas import PageCanvas, transform_region
from training.composing.cutouts import CutoutLibrary, choose_item, to_pixels
from training.composing.decoration import draw_gauge
from training.dataset import Page

_LAYOUTS = (
    *[layouts.add_pictures] * 4,
    *[layouts.add_neighbours] * 3,
    *[layouts.add_border] * 3,
    *[layouts.add_initials] * 2,
    *[layouts.add_ornaments] * 2,
    layouts.add_plate,
)
_MARKS = (
    (marks.add_stamp, 0.3),
    (marks.add_staves, 0.07),
    (marks.add_paragraph_marks, 0.2),
    (marks.add_show_through, 0.2),
)


def compose_pages(backgrounds: Sequence[Page], cutouts: CutoutLibrary, seed: int) -> Iterator[Page]:
    """Yield pages without end: one of `backgrounds`, with `cutouts` pasted on it."""
    books: dict[str, list[Page]] = {}
    for page in backgrounds:
        if "initial" not in page.incomplete:
            books.setdefault(page.book, []).append(page)
    book_pages = list(books.values())
    shares = np.sqrt([len(book) for book in book_pages])
    rng = np.random.default_rng(seed)
    while True:
        book = book_pages[rng.choice(len(book_pages), p=shares / shares.sum())]
        page = _add_decoration(rng, choose_item(rng, book), cutouts)
        if rng.random() < 0.1 and page.pixels.shape[0] > page.pixels.shape[1]:
            page = _join_pages(page, _add_decoration(rng, choose_item(rng, book), cutouts))
        page = _add_backdrop(rng, page) if rng.random() < 0.25 else _trim_margins(rng, page)
        yield replace(page, pixels=_simulate_scan(rng, page.pixels))


def _add_decoration(rng: Generator, page: Page, cutouts: CutoutLibrary) -> Page:
    canvas, painted = PageCanvas(page), rng.random() < 0.65
    if rng.random() < 0.85:
        choose_item(rng, _LAYOUTS)(rng, canvas, cutouts, painted)
        if rng.random() < 0.75:
            layouts.add_initials(rng, canvas, cutouts, painted)
    for add, probability in _MARKS:
        if rng.random() < probability:
            add(rng, canvas, cutouts)
    return Page(page.book, canvas.pixels, tuple(canvas.regions), page.incomplete)


def _join_pages(left: Page, right: Page) -> Page:
    if len(left.pixels) != len(right.pixels):
        return left
    regions = (transform_region(region, 1, left.pixels.shape[1], 0) for region in right.regions)
    pixels = np.hstack([left.pixels, right.pixels])
    return Page(left.book, pixels, (*left.regions, *regions), left.incomplete | right.incomplete)


def _trim_margins(rng: Generator, page: Page) -> Page:
    """Cut the margins, short of any figure. That changes the scale, and where the patches fall."""
    size = np.array(page.pixels.shape[1::-1])
    start, stop = rng.uniform(0, 0.14, 2) * size, rng.uniform(0.86, 1, 2) * size
    for box in (np.array(r.box) for r in page.regions if r.kind in FIGURE_KINDS):
        start, stop = np.minimum(start, box[:2] - 4), np.maximum(stop, box[:2] + box[2:] + 4)
    left, top, right, bottom = np.maximum([*start, *stop], 0).astype(int).tolist()
    regions = tuple(transform_region(region, 1, -left, -top) for region in page.regions)
    return replace(page, pixels=page.pixels[top:bottom, left:right], regions=regions)


def _add_backdrop(rng: Generator, page: Page) -> Page:
    top, left, right = (int(side) for side in rng.integers(5, 90, 3))
    foot = int(rng.integers(40, 170))
    height, width = page.pixels.shape[:2]
    pixels = np.empty((top + height + foot, left + width + right, 3), np.uint8)
    pixels[:] = choose_item(rng, (5, 15, 40, 110, 230)) + rng.integers(0, 20, 3)
    pixels[top : top + height, left : left + width] = page.pixels
    if rng.random() < 0.7:
        length = int(width * rng.uniform(0.25, 0.9))
        x = int(rng.integers(0, width - length))
        pixels[-foot + 8 : -4, x : x + length] = draw_gauge(rng, length, foot - 12)
    return replace(
        page, pixels=pixels, regions=tuple(transform_region(r, 1, left, top) for r in page.regions)
    )


def _simulate_scan(rng: Generator, pixels: ImageArray) -> ImageArray:
    """Change the light, and make some pages grey or bitonal."""
    curves = (np.arange(256)[:, None] / 255) ** rng.uniform(0.7, 1.4) * rng.normal(1, 0.025, 3)
    black = rng.uniform(0, 35)
    scanned = cv2.LUT(pixels, to_pixels(black + curves * (rng.uniform(225, 275) - black))[None])
    process = rng.random()
    if process < 0.2:
        grey = cv2.cvtColor(scanned, cv2.COLOR_RGB2GRAY)
        if process < 0.07:
            level = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[0]
            local = 0.5 * level + 0.45 * cv2.blur(grey, (25, 25))
            grey = to_pixels(128 + 8 * (grey - local))
        scanned = cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)
    return np.asarray(cv2.GaussianBlur(scanned, (0, 0), rng.uniform(0.3, 0.8)), np.uint8)
