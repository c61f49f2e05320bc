"""The two networks, and the loop that trains either."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from drollery_glyphs.algorithms.descriptors.learned import SIZE
from training.precision import enable_autocast


def create_layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, depth: int) -> None:
        super().__init__()
        self.change = create_layer(depth, depth)

    def forward(self, grid: Tensor) -> Tensor:
        return grid + self.change(grid)


class Detector(nn.Module):
    """A small U-net. For each cell: the logit of lying in a glyph's core, and four box offsets."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            create_layer(1, 16, 2, 4), create_layer(16, 32, 2, 4), Residual(32)
        )
        self.middle = nn.Sequential(create_layer(32, 64, 2), Residual(64))
        self.coarse = nn.Sequential(create_layer(64, 64, 2), Residual(64), Residual(64))
        self.rising = nn.Sequential(Residual(64), create_layer(64, 32, kernel=1))
        self.head = nn.Sequential(Residual(32), Residual(32), nn.Conv2d(32, 5, 1))

    def forward(self, ink: Tensor) -> Tensor:
        fine = self.fine(ink)
        middle = self.middle(fine)
        middle = self.rising(middle + interpolate(self.coarse(middle), scale_factor=2))
        return self.head(fine + interpolate(middle, scale_factor=2))


def create_embedder(rows: int, cols: int) -> nn.Module:
    return nn.Sequential(
        create_layer(1, 32, 2, 6),
        create_layer(32, 48, 2),
        Residual(48),
        create_layer(48, 96, 2),
        Residual(96),
        create_layer(96, 64, kernel=1),
        nn.Flatten(),
        nn.Linear(rows * cols, SIZE, bias=False),
        nn.BatchNorm1d(SIZE, affine=False),
    )


def run_network(network: nn.Module, inks: Tensor) -> Tensor:
    with enable_autocast():
        return network(inks.contiguous(memory_format=torch.channels_last)).float()


def fit_parameters(
    parameters: Iterable[Tensor], compute_loss: Callable[[], Tensor], steps: int
) -> None:
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 6e-3, steps, pct_start=0.1, anneal_strategy="linear"
    )
    mean = 0.0
    for step in range(1, steps + 1):
        optimiser.zero_grad()
        (value := compute_loss()).backward()
        optimiser.step()
        schedule.step()
        mean += (value.item() - mean) / min(step, 50)
        if step % 100 == 0:
            print(f"step {step}: loss {mean:.3f}, {time.process_time():.0f} s", flush=True)


def export_onnx(
    network: nn.Module, shape: tuple[int, int], dynamic_axes: list[int], path: Path
) -> None:
    """`dynamic_axes` are the axes of the input whose length may vary."""
    example = torch.zeros(1, 1, *shape)
    torch.onnx.export(
        network.eval(),
        (example,),
        path,
        input_names=["ink"],
        dynamic_axes={"ink": {axis: f"axis_{axis}" for axis in dynamic_axes}},
        dynamo=False,
    )
