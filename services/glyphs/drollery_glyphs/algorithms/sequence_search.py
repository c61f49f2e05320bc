"""Ranks runs of glyphs against a phrase, after the order constraint of Chen et al.

In a large collection, the cells nearest to each query glyph give candidate starts. Those runs are
scored by their cells' centroids first, and the best of them by their own descriptors.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_glyphs.algorithms import sequence_alignment
from drollery_glyphs.algorithms.sequence_alignment import EditOperation, SquaredDistances
from drollery_glyphs.algorithms.vector_index import MIN_TRAINING_ROWS, GlyphIndex, InvertedFile
from drollery_glyphs.domain.glyph_locations import NULL_ROW, GlyphLocations

DEFAULT_TOLERANCE = 5
COST_LIMITS = (0.3, 0.45, 0.6, 0.75, 0.88, 1.0, 1.15, 1.3, 1.55, 1.9, math.inf)
"""The upper limit of a hit's cost, indexed by tolerance."""
ANCHOR_COUNT = 16_000
"""The number of rows to fetch from the inverted file, divided among the phrase's glyphs."""
CANDIDATE_COUNT = 1500
"""Runs that are scored exactly, in addition to three per requested hit."""
_MAX_BATCH_VALUES = 4_000_000


@dataclass(frozen=True)
class PhraseQuery:
    descriptors: FloatArray
    boxes: IntArray
    match_radius: float
    """The cosine distance within which two glyphs are usually the same."""
    query_rows: Collection[int] = ()
    """The query's own rows, which no hit may contain."""
    relevant_rows: Sequence[int] = ()
    """The first rows of hits marked as relevant. Their cost is 0."""


class SequenceMatch(NamedTuple):
    rows: list[int]
    edit: EditOperation | None
    cost: float


def find_matches(
    locations: GlyphLocations,
    index: GlyphIndex,
    query: PhraseQuery,
    allowed: BoolArray,
    count: int,
    tolerance: int,
) -> Iterator[SequenceMatch]:
    """Return non-overlapping matches by ascending cost. `count` sizes the candidate search."""
    glyphs = locations.count(allowed)
    if index.cells and glyphs >= MIN_TRAINING_ROWS:
        starts = _select_candidates(
            locations, index.cells, query, allowed, count, glyphs / len(index)
        )
    else:
        starts = np.flatnonzero(allowed.take(locations.page_indices.values))
    starts = np.union1d(starts, np.array(query.relevant_rows, int))
    starts = starts[allowed[locations.page_indices.values[starts]]]
    length = len(query.boxes)
    batches = np.array_split(starts, len(starts) * length**2 // _MAX_BATCH_VALUES + 1)
    scored = [_score_runs(locations, index, query, batch) for batch in batches]
    costs, edit_indices = (np.concatenate(column) for column in zip(*scored, strict=True))
    costs[np.isin(starts, query.relevant_rows) & np.isfinite(costs)] = 0
    return remove_overlaps(locations, query, starts, costs, edit_indices, tolerance)


def remove_overlaps(
    locations: GlyphLocations,
    query: PhraseQuery,
    starts: IntArray,
    costs: FloatArray,
    edit_indices: IntArray,
    tolerance: int,
) -> Iterator[SequenceMatch]:
    length, used_rows = len(query.boxes), set(query.query_rows)
    edits = [None, *sequence_alignment.list_edits(length)]
    passing = np.flatnonzero(costs < COST_LIMITS[tolerance])
    for run in passing[np.argsort(costs[passing], kind="stable")]:
        edit, rows = edits[int(edit_indices[run])], [int(starts[run])]
        while len(rows) < length + (edit.match_length - edit.query_length if edit else 0):
            rows.append(int(locations.next_rows.values[rows[-1]]))
        if used_rows.isdisjoint(rows):
            used_rows.update(rows)
            yield SequenceMatch(rows, edit, float(costs[run]))


def compute_costs(
    locations: GlyphLocations, query: PhraseQuery, runs: IntArray, squares: SquaredDistances
) -> tuple[FloatArray, IntArray]:
    """Return each run's cost and edit index: 0 for no edit, else 1 + its index in `list_edits`."""
    length = len(query.boxes)
    totals = sequence_alignment.compute_exact_cost(squares, length)
    totals[runs[length - 1] == NULL_ROW] = np.inf
    edit_indices = np.zeros(len(totals), int)
    if edits := sequence_alignment.list_edits(length):
        edit_costs = sequence_alignment.compute_edit_costs(squares, length)
        for edit_index, (edit, cost) in enumerate(zip(edits, edit_costs, strict=True), 1):
            # An edit is considered only where the rest of the phrase matches well.
            better = np.flatnonzero((cost < totals) & (cost < length * COST_LIMITS[-4] ** 2))
            rows = runs[:, better]
            pages = locations.page_indices.values[
                rows[edit.position : edit.position + edit.match_length]
            ]
            fits = sequence_alignment.is_plausible_size(
                edit, locations.boxes.values[rows], query.boxes
            )
            is_complete = rows[length + edit.match_length - edit.query_length - 1] != NULL_ROW
            better = better[fits & is_complete & (pages[0] == pages[-1])]
            totals[better], edit_indices[better] = cost[better], edit_index
    return np.sqrt(totals / length), edit_indices


def compute_squared_distances(cosines: FloatArray, query: PhraseQuery) -> FloatArray:
    return np.asarray(np.square((1 - cosines) / query.match_radius), np.float32)


def _score_runs(
    locations: GlyphLocations, index: GlyphIndex, query: PhraseQuery, starts: IntArray
) -> tuple[FloatArray, IntArray]:
    length = len(query.boxes)
    runs = locations.get_runs(starts, length + (length >= sequence_alignment.MIN_EDIT_LENGTH))
    rows, indices = np.unique(runs, return_inverse=True)
    table = compute_squared_distances(index.compute_cosines(rows, query.descriptors), query)
    return compute_costs(
        locations, query, runs, lambda glyph, step: table[glyph].take(indices[step])
    )


def _select_candidates(
    locations: GlyphLocations,
    cells: InvertedFile,
    query: PhraseQuery,
    allowed: BoolArray,
    count: int,
    selectivity: float,
) -> IntArray:
    length = len(query.boxes)
    similarities = query.descriptors @ cells.centres.T
    anchors_per_glyph = int(
        (max(ANCHOR_COUNT / length, ANCHOR_COUNT / 8) + 2 * count) / math.sqrt(selectivity)
    )
    anchors = (cells.find_candidates(row_scores, anchors_per_glyph) for row_scores in similarities)
    anchors = (rows[allowed.take(locations.page_indices.values.take(rows))] for rows in anchors)
    starts = [locations.step_back(rows, position) for position, rows in enumerate(anchors)]
    if length == 1:
        return np.asarray(starts[0])
    if length >= sequence_alignment.MIN_EDIT_LENGTH:  # An edit shifts the last glyph by one row.
        starts += [locations.step_back(starts[-1], 1), locations.next_rows.values.take(starts[-1])]
    ordered = np.sort(np.concatenate(starts))
    runs = locations.get_runs(ordered[np.diff(ordered, prepend=NULL_ROW) > 0], length + 1)
    table, indices = (
        compute_squared_distances(similarities, query),
        cells.row_cells.values.take(runs).astype(np.intp),
    )

    def get_squares(glyph: int, step: int) -> FloatArray:
        return np.asarray(table[glyph].take(indices[step]))

    limit = CANDIDATE_COUNT + 3 * count
    best = [_select_smallest(sequence_alignment.compute_exact_cost(get_squares, length), limit)]
    if length >= sequence_alignment.MIN_EDIT_LENGTH:
        best.append(
            _select_smallest(
                sequence_alignment.compute_edit_costs(get_squares, length).min(axis=0), limit // 2
            )
        )
    return np.asarray(runs[0].take(np.concatenate(best)))


def _select_smallest(values: FloatArray, count: int) -> IntArray:
    """Return the indices of the `count` smallest values and their ties: centroids often tie."""
    if len(values) <= count:
        return np.arange(len(values))
    return np.flatnonzero(values <= np.partition(values, count)[count])
