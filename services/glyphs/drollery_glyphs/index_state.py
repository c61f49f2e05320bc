"""A replica's in-memory state: every glyph's location and descriptors, as of one event number."""

from collections.abc import Collection, Iterable

import numpy as np

from drollery_core.auth.permissions import can_view
from drollery_core.index_replica.growable_array import (
    Arrays,
    GrowableArrays,
    add_key_prefix,
    select_by_prefix,
)
from drollery_core.index_replica.visibility import DocumentVisibility
from drollery_core.numerics.types import BoolArray
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.glyphs_pb2 import CutPage
from drollery_core.stubs.records_pb2 import Document
from drollery_glyphs.algorithms.vector_index import GlyphIndex
from drollery_glyphs.domain.glyph_locations import GlyphLocations
from drollery_glyphs.domain.serialization import DESCRIPTORS, MODEL, unpack_box_array

SNAPSHOT_FORMAT = 1
"""Increment this when any `to_arrays` method changes."""


class GlyphIndexState:
    version_key = f"format {SNAPSHOT_FORMAT}; {MODEL}"
    is_serializable = True

    def __init__(self) -> None:
        self.last_event_number = 0
        self.locations = GlyphLocations()
        self.indexes = {kind: GlyphIndex(d.size) for kind, d in DESCRIPTORS.items()}
        self.unlinked_documents: set[str] = set()
        """The documents whose order of pages must be fetched from the library."""
        self._visibilities: dict[str, DocumentVisibility] = {}
        for index in self.indexes.values():
            index.add(np.zeros((1, index.size), np.int8))  # Reserves `NULL_ROW`.

    @property
    def row_counts(self) -> tuple[int, int]:
        return len(self.locations), len(self.locations.boxes)

    def update_documents(self, documents: Iterable[Document]) -> None:
        for document in documents:
            if document.writing:
                self._visibilities[document.id] = DocumentVisibility.from_document(document)
                self.unlinked_documents.add(document.id)
            else:
                self._visibilities.pop(document.id, None)

    def apply(self, pages: Iterable[CutPage]) -> None:
        """Index `pages`. A page whose model is not `MODEL` has no rows until it is resegmented."""
        for page in pages:
            if page.version <= self.locations.get_page(page.id).version:
                continue
            boxes = unpack_box_array(page)[: None if page.terms.model == MODEL else 0]
            self.locations.put(page.id, page.document, page.terms.writing, page.version, boxes)
            if len(boxes):
                for index, codes in zip(self.indexes.values(), page.descriptors, strict=True):
                    index.add(np.frombuffer(codes, np.int8).reshape(len(boxes), index.size))
            self._visibilities.setdefault(
                page.document, DocumentVisibility(page.museum, False, False)
            )
            self.unlinked_documents.add(page.document)

    def build_page_mask(
        self, caller: Caller, documents: Collection[str], writing: int
    ) -> BoolArray:
        """Return a mask by page index. Its visibility can be stale, so hits are rechecked."""
        visibilities = self._visibilities
        visible = (d for d in documents or visibilities if d in visibilities)
        return self.locations.build_page_mask(
            (d for d in visible if can_view(caller, visibilities[d])), writing
        )

    async def train(self) -> None:
        for index in self.indexes.values():
            await index.train()

    def to_arrays(self) -> Arrays:
        arrays = add_key_prefix("books", self.locations.to_arrays())
        for kind, index in self.indexes.items():
            arrays |= add_key_prefix(DESCRIPTORS[kind].name, index.to_arrays())
        return arrays

    def restore(self, columns: GrowableArrays) -> None:
        self.locations.restore(select_by_prefix("books", columns))
        for kind, index in self.indexes.items():
            index.restore(select_by_prefix(DESCRIPTORS[kind].name, columns))
