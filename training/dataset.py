"""The labelled training pages, and their split into folds by book."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from drollery_core.numerics.types import ImageArray
from drollery_segmentation.algorithms.block_predictions import (
    CLASSES,
    BlockTargets,
    rasterize_targets,
)
from drollery_segmentation.algorithms.types import MAX_INPUT_SIZE, Box, Region
from training.glyphs.sheets import iterate_training_books

DATASETS = Path(os.environ.get("DROLLERY_DATASETS", Path(__file__).parents[2] / "shared" / "data"))
FOLDS = 3


@dataclass(frozen=True, eq=False)
class Page:
    """A page and its true regions; `incomplete` names the kinds that are not all labelled."""

    book: str
    pixels: ImageArray
    regions: tuple[Region, ...]
    incomplete: frozenset[str] = frozenset()
    stamps: tuple[Box, ...] = ()

    def build_targets(self, grid: tuple[int, int]) -> BlockTargets:
        background_classes = np.array(
            [name == "blank" or name in self.incomplete for name in CLASSES]
        )
        return rasterize_targets(
            self.regions, (self.pixels.shape[0], self.pixels.shape[1]), grid, background_classes
        )


def read_pages(split: str = "train") -> list[Page]:
    """Return the pages of `pages/<split>`, at the size that engines see."""
    directory = DATASETS / "pages" / split
    coco = json.loads((directory / "annotations.json").read_text())
    kinds = {category["id"]: category["name"] for category in coco["categories"]}
    pages = []
    for image in coco["images"]:
        pixels, scale = _read_scan(directory / image["file_name"])
        regions = tuple(
            Region(
                kinds[a["category_id"]], _scale_box(a["bbox"], scale), _scale_outline(a, scale), 1.0
            )
            for a in coco["annotations"]
            if a["image_id"] == image["id"]
        )
        stamps = tuple(
            _scale_box(z["bbox"], scale) for z in image["other_zones"] if "Stamp" in str(z)
        )
        pages.append(Page(image["book"], pixels, regions, frozenset(image["incomplete"]), stamps))
    return pages


def read_vertical_pages() -> list[Page]:
    """Framed Chinese text, which looks more like a woodcut than like any Western page.

    They are the pages that the glyph networks learn from, and belong to no fold.
    """
    pages = []
    for book in iterate_training_books(DATASETS / "glyphs", "vertical-rl"):
        for file, glyphs in book:
            pixels, scale = _read_scan(file)
            sides = np.array([glyph["box"] for glyph in glyphs])
            start, stop = sides[:, :2].min(axis=0), (sides[:, :2] + sides[:, 2:]).max(axis=0)
            text = Region.from_box("text", _scale_box([*start, *(stop - start)], scale))
            pages.append(Page(file.parent.name, pixels, (text,)))
    return pages


def read_reprints() -> list[ImageArray]:
    return [read_image(path) for path in sorted(DATASETS.glob("pictures/reprints/images/**/*.*"))]


def read_image(path: Path) -> ImageArray:
    pixels = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    if pixels is None:
        raise FileNotFoundError(f"{path} is not an image")
    return np.asarray(pixels, np.uint8)


def resize_image(pixels: ImageArray, width: float, height: float) -> ImageArray:
    size = max(1, round(width)), max(1, round(height))
    method = cv2.INTER_AREA if size[0] < 0.75 * pixels.shape[1] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8)


def assign_folds(pages: Sequence[Page]) -> dict[str, int]:
    """Map each book to a fold, round-robin in descending order of picture count."""
    pictures: Counter[str] = Counter()
    for page in pages:
        pictures[page.book] += sum(region.kind == "picture" for region in page.regions)
    books = sorted(pictures, key=lambda book: (-pictures[book], book))
    return {book: rank % FOLDS for rank, book in enumerate(books)}


def _read_scan(path: Path) -> tuple[ImageArray, float]:
    pixels = read_image(path)
    scale = min(1, MAX_INPUT_SIZE / max(pixels.shape))
    return resize_image(pixels, pixels.shape[1] * scale, pixels.shape[0] * scale), scale


def _scale_box(box: Sequence[float], scale: float) -> Box:
    x, y, width, height = (round(value * scale) for value in box)
    return x, y, width, height


def _scale_outline(annotation: dict[str, Any], scale: float) -> Any:
    return np.rint(np.reshape(annotation["segmentation"][0], (-1, 2)) * scale).astype(np.int32)
