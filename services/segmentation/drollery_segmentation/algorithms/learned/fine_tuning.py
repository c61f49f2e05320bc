"""Fine-tunes the head on one document's corrected pages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import softmax

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_segmentation.algorithms.block_predictions import PICTURE, BlockTargets
from drollery_segmentation.algorithms.learned.head import CORE_CHANNEL, ForwardPass, decode_outputs
from drollery_segmentation.algorithms.weights import Weights

STEP_COUNT = 300
CROP_SIZE = 18
"""In patches."""
LEARNING_RATE = 0.03
"""Relative to the RMS of each layer's weights."""
DROPOUT = 0.2
CORE_WEIGHT = 2


@dataclass(frozen=True, eq=False)
class HeadExample:
    """A page's inputs to the head, and on the fine grid its targets.

    expected: (2 rows, 2 cols, `OUTPUT_CHANNELS`), class and core probabilities, log box offsets.
    weight: the same shape, how much each counts.
    error: (2 rows, 2 cols), the weighted absolute error of the shipped head.
    """

    patches: FloatArray
    detail: FloatArray
    expected: FloatArray
    weight: FloatArray
    error: FloatArray


def build_head_example(
    weights: Weights, patches: FloatArray, detail: FloatArray, targets: BlockTargets
) -> HeadExample:
    """Unlabelled blocks take the head's current outputs as targets, to limit forgetting."""
    outputs = ForwardPass(weights, patches, detail).outputs
    prior = decode_outputs(outputs)
    classes = softmax(np.where(targets.allowed, outputs[..., :CORE_CHANNEL], -np.inf), axis=-1)
    figure = ~targets.allowed[..., :PICTURE].any(axis=-1)
    is_labelled = figure | ~targets.allowed[..., PICTURE:].any(axis=-1)
    core = np.where(is_labelled, targets.core, prior.core)
    box_offsets = np.where(
        np.expand_dims(figure, -1), np.log(targets.box_offsets), outputs[..., CORE_CHANNEL + 1 :]
    )
    expected = np.dstack([classes, core, box_offsets]).astype(np.float32)
    weight = np.ones_like(expected)
    weight[..., CORE_CHANNEL] = CORE_WEIGHT
    weight[..., CORE_CHANNEL + 1 :] = np.maximum(figure, core)[..., None]
    weight *= targets.weight[..., None]
    error = np.abs(weight * _compute_loss_gradient(outputs, expected)).sum(axis=-1)
    return HeadExample(patches, detail, expected, weight, error)


def fine_tune_head(weights: Weights, examples: Sequence[HeadExample]) -> dict[str, FloatArray]:
    """Run Adam (Kingma and Ba, 2015) on one crop per step, with warm-up and linear decay."""
    rng = np.random.default_rng(0)
    tuned = {name: array.copy() for name, array in weights.items()}
    sizes = {name: float(np.mean(array**2)) ** 0.5 for name, array in weights.items()}
    means = {name: np.zeros_like(array) for name, array in weights.items()}
    squares = {name: np.zeros_like(array) for name, array in weights.items()}
    page_weights = np.sqrt([example.error.sum(dtype=float) + 1e-9 for example in examples])
    for step, index in enumerate(
        rng.choice(len(examples), STEP_COUNT, p=page_weights / page_weights.sum()), 1
    ):
        rate: float = (
            LEARNING_RATE * min(step / 10, 1 - step / STEP_COUNT) * (1 - 0.99**step) ** 0.5
        )
        for name, gradient in _compute_crop_gradients(rng, tuned, examples[int(index)]).items():
            mean: FloatArray = means[name]
            square: FloatArray = squares[name]
            mean += 0.1 * (gradient - mean)
            squared: FloatArray = gradient**2
            square += 0.01 * (squared - square)
            update: FloatArray = rate * sizes[name] * mean
            denominator: FloatArray = np.sqrt(square) + 1e-6
            tuned[name] -= update / denominator
    return tuned


def _compute_crop_gradients(
    rng: Generator, weights: Weights, example: HeadExample
) -> dict[str, FloatArray]:
    """Return the gradients on a random crop, sampled mostly around the head's errors."""
    errors: FloatArray = example.error.ravel().astype(float)
    floor = float(example.error.mean() / 2)
    sampling_weights: FloatArray = errors + floor + 1e-9
    centre = np.unravel_index(
        rng.choice(sampling_weights.size, p=sampling_weights / sampling_weights.sum()),
        example.error.shape,
    )
    origin: IntArray = np.array(centre) // 2 - CROP_SIZE // 2
    corner: IntArray = origin + rng.integers(-4, 5, 2)
    y, x = np.maximum(np.minimum(corner, np.subtract(example.patches.shape[:2], CROP_SIZE)), 0)
    fine = np.s_[2 * y : 2 * (y + CROP_SIZE), 2 * x : 2 * (x + CROP_SIZE)]
    patches = example.patches[y : y + CROP_SIZE, x : x + CROP_SIZE]
    keep_mask: BoolArray = rng.random(int(patches.shape[2])) >= DROPOUT
    scale: FloatArray = keep_mask / np.float32(1 - DROPOUT)
    mean: FloatArray = example.patches[::4, ::4].mean(axis=(0, 1))
    centred: FloatArray = patches - mean
    scaled: FloatArray = centred * scale
    patches = scaled + mean
    forward = ForwardPass(weights, patches, example.detail[fine])
    return forward.compute_gradients(
        example.weight[fine] * _compute_loss_gradient(forward.outputs, example.expected[fine])
    )


def _compute_loss_gradient(outputs: FloatArray, expected: FloatArray) -> FloatArray:
    """Return the gradient of the two cross-entropies and the Huber loss on log box offsets."""
    blocks = decode_outputs(outputs)
    errors = np.dstack([blocks.classes, blocks.core, outputs[..., CORE_CHANNEL + 1 :]]) - expected
    errors[..., CORE_CHANNEL + 1 :] = np.clip(10 * errors[..., CORE_CHANNEL + 1 :], -1, 1)
    return np.asarray(errors)
