"""Maps each index row to its page, its box, and the previous and next glyph in reading order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import orjson

from drollery_core.index_replica.growable_array import Arrays, GrowableArray, GrowableArrays
from drollery_core.numerics.types import BoolArray, IntArray
from drollery_glyphs.algorithms.segmentation import Box

NULL_ROW = 0
"""A sentinel row, which precedes and follows every book."""


@dataclass
class PageRows:
    """A version of a page, whose glyphs are in consecutive rows."""

    page: str
    document: str
    writing: int
    version: int
    start: int
    count: int
    first_number: int = 1

    @property
    def rows(self) -> range:
        return range(self.start, self.start + self.count)


class GlyphLocations:
    def __init__(self) -> None:
        self.pages = [PageRows("", "", 0, 0, NULL_ROW, 1)]
        self.page_index_by_id: dict[str, int] = {}
        """The index in `pages` of each page's latest version."""
        self.documents: dict[str, int] = {"": 0}
        self.boxes = GrowableArray(np.int32, 4)
        self.previous_rows, self.next_rows, self.page_indices = (
            GrowableArray(np.int32) for _ in range(3)
        )
        self._page_attributes = GrowableArray(np.int32, 3)
        """Per page version: document number, writing (0 if superseded) and glyph count."""
        for column in self._get_columns().values():
            column.extend(np.zeros((1, *column.values.shape[1:])))

    def __len__(self) -> int:
        """Return the number of glyphs, which excludes superseded rows."""
        return self.count(self._page_attributes.values[:, 1] > 0)

    def get_page(self, page: str) -> PageRows:
        return self.pages[self.page_index_by_id.get(page, 0)]

    def get_page_at(self, row: int) -> PageRows:
        return self.pages[int(self.page_indices.values[row])]

    def get_box(self, row: int) -> Box:
        return Box(*self.boxes.values[row].tolist())

    def put(self, page: str, document: str, writing: int, version: int, boxes: IntArray) -> None:
        """Replace the page's glyphs. They are not linked to other pages until `link_pages`."""
        self._page_attributes.values[self.page_index_by_id.get(page, 0), 1] = 0
        page_rows = PageRows(page, document, writing, version, len(self.boxes), len(boxes))
        rows = np.arange(page_rows.start, page_rows.start + page_rows.count)
        self.previous_rows.extend(np.where(rows > page_rows.start, rows - 1, NULL_ROW))
        self.next_rows.extend(np.where(rows + 1 < page_rows.rows.stop, rows + 1, NULL_ROW))
        self.page_indices.extend(np.full(page_rows.count, len(self.pages)))
        self.boxes.extend(boxes)
        number = self.documents.setdefault(document, len(self.documents))
        self._page_attributes.extend([[number, writing, page_rows.count]])
        self.page_index_by_id[page] = len(self.pages)
        self.pages.append(page_rows)

    def link_pages(self, page_ids: Sequence[str]) -> None:
        """Number a book's glyphs, and link each page's last glyph to the next page's first."""
        pages = [
            page_rows
            for page in page_ids
            if page in self.page_index_by_id and (page_rows := self.get_page(page)).count
        ]
        number = 1
        for page_rows in pages:
            page_rows.first_number, number = number, number + page_rows.count
        for previous, following in pairwise([self.pages[0], *pages, self.pages[0]]):
            self.next_rows.values[previous.rows[-1]] = following.start
            self.previous_rows.values[following.start] = previous.rows[-1]
        self.next_rows.values[NULL_ROW] = self.previous_rows.values[NULL_ROW] = NULL_ROW

    def build_page_mask(self, documents: Iterable[str], writing: int) -> BoolArray:
        """Return a mask with one entry per element of `pages`."""
        selected = np.zeros(len(self.documents), bool)
        selected[[self.documents[d] for d in documents if d in self.documents]] = True
        return np.asarray(
            selected[self._page_attributes.values[:, 0]]
            & (self._page_attributes.values[:, 1] == writing)
        )

    def count(self, allowed: BoolArray) -> int:
        return int(self._page_attributes.values[:, 2] @ allowed)

    def get_runs(self, starts: IntArray, length: int) -> IntArray:
        """Return the `length` consecutive rows from each start: (length, starts)."""
        rows = [starts]
        while len(rows) < length:
            rows.append(self.next_rows.values.take(rows[-1]))
        return np.stack(rows)

    def step_back(self, rows: IntArray, steps: int) -> IntArray:
        for _ in range(steps):
            rows = self.previous_rows.values.take(rows)
        return rows

    def to_arrays(self) -> Arrays:
        names = orjson.dumps([list(self.documents), [tuple(vars(x).values()) for x in self.pages]])
        arrays = {name: column.values.copy() for name, column in self._get_columns().items()}
        return arrays | {"names": np.frombuffer(names, np.uint8)}

    def restore(self, columns: GrowableArrays) -> None:
        documents, pages = orjson.loads(columns["names"].values.data)
        self.documents = {document: number for number, document in enumerate(documents)}
        self.pages = [PageRows(*fields) for fields in pages]
        self.page_index_by_id = {
            page_rows.page: number for number, page_rows in enumerate(self.pages) if number
        }
        self.boxes, self.previous_rows, self.next_rows, self.page_indices, self._page_attributes = (
            columns[name] for name in self._get_columns()
        )

    def _get_columns(self) -> GrowableArrays:
        return {
            "boxes": self.boxes,
            "before": self.previous_rows,
            "after": self.next_rows,
            "leaf_of": self.page_indices,
            "kinds": self._page_attributes,
        }
