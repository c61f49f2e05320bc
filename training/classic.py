"""Fits the classic engine: the embedding's landmarks, then its SVMs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from drollery_core.numerics import von_mises
from drollery_core.numerics.types import BoolArray, FloatArray
from drollery_segmentation.algorithms.classic import svm
from drollery_segmentation.algorithms.classic.engine import (
    SVM_CLASS_SHARES,
    compute_embeddings,
    select_training_blocks,
)
from drollery_segmentation.algorithms.classic.features import (
    BlockFeatures,
    embed_blocks,
    extract_features,
)
from training.dataset import Page

BLOCKS = 4000
COST = 1.0


@dataclass(frozen=True, eq=False)
class Example:
    book: str
    description: BlockFeatures
    allowed: BoolArray


def create_example(page: Page) -> Example:
    description = extract_features(page.pixels)
    allowed = page.build_targets(description.ink_mask.shape).allowed[description.inked]
    return Example(page.book, description, allowed)


def fit_weights(pages: Sequence[Example]) -> dict[str, FloatArray]:
    descriptions = [page.description for page in pages]
    weights = {
        "directions": _select_landmarks(np.concatenate([d.directions for d in descriptions]), 8),
        "hues": _select_landmarks(np.concatenate([d.hues for d in descriptions]), 3),
    }
    embedded = np.concatenate(
        [embed_blocks(d, weights["directions"], weights["hues"]) for d in descriptions]
    )
    weights |= {"mean": embedded.mean(axis=0), "deviation": embedded.std(axis=0)}
    features = np.concatenate(
        [compute_embeddings(description, weights) for description in descriptions]
    )
    allowed = np.concatenate([page.allowed for page in pages])
    for name in SVM_CLASS_SHARES:
        indices, labels = select_training_blocks(name, allowed, BLOCKS)
        weights |= svm.fit_svm(features[indices], labels, COST).to_arrays(name)
    return weights


def _select_landmarks(mixtures: FloatArray, count: int) -> FloatArray:
    """Return `count` greedy medoids: each most reduces the distances to the nearest landmark."""
    sample = mixtures[:: len(mixtures) // 500 + 1]
    distances = von_mises.compute_mixture_distances(sample, sample)
    nearest, indices = np.ones(len(sample)), []
    for _ in range(count):
        indices.append(int(np.minimum(distances, nearest).sum(axis=1).argmin()))
        nearest = np.minimum(nearest, distances[indices[-1]])
    return sample[indices]
