"""The stored and transmitted form of descriptors: little-endian float32."""

import numpy as np

from drollery_core.numerics.types import FloatArray


def encode_vector(values: FloatArray) -> bytes:
    return values.astype("<f4", copy=False).tobytes()


def decode_vector(data: bytes) -> FloatArray:
    return np.frombuffer(data, "<f4")
