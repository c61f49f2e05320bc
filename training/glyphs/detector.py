"""Trains the glyph detector."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_glyphs.algorithms.segmentation import Writing
from drollery_glyphs.algorithms.segmentation.detector import (
    INPUT_GLYPH_SIZES,
    OFFSET_UNIT,
    OUTPUT_STRIDE,
    compute_glyph_size,
)
from drollery_glyphs.algorithms.segmentation.preprocessing import scale_image
from training.glyphs.networks import Detector, fit_parameters, run_network
from training.glyphs.sheets import Sheet

PATCH = 160
BATCH = 6
REAL_SHARE = {"vertical-rl": 0.4, "horizontal-lr": 0.25}
STRETCH = {"vertical-rl": 0.06, "horizontal-lr": 0.11}
MAX_OFFSET = 40
"""In pixels. Larger offsets to a word's end are clipped."""


def train_detector(
    books: Sequence[Sequence[Sheet]],
    drawn: Sequence[Sheet],
    writing: Writing,
    steps: int,
    rng: Generator,
) -> Detector:
    *real, synthetic = [
        [_resize_sheet(sheet, writing) for sheet in book] for book in (*books, drawn)
    ]
    network = Detector().to(memory_format=torch.channels_last)

    def compute_loss() -> torch.Tensor:
        chosen = [
            real[rng.integers(len(real))] if rng.random() < REAL_SHARE[writing] else synthetic
            for _ in range(BATCH)
        ]
        patches = [
            _sample_patch(book[rng.integers(len(book))], STRETCH[writing], rng) for book in chosen
        ]
        inks = torch.from_numpy(np.stack([ink for ink, _ in patches]))[:, None] / 255
        targets = torch.from_numpy(
            np.stack([_build_targets(bounds, INPUT_GLYPH_SIZES[writing]) for _, bounds in patches])
        )
        outputs = run_network(network, inks * (0.65 + 0.45 * torch.rand(BATCH, 1, 1, 1)))
        core, weight, offsets = targets[:, 0], targets[:, 1], targets[:, 2:]
        errors = smooth_l1_loss(outputs[:, 1:], offsets, reduction="none", beta=0.1).mean(dim=1)
        core_loss = binary_cross_entropy_with_logits(outputs[:, 0], core, weight)
        return 4 * core_loss + (errors * core).sum() / (core.sum() + 1)

    fit_parameters(network.parameters(), compute_loss, steps)
    return network


def _resize_sheet(sheet: Sheet, writing: Writing) -> Sheet:
    """A little larger than the network will see it."""
    scale = (
        1.3 * INPUT_GLYPH_SIZES[writing] / compute_glyph_size(sheet.bounds, writing)
        if sheet.texts
        else 0.7
    )
    return Sheet(scale_image(sheet.ink, scale), sheet.bounds * scale, sheet.texts)


def _sample_patch(sheet: Sheet, stretch: float, rng: Generator) -> tuple[ImageArray, FloatArray]:
    scale = np.exp(rng.normal(0, 0.19) + rng.normal(0, stretch, 2)) / 1.3
    matrix = np.diag(scale) + rng.normal(0, 0.008, (2, 2))
    shift = PATCH / 2 - matrix @ (rng.uniform(0.08, 0.92, 2) * sheet.ink.shape[::-1])
    ink = cv2.warpAffine(sheet.ink, np.column_stack([matrix, shift]), (PATCH, PATCH))
    centres = (sheet.bounds[:, :2] + sheet.bounds[:, 2:]) / 2 @ matrix.T + shift
    offsets = (sheet.bounds[:, 2:] - sheet.bounds[:, :2]) / 2 * scale
    is_visible = (np.abs(centres - PATCH / 2) < PATCH / 2 + offsets).all(axis=1)
    return ink, np.hstack([centres - offsets, centres + offsets])[is_visible]


def _build_targets(bounds: FloatArray, size: int) -> FloatArray:
    """For each cell: whether it is in a core, its weight in the loss, and its four box offsets."""
    centres_in_pixels = (np.arange(PATCH // OUTPUT_STRIDE) + 0.5) * OUTPUT_STRIDE
    targets = np.zeros((6, len(centres_in_pixels), len(centres_in_pixels)), np.float32)
    targets[1] = 1

    def select_cells(start: float, end: float, margin: float) -> slice:
        margin = min(margin, (end - start - OUTPUT_STRIDE) / 2)
        return slice(*centres_in_pixels.searchsorted([start + margin, end - margin]))

    for left, top, right, bottom in bounds.tolist():
        width, height = right - left, bottom - top
        rows, cols = (
            select_cells(top, bottom, 0.28 * height),
            select_cells(left, right, 0.25 * min(width, size)),
        )
        # The few cells between two cores decide whether their glyphs are told apart.
        targets[1, rows, select_cells(left, right, -2)] = targets[
            1, select_cells(top, bottom, -2), cols
        ] = 2
        targets[1, rows, cols] = 2 if min(width, height) > size / 2 else 4
        targets[0, rows, cols] = 1
        xs, ys = centres_in_pixels[cols], centres_in_pixels[rows, None]
        for plane, offset in zip(
            targets[2:], (xs - left, ys - top, right - xs, bottom - ys), strict=True
        ):
            plane[rows, cols] = np.minimum(offset, MAX_OFFSET) / OFFSET_UNIT
    return targets
