"""Derives a model's version from its weights, so that new weights are always a new model."""

import hashlib
from collections.abc import Mapping

from drollery_core.numerics.types import FloatArray

type Weights = Mapping[str, FloatArray]


def compute_model_version(weights: Weights) -> str:
    content = b"".join(weights[name].tobytes() for name in sorted(weights))
    return hashlib.sha256(content).hexdigest()[:8]
