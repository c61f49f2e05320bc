"""Decides whether two titles are versions of one title."""

import re
from difflib import SequenceMatcher

from drollery_core.text.normalization import strip_accents

MIN_SIMILARITY = 0.85


def are_titles_similar(first: str, second: str) -> bool:
    """Return whether one title has all the words of the other, or they differ by a typo."""
    first, second = strip_accents(first), strip_accents(second)
    first_words, second_words = (set(re.findall(r"\w+", title)) for title in (first, second))
    if first_words and second_words and first_words & second_words in (first_words, second_words):
        return True
    return SequenceMatcher(None, first, second).ratio() >= MIN_SIMILARITY
