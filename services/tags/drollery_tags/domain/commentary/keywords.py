"""Extracts the words that distinguish a page's commentary from the others of its document."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from drollery_core.stubs.commentaries_pb2 import Commentary
from drollery_tags.domain.commentary.tokenizer import get_lemma, list_roots, load_stop_words
from drollery_tags.domain.commentary.word_classes import WordClass, classify_words

KEYWORDS_PER_PAGE = 12
MAX_PAGE_SHARE, MIN_PAGE_COUNT = 0.8, 5
"""With at least MIN_PAGE_COUNT commented pages, a word on over this share of them is ignored."""
CLASS_WEIGHTS = {WordClass.NAME: 2.0, WordClass.NOUN: 1.5, WordClass.UNKNOWN: 1.0}
"""Factors of tf-idf. A word of another class is no keyword."""

_NUMERAL = re.compile(r"[IVXLC]+|[ivx]+")


def extract_keywords(pages: Iterable[Commentary], tags: Iterable[str]) -> dict[str, list[str]]:
    """Return each page's top names and nouns by tf-idf, preferring the spelling in `tags`."""
    words = {page.place: _list_candidates(page) for page in pages}
    names = _choose_canonical_forms(
        {word for candidates in words.values() for word, _ in candidates}, tags
    )
    counts = {
        page: Counter(names[word] for word, _ in candidates) for page, candidates in words.items()
    }
    factors: dict[str, float] = {}
    for word, word_class in (
        candidate for candidates in words.values() for candidate in candidates
    ):
        factors[names[word]] = max(factors.get(names[word], 0), CLASS_WEIGHTS[word_class])
    page_counts = Counter(name for candidates in counts.values() for name in candidates)
    max_page_count = MAX_PAGE_SHARE * len(counts) if len(counts) >= MIN_PAGE_COUNT else len(counts)

    def select_top(candidates: Counter[str]) -> list[str]:
        weights = {
            name: factors[name]
            * (1 + math.log(count))
            * math.log(1 + len(counts) / page_counts[name])
            for name, count in candidates.items()
            if page_counts[name] <= max_page_count
        }
        return sorted(weights, key=weights.__getitem__, reverse=True)[:KEYWORDS_PER_PAGE]

    return {page: select_top(candidates) for page, candidates in counts.items()}


def _list_candidates(page: Commentary) -> list[tuple[tuple[str, str], WordClass]]:
    """Return ((word, language), class) for each occurrence that may be a keyword."""
    return [
        ((word, page.language), word_class)
        for word, word_class in classify_words(page.text, page.language)
        if word_class in CLASS_WEIGHTS
        and 1 < len(word) < 50
        and word.isalpha()
        and not _NUMERAL.fullmatch(word)
        and load_stop_words(page.language).isdisjoint(
            {word.lower(), get_lemma(word, page.language).lower()}
        )
    ]


def _choose_canonical_forms(
    words: set[tuple[str, str]], tags: Iterable[str]
) -> Mapping[tuple[str, str], str]:
    """Map each (word, language) to one canonical form that all its inflections share.

    Dictionary lookup without context often picks the wrong root (Latin "rosa" from "rosus"), so a
    root is used only if it occurs in the texts or `tags`. Otherwise the shortest form is used.
    """
    by_length = sorted(words, key=lambda pair: (len(pair[0]), pair[0].swapcase(), pair[1]))
    attested: dict[str, str] = {}
    for form in (*tags, *(_normalize_case(*pair) for pair in by_length)):
        attested.setdefault(form.lower(), form)
    names, shortest = {}, dict[str, str]()
    for word, language in by_length:
        lowercase, roots = word.lower(), [root.lower() for root in list_roots(word, language)]
        if attested_roots := [
            attested[root] for root in roots if root in attested and root != lowercase
        ]:
            names[word, language] = attested_roots[0]
        else:
            plain_plural = language in ("en", "fr") and re.search("[^e]s$", lowercase)
            lemma = get_lemma(word, language)
            name = (
                lemma if plain_plural and lowercase == f"{lemma.lower()}s" else attested[lowercase]
            )
            names[word, language] = shortest.setdefault(lemma.lower(), name)
    return names


def _normalize_case(word: str, language: str) -> str:
    """Lowercase the word, unless it is a name or a German noun."""
    return word.lower() if get_lemma(word, language).islower() else word
