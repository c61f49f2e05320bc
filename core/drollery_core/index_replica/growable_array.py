"""An append-only NumPy array."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

type Array = NDArray[Any]


class GrowableArray:
    """Allocates twice its length. The unused half takes no memory until it is written."""

    def __init__(self, dtype: DTypeLike, *row_shape: int, length: int = 0) -> None:
        self._buffer: Array = np.empty((2 * length, *row_shape), dtype)
        self.values = self._buffer[:length]

    def __len__(self) -> int:
        return len(self.values)

    def extend(self, rows: Array | list[Any]) -> None:
        start, end = len(self), len(self) + len(rows)
        if end > len(self._buffer):
            self._buffer = np.empty((2 * end, *self._buffer.shape[1:]), self._buffer.dtype)
            self._buffer[:start] = self.values
        self._buffer[start:end] = rows
        self.values = self._buffer[:end]


type Arrays = dict[str, Array]
"""The arrays to write to a snapshot. A thread writes them, so they must not change."""
type GrowableArrays = Mapping[str, GrowableArray]
"""The arrays that were read from a snapshot."""


def add_key_prefix(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def select_by_prefix(prefix: str, arrays: GrowableArrays) -> GrowableArrays:
    key_prefix = f"{prefix}/"
    return {
        name.removeprefix(key_prefix): array
        for name, array in arrays.items()
        if name.startswith(key_prefix)
    }
