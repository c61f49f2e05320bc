"""Reads layers from a safetensors file, one at a time."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from drollery_core.numerics.types import FloatArray
from drollery_core.storage.model_download import ModelFile, verify_checksum
from drollery_features.networks.onnx_builder import Affine


class Checkpoint:
    """A model's weights, verified against its pinned SHA-256."""

    def __init__(self, model: ModelFile, path: Path) -> None:
        verify_checksum(model, path)
        self._file: Any = safe_open(path, framework="numpy")

    def read_tensor(self, name: str) -> FloatArray:
        return np.asarray(self._file.get_tensor(name))

    def read_layer(self, name: str) -> Affine:
        return Affine(self.read_tensor(f"{name}.weight"), self.read_tensor(f"{name}.bias"))


def read_rows(path: Path, name: str, rows: Sequence[int]) -> FloatArray:
    """Read `rows` of a tensor too large to load. The file is mapped only during the call."""
    file: Any = safe_open(path, framework="numpy")
    table = file.get_slice(name)
    return np.concatenate([table[row : row + 1] for row in rows])
