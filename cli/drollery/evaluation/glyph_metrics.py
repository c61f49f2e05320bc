"""Selects phrase queries from a book's labelled glyphs, and scores the hits."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from drollery.evaluation.ranking_metrics import compute_average_precision_from_flags

PHRASE_LENGTHS = (1, 2, 4)
MAX_QUERY_COUNT = 150
"""For each phrase length."""
MIN_OCCURRENCE_COUNT = 3

type Box = tuple[int, int, int, int]
type Location = tuple[str, Box]
"""A page id, and a box on that page."""


class TrueGlyph(NamedTuple):
    page: str
    box: Box
    text: str


type Phrase = Sequence[TrueGlyph]


def strip_punctuation(text: str) -> str:
    return text.strip("".join(c for c in text if unicodedata.category(c).startswith("P")))


def find_occurrences(book: Phrase, length: int) -> dict[tuple[str, ...], list[Phrase]]:
    """Return each phrase's occurrences in reading order. One may span columns and pages."""
    texts = [strip_punctuation(glyph.text) for glyph in book]
    occurrences = defaultdict(list)
    for start in range(len(book) - length + 1):
        if all(text := tuple(texts[start : start + length])):
            occurrences[text].append(book[start : start + length])
    return occurrences


def select_queries(
    book: Sequence[TrueGlyph], length: int, target_book: Sequence[TrueGlyph] | None = None
) -> list[tuple[Phrase, list[Phrase]]]:
    """Return a query and its expected hits in `target_book` (or `book`) for each frequent phrase.

    The query is the phrase's first occurrence that lies on one page.
    """
    sources = find_occurrences(book, length)
    targets = sources if target_book is None else find_occurrences(target_book, length)
    queries = []
    for text, occurrences in sources.items():
        query = next((phrase for phrase in occurrences if phrase[0].page == phrase[-1].page), None)
        if query and len(occurrences) >= MIN_OCCURRENCE_COUNT and text in targets:
            queries.append((query, [phrase for phrase in targets[text] if phrase is not query]))
    indices = np.linspace(0, len(queries) - 1, min(MAX_QUERY_COUNT, len(queries)))
    return [queries[index] for index in indices.round().astype(int)]


def label_hits(hits: Iterable[Sequence[Location]], expected: Sequence[Phrase]) -> list[bool]:
    """Return whether each hit matches an `expected` occurrence that no earlier hit matched."""
    unmatched_by_page = defaultdict(list)
    for phrase in expected:
        unmatched_by_page[phrase[0].page].append(phrase)
    labels = []
    for hit in hits:
        candidates = unmatched_by_page[hit[0][0]]
        if match := next((phrase for phrase in candidates if _is_match(hit, phrase)), None):
            candidates.remove(match)
        labels.append(match is not None)
    return labels


def _is_match(hit: Sequence[Location], phrase: Phrase) -> bool:
    return len(hit) == len(phrase) and all(map(_is_centred_in, hit, phrase, strict=True))


def _is_centred_in(location: Location, glyph: TrueGlyph) -> bool:
    page_id, (x, y, width, height) = location
    left, top, glyph_width, glyph_height = glyph.box
    offset_x, offset_y = x + width / 2 - left, y + height / 2 - top
    return page_id == glyph.page and 0 <= offset_x <= glyph_width and 0 <= offset_y <= glyph_height


def compute_phrase_average_precision(labels: Sequence[bool], expected_count: int) -> float:
    """`labels` comes from `label_hits`. An occurrence that was not retrieved counts 0."""
    return compute_average_precision_from_flags(labels, expected_count)
