"""Gaussian weights that favour the centre of a picture over its frame."""

import numpy as np

from drollery_core.numerics.types import FloatArray


def compute_centre_weights(rows: int, columns: int, sigma: float) -> FloatArray:
    """Return exp(-(x^2 + y^2) / (2 sigma^2)), (rows, columns), for x and y in (-0.5, 0.5)."""
    y, x = ((np.arange(count) + 0.5) / count - 0.5 for count in (rows, columns))
    return np.exp(-(y[:, None] ** 2 + x**2) / (2 * sigma**2))
