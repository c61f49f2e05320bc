"""Reads and writes .npz files, which have a checksum for each array. Pickles are refused."""

from pathlib import Path
from zipfile import ZipFile

import numpy as np

from drollery_core.index_replica.growable_array import Arrays, GrowableArray, GrowableArrays

_CHUNK_BYTES = 4 * 1024**2


def write_npz(path: Path, arrays: Arrays) -> None:
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **contiguous)


def read_npz(path: Path) -> GrowableArrays:
    """Read directly into growable arrays. Copying `np.load`'s result would double peak memory."""
    arrays = {}
    with ZipFile(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as file:
                np.lib.format.read_magic(file)
                (length, *row_shape), is_fortran_order, dtype = np.lib.format.read_array_header_1_0(
                    file
                )
                if dtype.hasobject or is_fortran_order:
                    raise ValueError(f"{name} has an object dtype or Fortran order")
                array = GrowableArray(dtype, *row_shape, length=length)
                buffer = array.values.reshape(-1).view(np.uint8)
                for start in range(0, len(buffer), _CHUNK_BYTES):
                    buffer[start : start + _CHUNK_BYTES] = np.frombuffer(
                        file.read(_CHUNK_BYTES), np.uint8
                    )
            arrays[name.removesuffix(".npy")] = array
    return arrays
