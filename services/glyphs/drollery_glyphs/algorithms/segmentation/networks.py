"""Bundled ONNX networks, one per writing direction, trained by `training/glyphs`."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np

from drollery_core.numerics.onnx_session import create_onnx_session
from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_glyphs.algorithms.segmentation.preprocessing import Writing

_get_session = cache(create_onnx_session)


@dataclass(frozen=True)
class NetworkPair:
    directory: Path

    def get_path(self, writing: Writing) -> Path:
        return self.directory / f"{writing}.onnx"

    def compute_version(self) -> str:
        content = b"".join(self.get_path(writing).read_bytes() for writing in get_args(Writing))
        return hashlib.sha256(content).hexdigest()[:8]

    def run(self, writing: Writing, inks: ImageArray) -> FloatArray:
        """Run the network for `writing` on `inks`: ink images of shape (count, height, width)."""
        batch = inks[:, None] / np.float32(255)
        return np.asarray(_get_session(self.get_path(writing), 1).run(None, {"ink": batch})[0])
