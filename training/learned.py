"""Fits the learned engine's head to square crops of the pages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_segmentation.algorithms.block_predictions import PICTURE, BlockTargets
from drollery_segmentation.algorithms.learned.head import (
    CORE_CHANNEL,
    PIXELS_PER_PATCH,
    preprocess_pixels,
)
from training.dataset import Page
from training.network import Head
from training.precision import FLOAT, enable_autocast

CROP = 22
BATCH = 8
NORM_BATCH_COUNT = 100


@dataclass(frozen=True, eq=False)
class Example:
    """`share` is the page's relative sampling weight."""

    book: str
    patches: FloatArray
    pixels: ImageArray
    targets: BlockTargets
    share: float


def create_example(page: Page, patches: FloatArray, share: float) -> Example:
    rows, cols = patches.shape[:2]
    pixels = preprocess_pixels(page.pixels, rows, cols)
    return Example(page.book, patches, pixels, page.build_targets((2 * rows, 2 * cols)), share)


def fit_weights(examples: Sequence[Example], steps: int) -> dict[str, FloatArray]:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    examples = [e for e in examples if min(e.patches.shape[:2]) >= CROP]
    shares = np.array([e.share for e in examples])
    sample = np.concatenate([e.patches[::7, ::7].reshape(-1, e.patches.shape[2]) for e in examples])
    head = Head(sample.astype(np.float32).std(axis=0) + 1e-3)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, steps, pct_start=0.1)

    def run_batch() -> tuple[Tensor, list[Tensor]]:
        indices = rng.choice(len(examples), BATCH, p=shares / shares.sum())
        crops = zip(*(_sample_crop(rng, examples[index]) for index in indices), strict=True)
        patches, pixels, *targets = (torch.from_numpy(np.stack(part)) for part in crops)
        with enable_autocast():
            return head(patches.to(FLOAT), pixels.to(FLOAT)), targets

    for _ in range(steps):
        values, targets = run_batch()
        optimiser.zero_grad()
        torch.autograd.backward(_compute_loss(values.float(), *targets))
        torch.nn.utils.clip_grad_norm_(head.parameters(), 1)
        optimiser.step()
        schedule.step()
    # The norms' statistics were gathered under dropout, and from the last few batches only.
    head.eval()
    for norm in head.modules():
        if isinstance(norm, torch.nn.BatchNorm1d):
            norm.reset_running_stats()
            norm.train().momentum = None
    with torch.no_grad():
        for _ in range(NORM_BATCH_COUNT):
            run_batch()
    return head.export()


def _sample_crop(rng: Generator, page: Example) -> tuple[np.ndarray, ...]:
    """Return a random crop, biased towards the page's edges, which uniform crops rarely show."""
    y, x = (
        int(np.clip(rng.integers(-5, side - CROP + 6), 0, side - CROP))
        for side in page.patches.shape[:2]
    )

    def crop_grid(grid: np.ndarray, scale: int) -> np.ndarray:
        return grid[y * scale : (y + CROP) * scale, x * scale : (x + CROP) * scale]

    truth = page.targets
    fine = (
        crop_grid(grid, 2) for grid in (truth.allowed, truth.core, truth.box_offsets, truth.weight)
    )
    return crop_grid(page.patches, 1), crop_grid(page.pixels, PIXELS_PER_PATCH), *fine


def _compute_loss(
    values: Tensor, allowed: Tensor, core: Tensor, box_offsets: Tensor, weight: Tensor
) -> Tensor:
    """-log P(an allowed class), the core's cross-entropy, and the error in log box offsets."""
    logits = values[..., :CORE_CHANNEL]
    classes = logits.logsumexp(-1) - logits.masked_fill(~allowed, -1e4).logsumexp(-1)
    figure = ~allowed[..., :PICTURE].any(-1)
    known = figure | ~allowed[..., PICTURE:].any(-1)
    cores = binary_cross_entropy_with_logits(
        values[..., CORE_CHANNEL], core.float(), reduction="none"
    )
    sides = smooth_l1_loss(
        values[..., CORE_CHANNEL + 1 :], box_offsets.log(), reduction="none", beta=0.1
    )
    return (weight * (classes + 2 * known * cores + 1.5 * figure * sides.mean(-1))).mean()
