"""Maps rows to record ids and back, in 20 bytes a row. A dict of strings would take 150."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from drollery_core.index_replica.growable_array import Array, Arrays, GrowableArray, GrowableArrays
from drollery_core.numerics.types import IntArray

_ID_DTYPE = np.dtype("S12")
_ID_PATTERN = re.compile("[0-9a-f]{24}")


class IdMap:
    """The same id may be in several rows."""

    def __init__(self) -> None:
        self._ids = GrowableArray(_ID_DTYPE)
        self._order = np.empty(0, np.intp)

    def extend(self, ids: Sequence[str]) -> None:
        new_ids = _pack_ids(ids)
        order = np.argsort(new_ids, kind="stable")
        indices = self._ids.values.searchsorted(new_ids[order], "right", self._order)
        self._order = np.insert(self._order, indices, len(self._ids) + order)
        self._ids.extend(new_ids)

    def get_ids(self, rows: Sequence[int] | IntArray) -> list[str]:
        return self._ids.values.take(rows).tobytes().hex(" ", _ID_DTYPE.itemsize).split()

    def find_latest_rows(self, ids: Iterable[str]) -> IntArray:
        """Return the last row of each of `ids`. Unknown ids are omitted."""
        keys = _pack_valid_ids(ids)
        if not len(self._order):
            return self._order
        rows = self._order[self._ids.values.searchsorted(keys, "right", self._order) - 1]
        return rows[self._ids.values[rows] == keys]

    def find_all_rows(self, ids: Iterable[str]) -> list[int]:
        keys, search = _pack_valid_ids(ids), self._ids.values.searchsorted
        starts, ends = search(keys, "left", self._order), search(keys, "right", self._order)
        spans = zip(starts, ends, strict=True)
        return [row for start, end in spans for row in self._order[start:end].tolist()]

    def to_arrays(self) -> Arrays:
        return {"ids": self._ids.values, "order": self._order}

    def restore(self, arrays: GrowableArrays) -> None:
        self._ids, self._order = arrays["ids"], arrays["order"].values


def _pack_valid_ids(texts: Iterable[str]) -> Array:
    return _pack_ids(filter(_ID_PATTERN.fullmatch, texts))


def _pack_ids(ids: Iterable[str]) -> Array:
    return np.frombuffer(bytes.fromhex("".join(ids)), _ID_DTYPE)
