"""The learned engine's head in PyTorch, and its export to plain arrays.

Grids are (n, rows, cols, depth), as in `drollery_segmentation.learned.head`.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, dropout, relu

from drollery_core.numerics.types import FloatArray
from drollery_segmentation.algorithms.learned.head import (
    CONTEXT_LAYERS,
    EDGE_LAYERS,
    OUTPUT_CHANNELS,
)

WIDE, NARROW = 64, 32
DROPOUT = 0.4


class Layer(nn.Module):
    """A convolution and a batch norm. With no `dilation`, its stride is its size."""

    def __init__(self, inputs: int, outputs: int, size: int, dilation: int = 0) -> None:
        super().__init__()
        bound = (size * size * inputs) ** -0.5
        self.kernel = nn.Parameter(torch.empty(size, size, inputs, outputs).uniform_(-bound, bound))
        self.norm = nn.BatchNorm1d(outputs)
        self.dilation = dilation

    def forward(self, grid: Tensor, gains: Tensor | None = None) -> Tensor:
        """`gains` scale the input's channels, by way of the kernel, which is far smaller."""
        kernel = self.kernel if gains is None else self.kernel * gains[:, None]
        if self.dilation:
            planes, kernel = grid.permute(0, 3, 1, 2), kernel.permute(3, 2, 0, 1)
            sums = conv2d(planes, kernel, None, 1, self.dilation, self.dilation).permute(0, 2, 3, 1)
        else:
            size = len(kernel)
            tiles = grid.reshape(len(grid), -1, size, grid.shape[2] // size, size * grid.shape[3])
            sums = tiles.transpose(2, 3).flatten(3) @ kernel.flatten(0, 2)
        result: Tensor = self.norm(sums.flatten(0, 2))
        return result.reshape(sums.shape)

    def fuse_batch_norm(self) -> tuple[Tensor, Tensor]:
        mean, variance = self.norm.get_buffer("running_mean"), self.norm.get_buffer("running_var")
        scale = self.norm.weight / (variance + self.norm.eps).sqrt()
        return self.kernel * scale, self.norm.bias - scale * mean


class Head(nn.Module):
    """Takes patches, whose channels have the given `deviation`, and shrunk pixels."""

    def __init__(self, deviation: FloatArray) -> None:
        super().__init__()
        self.gains = 1 / torch.from_numpy(deviation)
        self.layers = nn.ModuleDict(
            {
                "strokes": Layer(3, 16, 4),
                "detail": Layer(16, NARROW, 2),
                "patches": Layer(len(deviation), WIDE, 1),
                "pooled": Layer(NARROW, WIDE, 2),
                **{name: Layer(WIDE, WIDE, 3, step) for name, step in CONTEXT_LAYERS.items()},
                "split": Layer(WIDE, 4 * NARROW, 1),
                **{name: Layer(NARROW, NARROW, 3, step) for name, step in EDGE_LAYERS.items()},
            }
        )
        self.outputs = nn.Linear(NARROW, OUTPUT_CHANNELS)

    def forward(self, patches: Tensor, pixels: Tensor) -> Tensor:
        layers = self.layers
        detail = relu(layers["detail"](relu(layers["strokes"]((pixels - 160) / 40))))
        gains = dropout(self.gains, DROPOUT, self.training)
        coarse = relu(layers["patches"](patches, gains) + layers["pooled"](detail))
        for name in CONTEXT_LAYERS:
            coarse = coarse + relu(layers[name](coarse))
        split = layers["split"](coarse).unflatten(3, (2, 2, NARROW)).transpose(2, 3)
        fine = relu(split.reshape(detail.shape) + detail)
        for name in EDGE_LAYERS:
            fine = fine + relu(layers[name](fine))
        result: Tensor = self.outputs(fine)
        return result

    @torch.no_grad()
    def export(self) -> dict[str, FloatArray]:
        """Kernels as (size, size, in, out), with the norms and the gains folded in."""
        weights = {
            "outputs.kernel": self.outputs.weight.T[None, None],
            "outputs.bias": self.outputs.bias,
        }
        for name, layer in self.layers.items():
            assert isinstance(layer, Layer)
            weights[f"{name}.kernel"], weights[f"{name}.bias"] = layer.fuse_batch_norm()
        weights["patches.kernel"] *= self.gains[:, None]
        return {name: np.ascontiguousarray(array.numpy()) for name, array in weights.items()}
