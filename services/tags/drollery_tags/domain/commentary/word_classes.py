"""Estimates each word's part of speech from its form, its lemma and its two neighbours.

The rules only separate names and nouns from verbs and modifiers. They need no trained model.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from drollery_tags.domain.commentary.tokenizer import get_lemma, load_stop_words, tokenize_words

_CLAUSE_BOUNDARY = re.compile(r"[,;()\[\]\u2013\u2014]")
_SENTENCE_BOUNDARY = re.compile(r'[.!?:\n"«»“”„]')


class WordClass(Enum):
    NAME = auto()
    NOUN = auto()
    UNKNOWN = auto()
    OTHER = auto()
    """A verb, an adverb, or a German word in lower case."""


@dataclass(frozen=True)
class _Grammar:
    """Each field is a regular expression that must match a whole word in lower case."""

    determiner: str
    """Precedes a noun. Includes possessives, numerals and contracted prepositions."""
    before_verb: str
    """A subject or reflexive pronoun, or a modal verb."""
    verb_form: str
    """Matches "form lemma" if the form is an inflected verb."""
    adverb: str


_GRAMMARS = {
    "en": _Grammar(
        "an?|the|his|her|its|their|our|my|your|these|those|each|every|another|some|several|many"
        "|two|three|four|five|six|seven|eight|nine|ten|twelve",
        "he|she|they|we|who|which|can|could|may|might|must|shall|should|will|would|not",
        r"\w+(ed|ing) \w+(?<!ed)(?<!ing)",
        r"\w{2,}(ous|ful|al|ive|ate|ish|ar|ch|ne|w|t|ed|ing)ly",
    ),
    "it": _Grammar(
        "il|lo|la|i|gli|le|l|un[oa]?|(de|a|da|ne|su)(l|ll[oae]?|i|gli)|su[oae]|suoi|loro"
        "|quest[oaei]|due|tre|quattro|cinque|sei|sette",
        "egli|ella|lui|lei|essi|che|si|non",
        r"\w+ \w+(are|ere|ire|rre)",
        r"\w{3,}[al]mente",
    ),
    "fr": _Grammar(
        "les?|la|l|une?|des|du|aux?|son|sa|ses|leurs?|ce|cet|cette|ces|deux|trois|quatre|cinq",
        "ils?|elles?|on|qui|se|s|ne|n",
        r"\w+(?<![rs]) \w+(er|ir|dre|ttre|[iî]re|[iî]tre)",
        r"\w{3,}(eu?se|ive|[ae]m)ment",
    ),
    "la": _Grammar(
        "cum|in|ad|apud|de|ex|sub|super|inter|sine|per",
        "non",
        r"\w+(t|tur|mus|re|ns) \w+(o|or)",
        r"\w{3,}(iter|nter)",
    ),
}


def classify_words(text: str, language: str) -> Iterator[tuple[str, WordClass]]:
    """Yield each word of `text` with its class."""
    for sentence in _SENTENCE_BOUNDARY.split(text):
        is_initial = True
        for clause in _CLAUSE_BOUNDARY.split(sentence):
            words = tokenize_words(clause)
            for index, word in enumerate(words):
                yield word, _classify_word(words, index, language, is_initial=is_initial)
                is_initial = False


def _classify_word(
    clause: Sequence[str], index: int, language: str, *, is_initial: bool
) -> WordClass:
    word = clause[index]
    lemma = get_lemma(word, language)
    is_capitalised = word[0].isupper() and (
        not is_initial or get_lemma(word.lower(), language)[0].isupper()
    )
    if language == "de":  # German capitalises all nouns. Scripts without case are left unknown.
        if is_capitalised:
            return WordClass.NOUN
        return WordClass.OTHER if word[0].islower() or lemma.islower() else WordClass.UNKNOWN
    if is_capitalised:
        return WordClass.NAME
    grammar = _GRAMMARS[language]
    previous = clause[index - 1].lower() if index else ""
    if re.fullmatch(grammar.determiner, previous):
        return WordClass.NOUN
    is_verb_form = word.lower() != lemma.lower() and re.fullmatch(
        grammar.verb_form, f"{word} {lemma}".lower()
    )
    if is_verb_form or re.fullmatch(grammar.before_verb, previous):
        return WordClass.OTHER
    if re.fullmatch(grammar.adverb, word.lower()):
        return WordClass.OTHER
    if language != "la" and _is_predicate(clause, index, language):
        return WordClass.OTHER
    return WordClass.UNKNOWN


def _is_predicate(clause: Sequence[str], index: int, language: str) -> bool:
    """Return whether `clause[index]` follows a noun, and either has an object or agrees with it."""
    if not index or clause[index - 1].lower() in load_stop_words(language):
        return False
    following = clause[index + 1].lower() if index + 1 < len(clause) else ""
    if language != "en":  # Romance adjectives follow the noun, so this word is no noun either way.
        return bool(following) and bool(re.fullmatch(_GRAMMARS[language].determiner, following))
    if re.fullmatch(f"{_GRAMMARS['en'].determiner}|him|them|it|himself|herself|itself", following):
        return True
    subject, word = clause[index - 1], clause[index]
    if _has_plural_suffix(subject):
        return True
    is_subject_singular = subject[0].isupper() and get_lemma(subject, "en")[0].isupper()
    is_subject_singular |= index > 1 and clause[index - 2].lower() in ("a", "an", "one", "each")
    return is_subject_singular and _has_plural_suffix(word)


def _has_plural_suffix(word: str) -> bool:
    """An English verb in the third person singular has the same suffix."""
    return word.endswith("s") and get_lemma(word, "en").lower() != word.lower()
