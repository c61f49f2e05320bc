"""A page under composition, whose labels are updated as cutouts are pasted."""

import cv2
import numpy as np

from drollery_core.imaging.boxes import compute_intersection_area, list_corners
from drollery_core.numerics.types import FloatArray
from drollery_segmentation.algorithms.types import Box, Kind, Region
from training.composing.cutouts import PAPER, Cutout, estimate_paper_colour, to_pixels
from training.dataset import Page, resize_image

SIZE = 1000
"""The long side of a composed page: more than the network sees, and quick to draw."""


class PageCanvas:
    def __init__(self, page: Page) -> None:
        scale = SIZE / max(page.pixels.shape)
        height, width = page.pixels.shape[:2]
        self.pixels = resize_image(page.pixels, width * scale, height * scale).copy()
        self.height, self.width = self.pixels.shape[:2]
        self.regions = [transform_region(region, scale, 0, 0) for region in page.regions]
        self.columns = [r.box for r in self.regions if r.kind == "text" and min(r.box[2:]) > 100]
        self.columns = self.columns or [
            (self.width // 6, self.height // 8, self.width * 2 // 3, self.height * 3 // 4)
        ]
        x, y, w, h = max(self.columns, key=lambda box: box[2] * box[3])
        self.paper = estimate_paper_colour(self.pixels[max(y, 0) : y + h, max(x, 0) : x + w])

    def contains_box(self, box: Box) -> bool:
        return (
            compute_intersection_area(box, (0, 0, self.width, self.height)) == box[2] * box[3] > 0
        )

    def is_free(self, box: Box) -> bool:
        is_occupied = any(
            compute_intersection_area(box, r.box) for r in self.regions if r.kind != "text"
        )
        return self.contains_box(box) and not is_occupied

    def clear(self, box: Box, margin: int = 0) -> None:
        """Fill `box` with the paper's colour, and remove every decoration that it touches."""
        touched = [
            r for r in self.regions if r.kind != "text" and compute_intersection_area(box, r.box)
        ]
        self.regions = [r for r in self.regions if r not in touched]
        for x, y, w, h in (*(r.box for r in touched), box):
            area = self.pixels[
                max(y - margin, 0) : y + h + margin, max(x - margin, 0) : x + w + margin
            ]
            if area.size:
                area[:] = to_pixels(self._estimate_paper(area))

    def paste_cutout(self, cutout: Cutout, box: Box, kind: Kind | None) -> None:
        """Paint a cutout in a box. One with no `kind`, such as a stamp, lets the page show."""
        if not self.contains_box(box):
            return
        x, y, w, h = box
        cutout = cutout.resize(w, h)
        area, mask = self.pixels[y : y + h, x : x + w], cutout.shape > 127
        background = self._estimate_paper(area) if kind else area
        area[mask] = to_pixels(cutout.pixels / np.float32(PAPER) * background)[mask]
        if kind:
            hull = cv2.convexHull(np.argwhere(mask)[:, ::-1].astype(np.int32))[:, 0] + (x, y)
            self.regions.append(
                Region(kind, box, np.array(list_corners(box) if mask.all() else hull, int), 1.0)
            )

    def _estimate_paper(self, area: np.ndarray) -> FloatArray:
        local = estimate_paper_colour(area)
        return local if np.abs(local - self.paper).max() < 25 else self.paper


def transform_region(region: Region, scale: float, dx: int, dy: int) -> Region:
    x, y, w, h = (round(value * scale) for value in region.box)
    outline = np.rint(region.outline * scale + (dx, dy)).astype(np.int32)
    return Region(region.kind, (x + dx, y + dy, w, h), outline, region.confidence)
