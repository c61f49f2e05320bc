"""A vector index, with the picture id, page id and filter group of each row."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from drollery_core.index_replica.growable_array import (
    Arrays,
    GrowableArray,
    GrowableArrays,
    add_key_prefix,
    select_by_prefix,
)
from drollery_core.index_replica.id_map import IdMap
from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_core.numerics.vector_encoding import decode_vector
from drollery_core.runtime.logging import log
from drollery_search.domain.filter_groups import DELETED_GROUP
from drollery_search.indexes.base import TrainableIndex, VectorIndex


@dataclass(frozen=True)
class IndexEntry:
    picture: str
    page: str
    group: int
    descriptor: bytes


class PictureIndex:
    def __init__(self, index: VectorIndex) -> None:
        self.index = index
        self._pictures, self._pages = IdMap(), IdMap()
        self._groups = GrowableArray(np.intp)
        self._checksums = GrowableArray(np.uint32)

    def __len__(self) -> int:
        """Return the number of pictures, which excludes deleted rows."""
        return int(np.count_nonzero(self._groups.values != DELETED_GROUP))

    def replace(self, page_ids: Iterable[str], entries: Sequence[IndexEntry]) -> None:
        """Replace the entries of `page_ids`. An unchanged descriptor keeps its row."""
        rows = self._pages.find_all_rows(page_ids)
        latest = dict(zip(self.get_picture_ids(rows), rows, strict=True))
        self._groups.values[rows] = DELETED_GROUP
        new_entries = []
        for entry in entries:
            row = latest.get(entry.picture)
            if row is not None and self._checksums.values[row] == zlib.crc32(entry.descriptor):
                self._groups.values[row] = entry.group
            else:
                new_entries.append(entry)
        if new_entries:
            self._append(new_entries)

    def find_rows(self, picture_ids: Iterable[str]) -> list[int]:
        """Return the rows of `picture_ids`, omitting those that are not indexed."""
        rows = self._pictures.find_latest_rows(picture_ids)
        return list(rows[self._groups.values[rows] != DELETED_GROUP].tolist())

    def find_page_pictures(self, page: str) -> set[str]:
        rows = np.asarray(self._pages.find_all_rows([page]), np.int64)
        return set(self.get_picture_ids(rows[self._groups.values[rows] != DELETED_GROUP]))

    def get_picture_ids(self, rows: Sequence[int] | IntArray) -> list[str]:
        return self._pictures.get_ids(np.asarray(rows, np.int64))

    def get_descriptors(self, rows: Sequence[int] | IntArray) -> FloatArray:
        return self.index.get_descriptors(np.asarray(rows, np.int64))

    def build_filter_mask(self, groups: BoolArray) -> BoolArray:
        """Expand a mask of groups to a mask of rows."""
        return groups.take(self._groups.values)

    def find_neighbours(
        self, picture_ids: Iterable[str], count: int, allowed: BoolArray
    ) -> set[int]:
        """Return about `count` nearest allowed rows per picture."""
        examples = self.get_descriptors(self.find_rows(picture_ids))
        if isinstance(self.index, TrainableIndex) and len(examples):
            return set(self.index.find_neighbours(examples, count, allowed).tolist())
        return {
            row
            for e in examples
            for row in self.index.search_nearest(e, count, allowed)[0].tolist()
        }

    def to_arrays(self) -> Arrays:
        return {
            "groups": self._groups.values.copy(),
            "checksums": self._checksums.values,
            **add_key_prefix("pictures", self._pictures.to_arrays()),
            **add_key_prefix("pages", self._pages.to_arrays()),
            **add_key_prefix("index", self.index.to_arrays()),
        }

    def restore(self, columns: GrowableArrays) -> None:
        self._groups, self._checksums = columns["groups"], columns["checksums"]
        self._pictures.restore(select_by_prefix("pictures", columns))
        self._pages.restore(select_by_prefix("pages", columns))
        self.index.restore(select_by_prefix("index", columns))

    def _append(self, entries: Sequence[IndexEntry]) -> None:
        """Append `entries`. An invalid descriptor is logged and skipped."""
        try:
            self.index.add(np.stack([decode_vector(entry.descriptor) for entry in entries]))
        except ValueError as error:
            if len(entries) == 1:
                log.error("a picture cannot be indexed", id=entries[0].picture, error=str(error))
                return
            for entry in entries:
                self._append([entry])
        else:
            self._pictures.extend([entry.picture for entry in entries])
            self._pages.extend([entry.page for entry in entries])
            self._groups.extend([entry.group for entry in entries])
            self._checksums.extend([zlib.crc32(entry.descriptor) for entry in entries])
