"""Quantizes a linear layer's weights to 8-bit integers."""

import numpy as np
from numpy.typing import NDArray

from drollery_core.numerics.types import FloatArray


def quantize_weights(weight: FloatArray) -> tuple[NDArray[np.int8], FloatArray]:
    """Return integers (inputs, outputs) and scales (outputs,) whose product is about `weight.T`.

    A CPU without VNNI sums each adjacent pair of products in 16 bits, with saturation. Activations
    reach 255, so the scale keeps the sum of each such pair of weights within 128. That keeps about
    half a bit more precision than the usual workaround, 7-bit weights.
    """
    pairs = weight[:, 0::2] + weight[:, 1::2]
    peaks = np.maximum(np.abs(weight).max(axis=1), np.abs(pairs).max(axis=1))
    scales = np.maximum(peaks, 1e-30) / 127
    return np.rint(weight / scales[:, None]).astype(np.int8).T, scales
