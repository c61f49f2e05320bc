"""A replica's in-memory state: one `PictureIndex` per likeness, as of one event number.

While a new model describes the collection, the previous model has an index too.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from cachetools import LRUCache

from drollery_core.index_replica.growable_array import (
    Arrays,
    GrowableArrays,
    add_key_prefix,
    select_by_prefix,
)
from drollery_core.numerics.types import BoolArray
from drollery_core.proto.reflection import get_enum_names
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.features_pb2 import Description
from drollery_core.stubs.records_pb2 import Document, Likeness
from drollery_core.stubs.search_pb2 import SearchRequest
from drollery_search.domain.filter_groups import FilterGroups
from drollery_search.indexes.base import TrainableIndex
from drollery_search.indexes.picture_index import IndexEntry, PictureIndex
from drollery_search.indexes.registry import INDEXES

SNAPSHOT_FORMAT = 2
"""Increment this when any `to_arrays` method changes."""
LIKENESS_NAMES = get_enum_names(Likeness.DESCRIPTOR)
MASK_CACHE_SIZE = 16
_FILTERS = ("documents", "museums", "kinds")

type Models = Mapping[Likeness.ValueType, str]
type ModelKey = tuple[Likeness.ValueType, str]
"""A likeness and a model."""


class SearchIndexState:
    def __init__(self, models: Models) -> None:
        self.models = models
        self.last_event_number = 0
        self.picture_indexes = {likeness: _create_index(likeness) for likeness in models}
        self.previous_indexes: dict[ModelKey, PictureIndex] = {}
        self._outdated_pages: set[str] = set()
        self._groups = FilterGroups()
        self._masks: LRUCache[object, BoolArray] = LRUCache(MASK_CACHE_SIZE)

    @property
    def version_key(self) -> str:
        models = (f"{LIKENESS_NAMES[likeness]} {model}" for likeness, model in self.models.items())
        return "; ".join([f"format {SNAPSHOT_FORMAT}", *models])

    @property
    def is_serializable(self) -> bool:
        return not self.previous_indexes

    @property
    def row_counts(self) -> tuple[int, int]:
        picture_indexes = self.picture_indexes.values()
        return sum(map(len, picture_indexes)), sum(len(index.index) for index in picture_indexes)

    def update_documents(self, documents: Iterable[Document]) -> None:
        self._masks.clear()
        for document in documents:
            self._groups.update_document(document)

    def apply(self, pages: Sequence[Description], *, loading: bool = False) -> None:
        """Index `pages`. Previous models are added only if `loading`, and dropped once unused."""
        entries: dict[ModelKey, list[IndexEntry]] = defaultdict(list)
        for page in pages:
            self._outdated_pages.discard(page.id)
            for picture in page.pictures:
                group = self._groups.assign_group(page, picture)
                described = {(d.likeness, d.model): d.values for d in picture.descriptors}
                for (likeness, model), values in described.items():
                    entries[likeness, model].append(IndexEntry(picture.id, page.id, group, values))
                    if (likeness, self.models[likeness]) not in described:
                        self._outdated_pages.add(page.id)
        current = {key: self.picture_indexes[key[0]] for key in self.models.items()}
        if loading:
            for key in entries.keys() - current.keys() - self.previous_indexes.keys():
                self.previous_indexes[key] = _create_index(key[0])
        elif not self._outdated_pages:
            self.previous_indexes.clear()
        if pages:
            self._masks.clear()
            for key, picture_index in (current | self.previous_indexes).items():
                picture_index.replace([page.id for page in pages], entries[key])

    async def train(self) -> None:
        for picture_index in [*self.picture_indexes.values(), *self.previous_indexes.values()]:
            if isinstance(picture_index.index, TrainableIndex):
                await picture_index.index.train()

    def select_largest_index(self, likeness: Likeness.ValueType, picture: str) -> PictureIndex:
        """Return the largest index of `likeness`, preferring those that contain `picture`."""
        current = self.picture_indexes[likeness]
        previous = [
            picture_index
            for key, picture_index in self.previous_indexes.items()
            if key[0] == likeness
        ]
        if not previous:
            return current
        return max(
            [current, *previous], key=lambda index: (bool(index.find_rows([picture])), len(index))
        )

    def has_pictures(self, page: str, pictures: set[str]) -> bool:
        """Return whether every index has exactly `pictures` on `page`."""
        picture_indexes = self.picture_indexes.values()
        return page in self._outdated_pages or all(
            index.find_page_pictures(page) == pictures for index in picture_indexes
        )

    def build_filter_mask(
        self,
        picture_index: PictureIndex,
        request: SearchRequest,
        caller: Caller,
        tagged_ids: Iterable[str] | None,
    ) -> BoolArray:
        """Return a writable mask of the rows that pass the request's filters."""
        filters = [tuple(getattr(request, name)) for name in _FILTERS]
        key = (id(picture_index), caller.role, caller.museum, str(request.details), *filters)
        if (mask := self._masks.get(key)) is None:
            mask = self._masks[key] = picture_index.build_filter_mask(
                self._groups.evaluate_filter(request, caller)
            )
        if tagged_ids is None:
            return mask.copy()
        allowed, rows = np.zeros_like(mask), picture_index.find_rows(tagged_ids)
        allowed[rows] = mask[rows]
        return allowed

    def to_arrays(self) -> Arrays:
        arrays = add_key_prefix("groups", self._groups.to_arrays())
        for likeness, picture_index in self.picture_indexes.items():
            arrays |= add_key_prefix(LIKENESS_NAMES[likeness], picture_index.to_arrays())
        return arrays

    def restore(self, columns: GrowableArrays) -> None:
        self._groups.restore(select_by_prefix("groups", columns))
        for likeness, picture_index in self.picture_indexes.items():
            picture_index.restore(select_by_prefix(LIKENESS_NAMES[likeness], columns))


def _create_index(likeness: Likeness.ValueType) -> PictureIndex:
    return PictureIndex(INDEXES[LIKENESS_NAMES[likeness]]())
