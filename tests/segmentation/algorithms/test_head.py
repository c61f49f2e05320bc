import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy import ndimage

from drollery_segmentation.algorithms.learned import head
from drollery_segmentation.algorithms.learned.engine import WEIGHTS_PATH

ROWS, COLS = 6, 5


@pytest.fixture(scope="module")
def weights():
    return {name: array.astype(np.float64) for name, array in load_file(WEIGHTS_PATH).items()}


@pytest.fixture(scope="module")
def inputs(weights):
    rng = np.random.default_rng(0)
    patches = rng.normal(size=(ROWS, COLS, weights["patches.kernel"].shape[2]))
    size = head.PIXELS_PER_PATCH
    return patches, rng.integers(0, 256, (ROWS * size, COLS * size, 3), np.uint8)


def test_the_outputs_are_those_of_plain_convolutions(weights, inputs):
    def apply_convolution(name, grid, dilation=0):
        kernel, total = weights[f"{name}.kernel"], weights[f"{name}.bias"]
        for y, x in np.ndindex(kernel.shape[:2]):
            if dilation:
                moved = ndimage.shift(grid, ((1 - y) * dilation, (1 - x) * dilation, 0), order=0)
            else:
                moved = grid[y :: len(kernel), x :: len(kernel)]
            total = total + moved @ kernel[y, x]
        return total

    patches, pixels = inputs
    detail = apply_convolution(
        "detail", apply_convolution("strokes", (pixels - 160.0) / 40).clip(0)
    ).clip(0)
    grid = (apply_convolution("patches", patches) + apply_convolution("pooled", detail)).clip(0)
    for name, dilation in head.CONTEXT_LAYERS.items():
        grid = grid + apply_convolution(name, grid, dilation).clip(0)
    fine = detail.copy()
    for number, quarter in enumerate(np.split(apply_convolution("split", grid), 4, axis=2)):
        fine[number // 2 :: 2, number % 2 :: 2] += quarter
    fine = fine.clip(0)
    for name, dilation in head.EDGE_LAYERS.items():
        fine = fine + apply_convolution(name, fine, dilation).clip(0)

    outputs = head.ForwardPass(
        weights, patches, head.compute_pixel_features(weights, pixels)
    ).outputs
    np.testing.assert_allclose(outputs, apply_convolution("outputs", fine), atol=1e-4)


def test_every_gradient_matches_finite_differences(weights, inputs):
    rng = np.random.default_rng(1)
    patches, detail = inputs[0], head.compute_pixel_features(weights, inputs[1])
    delta = rng.normal(size=(2 * ROWS, 2 * COLS, head.OUTPUT_CHANNELS))
    gradients = head.ForwardPass(weights, patches, detail).compute_gradients(delta)

    frozen = {name.partition(".")[0] for name in weights.keys() - gradients.keys()}
    assert frozen == {"strokes", "detail"}
    for name, gradient in gradients.items():
        step = 1e-8 * rng.normal(size=gradient.shape)
        up, down = (
            head.ForwardPass(weights | {name: weights[name] + sign * step}, patches, detail).outputs
            for sign in (1, -1)
        )
        change = np.sum(delta * (up - down)) / 2
        assert np.sum(gradient * step) == pytest.approx(change, rel=1e-3), name


def test_the_tone_of_the_paper_is_taken_out():
    page = np.full((100, 80, 3), 150, np.uint8)
    page[20:40, 20:60] = 30
    yellowed = page + np.array([60, 45, 10], np.uint8)
    difference = head.preprocess_pixels(page, 5, 4).astype(int) - head.preprocess_pixels(
        yellowed, 5, 4
    )
    assert np.abs(difference).max() <= 1
