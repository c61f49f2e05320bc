"""Shares one DINOv2 forward pass between `subject` and `copy`, which have the same input."""

import hashlib
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from cachetools import FIFOCache

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_features.extractors.patches import LAYER
from drollery_features.networks.dinov2 import LAYER_COUNT, Dinov2

CACHE_SIZE = 32


class CachedDinov2(Dinov2):
    """Caches the middle layer's tokens while it computes the last layer's."""

    PRELOADED_LAYERS = (LAYER, LAYER_COUNT)

    def __init__(self, weights_path: Path, thread_count: int) -> None:
        super().__init__(weights_path, thread_count)
        self._middle_tokens: FIFOCache[bytes, FloatArray] = FIFOCache(CACHE_SIZE)
        self._cache_lock = threading.Lock()

    def compute_patch_tokens(
        self, image: ImageArray, layers: Sequence[int] = (LAYER_COUNT,)
    ) -> FloatArray:
        key = hashlib.sha256(image.tobytes()).digest()
        if layers == (LAYER_COUNT,):
            middle, last = np.split(
                super().compute_patch_tokens(image, self.PRELOADED_LAYERS), 2, axis=-1
            )
            with self._cache_lock:
                self._middle_tokens[key] = middle.copy()
            return last
        with self._cache_lock:
            cached = self._middle_tokens.pop(key, None) if layers == (LAYER,) else None
        return super().compute_patch_tokens(image, layers) if cached is None else cached
