"""The classic engine: block features, three SVMs, grouping and postprocessing."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load, load_file, save

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_segmentation.algorithms.block_predictions import (
    BLANK,
    INITIAL,
    ORNAMENT,
    PICTURE,
    TEXT,
    build_example_targets,
)
from drollery_segmentation.algorithms.classic import small_initials, svm
from drollery_segmentation.algorithms.classic.features import (
    BlockFeatures,
    embed_blocks,
    extract_features,
)
from drollery_segmentation.algorithms.classic.grouping import group_blocks
from drollery_segmentation.algorithms.postprocessing import extract_layout
from drollery_segmentation.algorithms.types import (
    Layout,
    PageInput,
    TrainingExample,
    select_examples,
)
from drollery_segmentation.algorithms.weights import Weights, compute_model_version

WEIGHTS_PATH = Path(__file__).with_name("weights.safetensors")

type ClassShares = dict[tuple[int, ...], float]
SVM_CLASS_SHARES: dict[str, tuple[ClassShares, ClassShares]] = {
    "decoration": ({(ORNAMENT, PICTURE): 0.3, (INITIAL,): 0.1}, {(BLANK, TEXT): 0.6}),
    "picture": ({(PICTURE,): 0.3}, {(ORNAMENT,): 0.3}),
    "initial": ({(INITIAL,): 0.3}, {(ORNAMENT, PICTURE): 0.3}),
}
"""Each SVM's positive and negative classes, with their shares of its training blocks."""

_RETRAINING_BLOCKS = 1500
_RETRAINING_COST = 0.5


class ClassicEngine:
    needs_patches = False
    max_similar_distance = 0.55

    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights or load_file(WEIGHTS_PATH)
        self.model = f"classic-{compute_model_version(self._weights)}"

    def describe_blocks(self, page_input: PageInput) -> FloatArray:
        """Return the standardised embedding of each inked block, and zeros for the others."""
        features = extract_features(page_input.pixels)
        embeddings = compute_embeddings(features, self._weights)
        grid = np.zeros((*features.ink_mask.shape, embeddings.shape[1]), np.float32)
        grid[features.ink_mask] = embeddings
        return grid

    def segment(self, page_input: PageInput, adaptation: bytes | None = None) -> Layout:
        features = extract_features(page_input.pixels)
        embeddings = compute_embeddings(features, self._weights)
        weight_sets = [self._weights, *([load(adaptation)] if adaptation else [])]

        def sum_decisions(name: str) -> FloatArray:
            svms = [svm.Svm.from_arrays(name, arrays) for arrays in weight_sets]
            return np.asarray(np.sum([m.compute_decisions(embeddings) for m in svms], axis=0))

        decisions = map(sum_decisions, SVM_CLASS_SHARES)
        layout = extract_layout(page_input.pixels, group_blocks(features, *decisions))
        if not adaptation:
            return layout
        detector = svm.Svm.from_arrays("letters", weight_sets[-1])
        return small_initials.add_small_initials(layout, page_input.pixels, detector)

    def train(self, examples: Sequence[TrainingExample]) -> bytes | None:
        """Fit a residual SVM for each pretrained SVM, and a detector of small initials."""
        examples = select_examples(examples)
        if not examples:
            return None
        page_features = [extract_features(example.page.pixels) for example in examples]
        embeddings = np.concatenate(
            [compute_embeddings(features, self._weights) for features in page_features]
        )
        allowed = np.concatenate(
            [
                build_example_targets(example, features.ink_mask.shape).allowed[features.ink_mask]
                for example, features in zip(examples, page_features, strict=True)
            ]
        )
        arrays = small_initials.train_detector(examples).to_arrays("letters")
        for name in SVM_CLASS_SHARES:
            indices, labels = select_training_blocks(name, allowed, _RETRAINING_BLOCKS)
            prior = svm.Svm.from_arrays(name, self._weights).compute_decisions(embeddings[indices])
            residual = svm.fit_svm(embeddings[indices], labels, _RETRAINING_COST, prior)
            arrays |= residual.to_arrays(name)
        return save(arrays) if any(array.size for array in arrays.values()) else None


def compute_embeddings(features: BlockFeatures, weights: Weights) -> FloatArray:
    embeddings = embed_blocks(features, weights["directions"], weights["hues"])
    return np.asarray((embeddings - weights["mean"]) / weights["deviation"], np.float32)


def select_training_blocks(
    svm_name: str, allowed: BoolArray, max_count: int
) -> tuple[IntArray, BoolArray]:
    """Return the indices and labels of evenly spaced blocks of the (n, 5) mask `allowed`."""
    indices, labels = [], []
    for label, shares in zip((True, False), SVM_CLASS_SHARES[svm_name], strict=True):
        for classes, share in shares.items():
            blocks = np.flatnonzero(~np.delete(allowed, classes, axis=1).any(axis=1))
            indices.append(blocks[:: int(len(blocks) / (share * max_count)) + 1])
            labels.append(np.full(len(indices[-1]), label))
    return np.concatenate(indices), np.concatenate(labels)
