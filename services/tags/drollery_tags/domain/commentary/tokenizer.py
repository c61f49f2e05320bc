"""Language detection, sentence splitting, tokenization and lemmatization."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files

import simplemma

from drollery_core.text.normalization import strip_accents

LANGUAGES = ("en", "it", "fr", "de", "la")

_PLURAL_ENDINGS: Mapping[str, tuple[str, ...]] = {"en": ("s", "es"), "de": ("n", "s")}
"""Where the dictionaries take a common plural for another word: "crosses", "Drachen"."""
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_IDEOGRAPHS}]|\d+|[^\W\d_{_IDEOGRAPHS}]+")


def tokenize_words(text: str) -> list[str]:
    """Split `text` into words. In scripts without spaces, each character is a word."""
    return _WORD.findall(text)


def split_sentences(text: str, language: str) -> list[str]:
    """Split `text` into sentences. A line that starts in lower case continues the previous one."""
    lines = re.sub(r"[ \t]*\n[ \t]*(\w)", lambda m: f" {m[1]}" if m[1].islower() else m[0], text)
    return [
        assertion
        for line in lines.splitlines()
        for assertion in simplemma.split_sentences(line, language)
    ]


@cache
def load_stop_words(language: str) -> frozenset[str]:
    """Return the function words of `language`, and words common to all page descriptions."""
    listed = files(__package__).joinpath(f"stop_words/{language}.txt").read_text(encoding="utf-8")
    return frozenset(listed.split())


@lru_cache(maxsize=2**17)
def get_lemma(word: str, language: str) -> str:
    return simplemma.lemmatize(word, language, low_memory=True)


def list_roots(word: str, language: str) -> list[str]:
    """Return the possible base forms of `word`, most likely first."""
    lemma = get_lemma(word, language)
    endings = _PLURAL_ENDINGS.get(language, ()) if lemma != word or language == "de" else ()
    bare = [word.removesuffix(ending) for ending in endings if word.endswith(ending)]
    return [root for root in (lemma, *bare) if len(root) > 1]


def detect_language(text: str, default: str = LANGUAGES[0]) -> str:
    """Return the language that recognises most words of `text`, or `default` on a tie."""
    sample = [word for word in tokenize_words(text[:3000]) if word.isalpha()]

    def score_language(language: str) -> tuple[int, bool]:
        stop_word_count = sum(word.lower() in load_stop_words(language) for word in sample)
        known_count = sum(
            simplemma.is_known(word, language, low_memory=True) for word in sample[:30]
        )
        return 2 * stop_word_count + known_count, language == default

    return max(LANGUAGES, key=score_language)


def extract_terms(text: str, languages: Iterable[str] = LANGUAGES) -> set[str]:
    """Return each word and its stems, without case or accents. A search matches any of them."""
    words = set(tokenize_words(text))
    roots = {
        root for language in languages for word in words for root in list_roots(word, language)
    }
    return {strip_accents(form) for form in words | roots}
