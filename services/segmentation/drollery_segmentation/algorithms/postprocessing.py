"""Converts block predictions to regions. Both engines end with this step."""

import math
from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np
from scipy import ndimage

from drollery_core.imaging.boxes import compute_area, compute_intersection_area
from drollery_core.numerics.types import BoolArray, FloatArray, ImageArray, IntArray
from drollery_segmentation.algorithms.binarization import label_components
from drollery_segmentation.algorithms.block_predictions import (
    CLASSES,
    INITIAL,
    ORNAMENT,
    PICTURE,
    TEXT,
    BlockPredictions,
)
from drollery_segmentation.algorithms.box_refinement import refine_box
from drollery_segmentation.algorithms.types import Box, Kind, Layout, Region

MIN_CONFIDENCE = 0.6
"""Of an accepted figure."""

_CORE_THRESHOLD = 0.5
_MIN_BLOCK_COUNTS = {"text": 4, "ornament": 8, "picture": 9, "initial": 1}  # in blocks


def extract_layout(pixels: ImageArray, blocks: BlockPredictions) -> Layout:
    """Return the regions, from top to bottom.

    The certainty is the product, over all candidate figures, of the probability that
    accepting or rejecting it was correct. The pages with the most borderline figures are
    therefore reviewed first.
    """
    scale = np.divide(pixels.shape[1::-1], blocks.core.shape[::-1])
    candidates = sorted(_detect_figures(blocks, scale), key=lambda pair: -compute_area(pair[0].box))
    figures: list[Region] = []
    for figure, _ in candidates:
        if figure.confidence >= MIN_CONFIDENCE and not any(_is_part_of(figure, f) for f in figures):
            figures.append(figure)
    regions = [
        part for figure in figures for part in _refine_figure(pixels, figure, round(scale.max()))
    ]
    best_classes = blocks.classes.argmax(axis=-1)
    regions += _extract_areas("text", best_classes == TEXT, blocks, scale)
    for bars in _split_border(best_classes == ORNAMENT):
        ornaments = _extract_areas("ornament", bars, blocks, scale)
        regions += [r for r in ornaments if not any(_is_part_of(r, f) for f in figures)]
    certainty = math.prod((probability for _, probability in candidates), start=1.0)
    return Layout(tuple(sorted(regions, key=lambda r: (r.box[1], r.box[0]))), certainty)


def _detect_figures(blocks: BlockPredictions, scale: FloatArray) -> Iterator[tuple[Region, float]]:
    """Yield a figure for each connected core, whose blocks vote on its kind and its box.

    Each comes with the probability of a correct decision, which is 0.5 at `MIN_CONFIDENCE`
    or at a tie between the kinds.
    """
    labels = label_components(blocks.core > _CORE_THRESHOLD)
    for ys, xs in ndimage.value_indices(labels, ignore_value=0).values():
        core, box_offsets = blocks.core[ys, xs], blocks.box_offsets[ys, xs]
        classes = np.average(blocks.classes[ys, xs], axis=0, weights=core)
        kind: Kind = "picture" if classes[PICTURE] > classes[INITIAL] else "initial"
        positions = np.stack([xs, ys, xs, ys], axis=1)
        votes = positions + 0.5 + box_offsets * (-1, -1, 1, 1)
        # A block predicts the nearer sides more accurately.
        inset = np.abs(positions - (xs.min(), ys.min(), xs.max(), ys.max()))
        vote_weights = core[:, None] ** 2 / (1 + np.maximum(box_offsets, inset)) ** 3
        sides = np.average(votes, axis=0, weights=vote_weights)
        sides = np.clip(sides, 0, np.tile(blocks.core.shape[::-1], 2))
        box = _convert_to_box(sides, scale)
        if np.prod(sides[2:] - sides[:2]) >= _MIN_BLOCK_COUNTS[kind] and min(box[2:]) > 0:
            figure_probability = classes[PICTURE] + classes[INITIAL]
            confidence = min(
                float(_compute_core_support(blocks.core, sides) * figure_probability), 1.0
            )
            threshold_certainty = np.interp(confidence, (0, MIN_CONFIDENCE, 1), (1, 0.5, 1))
            kind_certainty = 1 - min(classes[PICTURE], classes[INITIAL])
            yield (
                Region.from_box(kind, box, confidence),
                float(threshold_certainty * kind_certainty),
            )


def _compute_core_support(core: FloatArray, sides: FloatArray) -> float:
    """Return the mean of `core` over the centre of a box; low if a speck predicted the box."""
    centre, half = (sides[:2] + sides[2:]) / 2, (sides[2:] - sides[:2]) / 2
    steps = np.linspace(-0.3, 0.3, 7)
    xs, ys = np.meshgrid(*(centre[:, None] + half[:, None] * steps - 0.5))
    return float(ndimage.map_coordinates(core, [ys, xs], order=1, mode="nearest").mean())


def _refine_figure(pixels: ImageArray, figure: Region, block_size: int) -> list[Region]:
    if figure.kind != "picture":
        return [figure]
    boxes = refine_box(pixels, figure.box, block_size)
    return [Region.from_box("picture", box, figure.confidence) for box in boxes]


def _split_border(mask: BoolArray) -> list[BoolArray]:
    """Split a border above and below its holes, because an outline cannot have a hole."""
    holes = label_components(np.logical_and(ndimage.binary_fill_holes(mask), ~mask))
    cuts = {0, len(mask)}
    for rows, cols in ndimage.find_objects(holes):
        if 25 * holes[rows, cols].size > mask.size:
            cuts |= {rows.start, rows.stop}
    row = np.arange(len(mask))[:, None]
    return [mask & (top <= row) & (row < bottom) for top, bottom in pairwise(sorted(cuts))]


def _extract_areas(
    kind: Kind, mask: BoolArray, blocks: BlockPredictions, scale: FloatArray
) -> Iterator[Region]:
    labels = label_components(mask)
    for label, (rows, cols) in enumerate(ndimage.find_objects(labels), 1):
        inside = labels == label
        confidence = float(blocks.classes[inside, CLASSES.index(kind)].mean())
        box = _convert_to_box(np.array([cols.start, rows.start, cols.stop, rows.stop]), scale)
        if inside.sum() >= _MIN_BLOCK_COUNTS[kind] and confidence >= 0.5 and min(box[2:]) > 0:
            yield Region(kind, box, _extract_outline(inside, scale), min(confidence, 1.0))


def _extract_outline(inside: BoolArray, scale: FloatArray) -> IntArray:
    """A polygon along the blocks' edges, where a plain contour would join their centres."""
    fine = inside.astype(np.uint8).repeat(4, axis=0).repeat(4, axis=1)
    contour = cv2.findContours(fine, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][0]
    points = np.rint((cv2.approxPolyDP(contour, 1.5, True)[:, 0] + 0.5) / 4)
    return np.asarray(np.rint(points * scale), np.int32)


def _is_part_of(region: Region, figure: Region) -> bool:
    return 2 * compute_intersection_area(region.box, figure.box) > compute_area(region.box)


def _convert_to_box(sides: FloatArray, scale: FloatArray) -> Box:
    left, top, right, bottom = (round(side) for side in sides * np.tile(scale, 2))
    return left, top, right - left, bottom - top
