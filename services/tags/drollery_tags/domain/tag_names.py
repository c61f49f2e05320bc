"""Normalization, completion and sorting of tag names."""

import re
from collections.abc import Iterable
from functools import lru_cache

from drollery_core.errors import InvalidError
from drollery_core.text.filenames import build_natural_sort_key
from drollery_core.text.normalization import build_comparison_key, normalize_name, strip_accents


def index_by_key(names: Iterable[str]) -> dict[str, str]:
    """Map each comparison key to its first spelling in `names`."""
    tags: dict[str, str] = {}
    for name in names:
        if not normalize_name(name):
            raise InvalidError("A tag must not be blank.")
        tags.setdefault(build_comparison_key(name), normalize_name(name))
    return tags


@lru_cache(maxsize=2**17)
def build_prefix_key(name: str) -> str:
    """Prefix each word with a space, so that a substring test matches the starts of words."""
    return " " + " ".join(re.split(r"[\s_'\u2019()/-]+", strip_accents(name))).strip()


@lru_cache(maxsize=2**17)
def build_sort_key(name: str) -> str:
    return build_natural_sort_key(strip_accents(name))
