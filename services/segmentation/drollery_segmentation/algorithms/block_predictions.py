"""Per-block predictions, and the targets that they are trained on."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from drollery_core.numerics.types import BoolArray, FloatArray
from drollery_segmentation.algorithms.types import Region, TrainingExample

CLASSES = ("blank", "text", "ornament", "picture", "initial")
BLANK, TEXT, ORNAMENT, PICTURE, INITIAL = range(len(CLASSES))

CORE_MARGIN = 1.25
"""The distance in blocks between the edge of a large figure and its core."""

_SUPERSAMPLING = 5  # Odd, so that a block has a centre pixel.


@dataclass(frozen=True, eq=False)
class BlockPredictions:
    """A grid that covers the page. A *figure* is a picture or an initial.

    classes: (rows, cols, 5), the probability of each of `CLASSES`.
    core: (rows, cols), the probability of lying well inside a figure. Two figures may touch, but
        their cores do not.
    box_offsets: (rows, cols, 4), the distance in blocks from its centre to the left, top, right
        and bottom of its figure's box.
    """

    classes: FloatArray
    core: FloatArray
    box_offsets: FloatArray


@dataclass(frozen=True, eq=False)
class BlockTargets:
    """The training targets on the same grid.

    allowed: (rows, cols, 5), the classes that a block may have; all of them where it is unknown.
    weight: (rows, cols), larger in small figures, so that each figure has a similar weight.
    """

    allowed: BoolArray
    core: BoolArray
    box_offsets: FloatArray
    weight: FloatArray


def rasterize_targets(
    regions: Sequence[Region], size: tuple[int, int], grid: tuple[int, int], background: BoolArray
) -> BlockTargets:
    """Draw the regions of a page of `size` (height, width) on a grid of (rows, cols).

    `background`, (5,) or (rows, cols, 5), gives the classes allowed outside figures and ornaments.
    """
    allowed = np.broadcast_to(background, (*grid, len(CLASSES))).copy()
    core = np.zeros(grid, bool)
    box_offsets = np.ones((*grid, 4), np.float32)
    weight = np.ones(grid, np.float32)
    scale = np.array([grid[1] / size[1], grid[0] / size[0]])
    ys, xs = np.indices(grid) + 0.5
    for region in sorted(regions, key=lambda r: (CLASSES.index(r.kind), -r.box[2] * r.box[3])):
        depth = _compute_depth(region.outline * scale, grid)
        inside = depth > 0
        if not inside.any():
            continue
        label = np.arange(len(CLASSES)) == CLASSES.index(region.kind)
        if region.kind == "text":
            allowed[inside, BLANK], allowed[inside, TEXT] = False, True
            continue
        allowed[inside] = label
        if region.kind == "ornament":
            continue
        left, top = np.array(region.box[:2]) * scale
        right, bottom = np.add(region.box[:2], region.box[2:]) * scale
        sides = np.stack([xs - left, ys - top, right - xs, bottom - ys], axis=-1)
        box_offsets[inside] = np.maximum(sides[inside], 0.2)
        core[inside] = depth[inside] >= min(CORE_MARGIN, 0.5 * float(depth.max()))
        weight[inside] = np.clip(np.sqrt(150 / inside.sum()), 0.5, 5)
    return BlockTargets(allowed, core, box_offsets, weight)


def build_example_targets(example: TrainingExample, grid: tuple[int, int]) -> BlockTargets:
    """Return the targets of `example`. A rejected box is labelled as text or blank."""
    height, width = example.page.pixels.shape[:2]
    background = np.ones((*grid, len(CLASSES)), bool)
    background[..., ORNAMENT:] = not example.is_complete
    ys, xs = (np.indices(grid) + 0.5) * np.reshape([height / grid[0], width / grid[1]], (2, 1, 1))
    for x, y, w, h in example.rejected:
        background[(x <= xs) & (xs < x + w) & (y <= ys) & (ys < y + h), ORNAMENT:] = False
    return rasterize_targets(example.regions, (height, width), grid, background)


def _compute_depth(outline: FloatArray, grid: tuple[int, int]) -> FloatArray:
    """Return the (rows, cols) distance from each block's centre to the outside of `outline`."""
    shape = np.zeros((grid[0] * _SUPERSAMPLING, grid[1] * _SUPERSAMPLING), np.uint8)
    if len(outline):
        cv2.fillPoly(shape, [np.rint(outline * _SUPERSAMPLING - 0.5).astype(np.int32)], 1)
    distance = cv2.distanceTransform(np.pad(shape, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    return np.asarray(
        distance[_SUPERSAMPLING // 2 :: _SUPERSAMPLING, _SUPERSAMPLING // 2 :: _SUPERSAMPLING]
        / _SUPERSAMPLING,
        np.float32,
    )
