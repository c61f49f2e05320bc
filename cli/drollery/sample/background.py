"""Generates the texture of aged parchment."""

import cv2
import numpy as np
from numpy.typing import NDArray


def draw_parchment(seed: int, width: int, height: int, recto: bool) -> NDArray[np.uint8]:
    """Return a mottled (height, width, 3) RGB page, darker at its edges and in the gutter."""
    rng = np.random.default_rng(seed)
    # Stains are smooth, so a quarter of the resolution is enough.
    low_resolution = (width // 4, height // 4)
    x, y = np.meshgrid(np.linspace(0, 1, low_resolution[0]), np.linspace(0, 1, low_resolution[1]))
    age = 0.9 * np.exp(-(x if recto else 1 - x) * 34)
    age += 0.55 * sum(np.exp(-edge * 30) for edge in (x, 1 - x, y, 1 - y))
    for cells, strength in ((5, 0.1), (14, 0.06), (45, 0.035), (150, 0.025)):
        noise = rng.normal(0, strength, (cells, cells))
        age += cv2.resize(noise, low_resolution, interpolation=cv2.INTER_CUBIC)
    colour = np.clip([238, 224, 192] - age[..., None] * [30, 38, 50], 0, 255).astype(np.uint8)
    return np.asarray(cv2.resize(colour, (width, height)), np.uint8)


def add_wear(page: NDArray[np.uint8], seed: int) -> NDArray[np.uint8]:
    """Warp `page` by a smooth random displacement field, and multiply it by a fine grain."""
    rng, (height, width) = np.random.default_rng(seed), page.shape[:2]
    coordinates = np.dstack(np.meshgrid(*(np.arange(n, dtype=np.float32) for n in (width, height))))
    for cells, deviation in ((7, 0.7), (90, 0.27)):
        shift = rng.normal(0, deviation, (cells, cells, 2)).astype(np.float32)
        coordinates += cv2.resize(shift, (width, height), interpolation=cv2.INTER_CUBIC)
    x, y = coordinates[..., 0], coordinates[..., 1]
    warped = cv2.remap(page, x, y, cv2.INTER_CUBIC, None, cv2.BORDER_REFLECT)
    grain = rng.integers(243, 256, (height // 2, width // 2), np.uint8)
    grain_rgb = cv2.cvtColor(cv2.resize(grain, (width, height)), cv2.COLOR_GRAY2RGB)
    return np.asarray(cv2.multiply(warped, grain_rgb, scale=1 / 249), np.uint8)
