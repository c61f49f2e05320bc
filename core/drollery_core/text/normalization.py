"""Unicode normalization of names."""

import re
import unicodedata

_INVISIBLE_CHARACTERS = re.compile(
    r"[\0-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
)
"""They come with pasted text. The two joiners are kept, because they affect spelling."""


def normalize_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE_CHARACTERS.sub("", name)).split())


def build_comparison_key(name: str) -> str:
    """Return `name` with case, whitespace and Unicode form normalized."""
    return normalize_name(
        unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    )


def strip_accents(text: str) -> str:
    """Return the comparison key of `text` without combining accents."""
    letters = unicodedata.normalize("NFD", build_comparison_key(text))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
