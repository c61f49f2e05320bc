"""The head, forwards and backwards. `training/network.py` is the same network in PyTorch.

    patches -- 1x1 --+-- four 3x3, dilated -- split in four --+-- two 3x3 -- outputs
                     |                                        |
    pixels -- 4x4 -- 2x2 -------------------------------------+

Patches give the class, and pixels the boundary. The outputs lie on a grid twice as fine as
the patches, since a two-line initial is hardly larger than one patch. Grids are (rows, cols, depth)
and kernels (size, size, in, out).
"""

import cv2
import numpy as np
from scipy.special import expit, softmax

from drollery_core.numerics.types import BoolArray, FloatArray, ImageArray
from drollery_segmentation.algorithms.block_predictions import CLASSES, BlockPredictions
from drollery_segmentation.algorithms.weights import Weights

PIXELS_PER_PATCH = 16
CONTEXT_LAYERS = {"context0": 1, "context1": 2, "context2": 4, "context3": 1}
EDGE_LAYERS = {"edges0": 1, "edges1": 1}
"""The residual layers on each grid, with their dilations."""

CORE_CHANNEL = len(CLASSES)
OUTPUT_CHANNELS = CORE_CHANNEL + 5
"""The logit of each class, the logit of the core, and the logarithms of the box offsets."""


def preprocess_pixels(pixels: ImageArray, rows: int, cols: int) -> ImageArray:
    """Resize to `PIXELS_PER_PATCH`, and return 160 + 0.7 (pixel - paper colour)."""
    size = (cols * PIXELS_PER_PATCH, rows * PIXELS_PER_PATCH)
    # Halving a bilinear resize is several times quicker than averaging by an odd ratio.
    double = cv2.resize(pixels, (2 * size[0], 2 * size[1]))
    small = cv2.resize(double, size, interpolation=cv2.INTER_AREA)
    paper = np.percentile(small[::8, ::8], 70, axis=(0, 1))
    levels = np.clip(160 + 0.7 * (np.arange(256)[:, None] - paper), 0, 255)
    return np.asarray(cv2.LUT(small, levels.astype(np.uint8)[None]), np.uint8)


def compute_pixel_features(weights: Weights, resized: ImageArray) -> FloatArray:
    """Return the output of the pixel branch, (2 rows, 2 cols, depth)."""
    levels = (np.arange(256, dtype=np.float32) - 160) / 40
    grid: FloatArray = np.asarray(cv2.LUT(resized, levels), np.float32)
    for name in ("strokes", "detail"):
        kernel = weights[f"{name}.kernel"]
        grid = _apply_kernel(_convert_space_to_depth(grid, len(kernel)), kernel)
        grid += weights[f"{name}.bias"]
        np.maximum(grid, 0, out=grid)
    return grid


class ForwardPass:
    """One forward pass, which keeps its activations. `outputs` is (2 rows, 2 cols, 10)."""

    def __init__(self, weights: Weights, patches: FloatArray, detail: FloatArray) -> None:
        self._weights = weights
        self._inputs: dict[str, FloatArray] = {}
        self._relu_masks: dict[str, BoolArray] = {}
        joined = self._apply_linear("patches", patches) + self._apply_linear(
            "pooled", _convert_space_to_depth(detail, 2)
        )
        coarse = self._apply_residuals(CONTEXT_LAYERS, self._apply_relu("patches", joined))
        joined = _convert_depth_to_space(self._apply_linear("split", coarse), 2) + detail
        fine = self._apply_residuals(EDGE_LAYERS, self._apply_relu("split", joined))
        self.outputs = self._apply_linear("outputs", fine)

    def compute_gradients(self, delta: FloatArray) -> dict[str, FloatArray]:
        """Backpropagate `delta`, a loss's gradient in the outputs, to the weights."""
        deltas = {"outputs": delta}
        delta = self._propagate_residuals(
            EDGE_LAYERS, self._propagate_linear("outputs", delta), deltas
        )
        deltas["split"] = _convert_space_to_depth(delta * self._relu_masks["split"], 2)
        delta = self._propagate_residuals(
            CONTEXT_LAYERS, self._propagate_linear("split", deltas["split"]), deltas
        )
        deltas["patches"] = deltas["pooled"] = delta * self._relu_masks["patches"]
        gradients: dict[str, FloatArray] = {}
        for name, delta in deltas.items():
            inputs, delta = _flatten_grid(self._inputs[name]), _flatten_grid(delta)
            shape = self._weights[f"{name}.kernel"].shape
            gradients[f"{name}.kernel"] = (inputs.T @ delta).reshape(shape)
            gradients[f"{name}.bias"] = delta.sum(axis=0)
        return gradients

    def _apply_linear(self, name: str, grid: FloatArray) -> FloatArray:
        self._inputs[name] = grid
        return _apply_kernel(grid, self._weights[f"{name}.kernel"]) + self._weights[f"{name}.bias"]

    def _apply_relu(self, name: str, grid: FloatArray) -> FloatArray:
        self._relu_masks[name] = grid > 0
        return np.maximum(grid, 0)

    def _apply_residuals(self, layers: dict[str, int], grid: FloatArray) -> FloatArray:
        for name, dilation in layers.items():
            grid = grid + self._apply_relu(
                name, self._apply_linear(name, _extract_windows(grid, dilation))
            )
        return grid

    def _propagate_linear(self, name: str, delta: FloatArray) -> FloatArray:
        return _apply_kernel(delta, self._weights[f"{name}.kernel"].swapaxes(2, 3))

    def _propagate_residuals(
        self, layers: dict[str, int], delta: FloatArray, deltas: dict[str, FloatArray]
    ) -> FloatArray:
        for name, dilation in reversed(layers.items()):
            deltas[name] = delta * self._relu_masks[name]
            flipped = self._weights[f"{name}.kernel"][::-1, ::-1].swapaxes(2, 3)
            delta = delta + _apply_kernel(_extract_windows(deltas[name], dilation), flipped)
        return delta


def decode_outputs(outputs: FloatArray) -> BlockPredictions:
    box_offsets = np.exp(np.clip(outputs[..., CORE_CHANNEL + 1 :], -3, 5))
    return BlockPredictions(
        softmax(outputs[..., :CORE_CHANNEL], axis=-1),
        expit(outputs[..., CORE_CHANNEL]),
        box_offsets,
    )


def _convert_space_to_depth(grid: FloatArray, size: int) -> FloatArray:
    """Reshape (rows, cols, depth) to (rows / size, cols / size, size^2 depth)."""
    rows, cols = grid.shape[0] // size, grid.shape[1] // size
    return grid.reshape(rows, size, cols, -1).swapaxes(1, 2).reshape(rows, cols, -1)


def _convert_depth_to_space(grid: FloatArray, size: int) -> FloatArray:
    """Undo `_convert_space_to_depth`."""
    rows, cols = grid.shape[:2]
    return grid.reshape(rows, cols, size, -1).swapaxes(1, 2).reshape(rows * size, cols * size, -1)


def _extract_windows(grid: FloatArray, dilation: int) -> FloatArray:
    """Concatenate each cell's dilated 3 x 3 neighbourhood (im2col), with zero padding."""
    rows, cols = grid.shape[:2]
    padded = np.pad(grid, ((dilation, dilation), (dilation, dilation), (0, 0)))
    steps = (0, dilation, 2 * dilation)
    return np.concatenate([padded[y : y + rows, x : x + cols] for y in steps for x in steps], 2)


def _apply_kernel(grid: FloatArray, kernel: FloatArray) -> FloatArray:
    return np.asarray(_flatten_grid(grid) @ _flatten_grid(kernel)).reshape(*grid.shape[:2], -1)


def _flatten_grid(array: FloatArray) -> FloatArray:
    return array.reshape(-1, array.shape[-1])
