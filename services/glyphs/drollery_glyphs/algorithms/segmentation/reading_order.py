"""Sorts the glyphs of a deskewed page into reading order. A line is an array of `bounds` rows."""

import itertools

import numpy as np

from drollery_core.numerics.types import BoolArray, FloatArray, IntArray

GUTTER_WIDTH = 0.3
GUTTER_LENGTH = 8
"""The minimum size of a gap between text blocks, in word heights. Aligned spaces are shorter."""


def group_columns(bounds: FloatArray) -> list[IntArray]:
    """Return the columns from right to left. A double-column note's right half comes first."""
    left, right = _shrink_intervals(bounds[:, 0], bounds[:, 2], 0.6)
    rows = np.argsort(-right)
    is_gap = right[rows][1:] < np.minimum.accumulate(left[rows])[:-1]
    columns = np.split(rows, np.flatnonzero(is_gap) + 1)
    return [column[_order_column(bounds[column])] for column in columns]


def _order_column(bounds: FloatArray) -> IntArray:
    left, top, right, bottom = bounds.T
    offsets = (left + right - left.min() - right.max()) / 2 / (right.max() - left.min())
    beside = _compute_overlaps(*_shrink_intervals(top, bottom, 0.8)) & ~_compute_overlaps(
        *_shrink_intervals(left, right, 0.6)
    )
    aside = (np.abs(offsets) > 0.12) | beside.any(axis=1)
    order: list[int] = []
    for _, members in itertools.groupby(np.argsort(top + bottom), key=lambda row: aside[row]):
        run = list(members)
        is_note = beside[np.ix_(run, run)].any()
        order += sorted(run, key=lambda row: offsets[row] < 0) if is_note else run
    return np.array(order)


def group_lines(bounds: FloatArray) -> list[IntArray]:
    """Return the lines block by block, so that none spans two text columns or a marginal note."""
    lines: list[IntArray] = []
    blocks: list[IntArray] = [np.arange(len(bounds))]
    while blocks:
        block = blocks.pop()
        if parts := _split_at_gutter(bounds[block]):
            blocks += [block[part] for part in reversed(parts)]
        else:
            lines += [block[line] for line in _group_block_lines(bounds[block])]
    return lines


def _split_at_gutter(bounds: FloatArray) -> list[IntArray]:
    """Return the rows above, left of, right of and below the longest gutter, or [] if none."""
    left, top, right, bottom = bounds.T
    height, middle = np.median(bottom - top), (top + bottom) / 2
    max_length, best = GUTTER_LENGTH * height, None
    for x in np.arange(right.min(), left.max(), GUTTER_WIDTH * height / 2):
        crossing = (right > x) & (left < x + GUTTER_WIDTH * height)
        stops = np.array([top.min() - height, *np.sort(middle[crossing]), bottom.max() + height])
        widest = np.diff(stops).argmax()
        start, end = stops[widest] + height / 2, stops[widest + 1] - height / 2
        labels = np.select([middle <= start, middle >= end, left < x], [0, 3, 1], 2)
        if (labels == 1).any() and (labels == 2).any():
            length = np.ptp(middle[(labels == 1) | (labels == 2)])
            if length > max_length:
                max_length, best = length, labels
    return [] if best is None else [np.flatnonzero(best == label) for label in np.unique(best)]


def _group_block_lines(bounds: FloatArray) -> list[IntArray]:
    """Append each word to the line whose end is nearest in y, so lines follow a curved page."""
    left, top, _, bottom = bounds.T
    middle, tolerance = (top + bottom) / 2, 0.55 * np.maximum(bottom - top, np.median(bottom - top))
    lines: list[list[int]] = []
    line_ys: list[float] = []
    for word in np.argsort(left):
        distances = np.abs(np.array(line_ys) - middle[word])
        if lines and distances.min() < tolerance[word]:
            line = distances.argmin()
            lines[line].append(word)
            line_ys[line] = (line_ys[line] + middle[word]) / 2
        else:
            lines.append([word])
            line_ys.append(middle[word])
    return sorted(map(np.array, lines), key=lambda line: middle[line].mean())


def _shrink_intervals(
    starts: FloatArray, ends: FloatArray, share: float
) -> tuple[FloatArray, FloatArray]:
    margins = (ends - starts) * (1 - share) / 2
    return starts + margins, ends - margins


def _compute_overlaps(starts: FloatArray, ends: FloatArray) -> BoolArray:
    return np.asarray((starts[:, None] < ends) & (starts < ends[:, None]))
