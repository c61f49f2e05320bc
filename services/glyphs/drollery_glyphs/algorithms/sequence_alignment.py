"""The cost of aligning a phrase with a run of glyphs, allowing one segmentation error.

A glyph's distance is (1 - cosine) / match radius. A phrase's cost is the root mean square of its
glyphs' distances.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray

MIN_EDIT_LENGTH = 3
"""A phrase of this length may have one outlier or split; a longer one may also have a merge."""
OUTLIER_DISTANCE = 1.4
"""Beyond this distance, the worst glyph's excess cost is heavily discounted."""
SPLIT_DISTANCE, MERGE_DISTANCE = 1.2, 1.15
"""The distances charged for a split glyph, and for each of two merged glyphs."""
MAX_AREA_RATIO = 1.5

type SquaredDistances = Callable[[int, int], FloatArray]
"""For each run, the squared distance between a glyph of the phrase and a glyph of the run."""


class EditOperation(NamedTuple):
    kind: Literal["split", "merged"]
    position: int

    @property
    def query_length(self) -> int:
        """The number of the phrase's glyphs that the edit covers."""
        return 1 if self.kind == "split" else 2

    @property
    def match_length(self) -> int:
        """The number of the run's glyphs that the edit covers."""
        return 3 - self.query_length


def list_edits(length: int) -> list[EditOperation]:
    splits = [
        EditOperation("split", position) for position in range(length) if length >= MIN_EDIT_LENGTH
    ]
    return splits + [
        EditOperation("merged", position)
        for position in range(length - 1)
        if length > MIN_EDIT_LENGTH
    ]


def compute_exact_cost(squares: SquaredDistances, length: int) -> FloatArray:
    """Return each run's sum of squared distances, aligned glyph by glyph."""
    distances = np.stack([squares(position, position) for position in range(length)])
    total: FloatArray = distances.sum(axis=0)
    if length >= MIN_EDIT_LENGTH:
        total -= 0.95 * np.maximum(distances.max(axis=0) - OUTLIER_DISTANCE**2, 0)
    return total


def compute_edit_costs(squares: SquaredDistances, length: int) -> FloatArray:
    """Return each run's sum of squared distances under each of `list_edits`: (edits, runs)."""
    zeros = np.zeros_like(squares(0, 0))
    before, late, early = [zeros], {length: zeros}, {length: zeros}
    for position in range(length - 1):
        before.append(before[-1] + squares(position, position))
    for position in range(length - 1, 0, -1):
        late[position] = late[position + 1] + squares(position, position + 1)
        early[position] = early[position + 1] + squares(position, position - 1)
    return np.stack(
        [
            before[position] + (late[position + 1] + SPLIT_DISTANCE**2)
            if kind == "split"
            else before[position] + (early[position + 2] + 2 * MERGE_DISTANCE**2)
            for kind, position in list_edits(length)
        ]
    )


def is_plausible_size(edit: EditOperation, boxes: IntArray, phrase: IntArray) -> BoolArray:
    """Return whether the edited glyphs have the expected area, scaled by the other glyphs.

    `boxes` is (glyphs + 1, runs, 4), and `phrase` is (glyphs, 4).
    """
    position, length = edit.position, len(phrase)
    match_span = slice(position, position + edit.match_length)
    query_span = slice(position, position + edit.query_length)
    areas = boxes[: length + edit.match_length - edit.query_length, :, 2:].prod(
        axis=2, dtype=np.float32
    )
    expected = phrase[:, 2:].prod(axis=1, dtype=np.float32)
    scale = np.delete(areas, match_span, 0).sum(axis=0) / np.delete(expected, query_span).sum()
    corners = boxes[match_span, :, :2]
    sides = (corners + boxes[match_span, :, 2:]).max(axis=0) - corners.min(axis=0)
    actual, expected = sides.prod(axis=1, dtype=np.float32), scale * expected[query_span].sum()
    return np.asarray((actual < MAX_AREA_RATIO * expected) & (expected < MAX_AREA_RATIO * actual))
