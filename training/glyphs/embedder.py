"""Trains a network that maps one character, or word, to the same vector in any hand or type.

Each text has a proxy vector, and a frame must be nearer to its own text's than to any other, by a
margin (CosFace). A word's proxy is the sum of its letters' at their positions (a projected PHOC),
so that the network generalizes to unseen words.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import (
    affine_grid,
    cross_entropy,
    grid_sample,
    interpolate,
    normalize,
    one_hot,
)

from drollery_core.numerics.types import ImageArray
from drollery_glyphs.algorithms.descriptors.learned import SIZE
from drollery_glyphs.algorithms.descriptors.normalization import (
    FRAME_SHAPES,
    crop_glyph,
    normalize_glyph,
)
from drollery_glyphs.algorithms.segmentation import Writing
from training.glyphs.networks import create_embedder, fit_parameters, run_network
from training.glyphs.sheets import Sheet

BATCH = 128
REAL_SHARE = 0.3
REAL_FRAMINGS = 3
NEGATIVE_COUNT = 500
SHARPNESS, MARGIN = 24, 0.15
LETTERS = "abcdefghijklmnopqrstuvwxyzäöüß0123456789"
LEVELS = (1, 2, 3, 4, 5, 7)


def train_embedder(
    books: Sequence[Sequence[Sheet]],
    drawn: Sequence[Sheet],
    writing: Writing,
    steps: int,
    rng: Generator,
) -> nn.Module:
    groups = [_extract_examples(list(book) * REAL_FRAMINGS, writing, rng) for book in books]
    groups.append(_extract_examples(drawn, writing, rng))
    shares = [*[REAL_SHARE / len(books)] * len(books), 1 - REAL_SHARE]
    probabilities = np.concatenate(
        [np.full(len(g), s / len(g)) for g, s in zip(groups, shares, strict=True)]
    )
    frames = torch.from_numpy(np.stack([frame for group in groups for frame, _ in group]))
    texts, labels = np.unique([text for group in groups for _, text in group], return_inverse=True)
    batches = iter(rng.choice(len(frames), (steps, BATCH), p=probabilities))
    network = create_embedder(*FRAME_SHAPES[writing]).to(memory_format=torch.channels_last)
    phocs = (
        torch.stack([_compute_phoc(text) for text in texts]) if writing == "horizontal-lr" else None
    )
    vectors = nn.Parameter(
        0.05 * torch.randn(len(texts) if phocs is None else phocs.shape[1], SIZE)
    )

    def compute_loss() -> Tensor:
        batch = next(batches)
        if phocs is None:
            proxies, target_indices = vectors, labels[batch]
        else:
            # Neighbours in the alphabet differ in their endings, which makes them hard negatives.
            near = (labels[batch] + np.arange(-2, 3)[:, None]) % len(texts)
            negatives = np.union1d(near, rng.integers(len(texts), size=NEGATIVE_COUNT))
            proxies, target_indices = (
                phocs[negatives] @ vectors,
                negatives.searchsorted(labels[batch]),
            )
        similarities = (
            normalize(run_network(network, _augment_frames(frames[batch]))) @ normalize(proxies).T
        )
        targets = torch.from_numpy(target_indices)
        similarities[torch.arange(BATCH), targets] -= MARGIN
        return cross_entropy(SHARPNESS * similarities, targets)

    fit_parameters([*network.parameters(), vectors], compute_loss, steps)
    return network


def _extract_examples(
    sheets: Sequence[Sheet], writing: Writing, rng: Generator
) -> list[tuple[ImageArray, str]]:
    """Each glyph's frame, from a box that is drawn well, or loosely, or a little askew."""
    examples = []
    for sheet in sheets:
        sizes = np.sqrt(np.prod(sheet.bounds[:, 2:] - sheet.bounds[:, :2], axis=1, keepdims=True))
        slack = rng.normal(0.4, 1, sheet.bounds.shape) * rng.choice([0.02, 0.04, 0.08], sizes.shape)
        loose = sheet.bounds + slack * np.minimum(sizes, 70) * [-1, -1, 1, 1]
        for bounds, text in zip(loose, sheet.texts, strict=True):
            if text:
                examples.append((normalize_glyph(crop_glyph(sheet.ink, bounds), writing), text))
    return examples


def _compute_phoc(word: str) -> Tensor:
    """How much of each letter lies in each part of the word at each level, and its capitals."""
    letters = torch.tensor([LETTERS.find(letter) + 1 for letter in word.lower()])
    kinds = one_hot(letters, len(LETTERS) + 1).float()
    parts = [
        kinds.repeat_interleave(level, dim=0).reshape(level, len(letters), -1).sum(dim=1) / level
        for level in LEVELS
    ]
    ends = [kinds[0], kinds[-1], 2 * torch.tensor([word[0].isupper(), word.isupper()])]
    return torch.cat([*(part.flatten() for part in parts), *ends])


def _augment_frames(frames: Tensor) -> Tensor:
    """Slightly moved, bent, and inked more or less."""
    count, rows, cols = frames.shape
    spread = torch.tensor([[0.04, 0.05 * rows / cols, 0.03], [0.03, 0.05, 0.04]])
    matrices = torch.eye(2, 3) + spread * torch.randn(count, 2, 3)
    knots = affine_grid(matrices, [count, 1, 4, 5], align_corners=True)
    knots += torch.randn_like(knots) * torch.tensor([0.03 * rows / cols, 0.03])
    grid = interpolate(
        knots.permute(0, 3, 1, 2).contiguous(), (rows, cols), mode="bilinear", align_corners=True
    )
    inks = grid_sample(frames[:, None] / 255, grid.permute(0, 2, 3, 1), align_corners=True)
    floor, gain = 0.25 * torch.rand(count, 1, 1, 1) ** 2, 0.8 + 0.7 * torch.rand(count, 1, 1, 1)
    return ((inks - floor) * gain).clamp_(0, 1)
