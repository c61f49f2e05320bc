"""Figures with their paper's colour divided out, so that they can be pasted on other pages."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from drollery_core.imaging.boxes import list_corners
from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_segmentation.algorithms.types import Box
from training.dataset import Page, resize_image

PAPER = 200
"""The level that stands for bare paper in a cutout; higher levels are lighter than the paper."""

PIGMENTS = (
    (185, 45, 35), (150, 35, 45), (45, 65, 150), (70, 95, 175), (55, 115, 65),
    (175, 135, 55), (135, 110, 60), (185, 110, 115), (95, 60, 110), (205, 95, 45),
)  # fmt: skip
INK = (45, 38, 32)

type Colour = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class Cutout:
    """`pixels` relative to `PAPER`, and a `shape` that is 255 on the figure and 0 around it."""

    pixels: ImageArray
    shape: ImageArray

    @classmethod
    def from_image(cls, pixels: ImageArray) -> Cutout:
        return cls(pixels, np.full(pixels.shape[:2], 255, np.uint8))

    @property
    def aspect(self) -> float:
        return float(self.shape.shape[1] / self.shape.shape[0])

    def resize(self, width: float, height: float) -> Cutout:
        return Cutout(
            resize_image(self.pixels, width, height), resize_image(self.shape, width, height)
        )


@dataclass(frozen=True)
class CutoutLibrary:
    """The cutouts of some books. `small` has tailpieces and coats of arms."""

    paintings: list[Cutout]
    prints: list[Cutout]
    reprints: list[Cutout]
    initials: list[Cutout]
    bands: list[Cutout]
    small: list[Cutout]
    stamps: list[Cutout]


def collect_cutouts(pages: Sequence[Page], reprints: Sequence[ImageArray]) -> CutoutLibrary:
    cutouts = CutoutLibrary([], [], [], [], [], [], [])
    cutouts.reprints.extend(
        Cutout.from_image(_normalize_paper(cut, estimate_paper_colour(cut))) for cut in reprints
    )
    for page in pages:
        paper = estimate_paper_colour(page.pixels)
        cutouts.stamps.extend(
            _extract_cutout(page, box, np.array(list_corners(box)), paper) for box in page.stamps
        )
        for region in page.regions:
            if region.kind == "text" or min(region.box[2:]) < 22:
                continue
            cutout = _extract_cutout(page, region.box, region.outline, paper)
            if region.kind == "picture":
                painted = cutout.pixels.std(axis=2).mean() > 7
                (cutouts.paintings if painted else cutouts.prints).append(cutout)
            elif region.kind == "initial" and cutout.shape.mean() > 140:
                cutouts.initials.append(cutout)
            elif region.kind == "ornament" and min(region.box[2:]) > 60:
                (cutouts.small if 0.5 < cutout.aspect < 2 else cutouts.bands).append(cutout)
    return cutouts


def estimate_paper_colour(pixels: ImageArray) -> FloatArray:
    """The mean colour of the pixels between the 60th and 90th percentiles of lightness."""
    step = max(1, min(pixels.shape[:2]) // 60)
    sample = pixels[::step, ::step].reshape(-1, 3).astype(np.float32)
    ranked = sample[np.argsort(sample.sum(axis=1), kind="stable")]
    return np.asarray(ranked[len(ranked) * 6 // 10 : len(ranked) * 9 // 10 + 1].mean(axis=0) + 1)


def choose_item[T](rng: Generator, items: Sequence[T]) -> T:
    return items[int(rng.integers(len(items)))]


def sample_pigment(rng: Generator, among: Sequence[Colour] = PIGMENTS) -> Colour:
    red, green, blue = np.clip(choose_item(rng, among) + rng.normal(0, 12, 3), 0, 255).astype(int)
    return int(red), int(green), int(blue)


def create_blank_image(width: int, height: int) -> ImageArray:
    return np.full((height, width, 3), PAPER, np.uint8)


def to_pixels(levels: ArrayLike) -> ImageArray:
    return np.asarray(np.clip(levels, 0, 255), np.uint8)


def _normalize_paper(pixels: ImageArray, paper: FloatArray) -> ImageArray:
    return to_pixels(pixels * (PAPER / paper))


def _extract_cutout(page: Page, box: Box, outline: np.ndarray, paper: FloatArray) -> Cutout:
    x, y = max(box[0], 0), max(box[1], 0)
    pixels = page.pixels[y : y + box[3], x : x + box[2]]
    shape = np.zeros(pixels.shape[:2], np.uint8)
    cv2.fillPoly(shape, [(outline - (x, y)).astype(np.int32)], 255)
    return Cutout(_normalize_paper(pixels, paper), shape)
