"""Dictionary-encoded details, so that a filter compares each distinct text only once."""

from collections.abc import Sequence

import numpy as np

from drollery_core.domain.metadata import TEXT_FIELDS
from drollery_core.numerics.types import BoolArray, IntArray
from drollery_core.stubs.records_pb2 import Details
from drollery_core.text.normalization import strip_accents

COLUMN_COUNT = len(TEXT_FIELDS) + 2
"""A row has a code for each text field, then `earliest` and `latest`. Zero means unset."""


class MetadataColumns:
    def __init__(self, texts: Sequence[Sequence[str]] = ([""],) * len(TEXT_FIELDS)) -> None:
        self._numbers = {
            name: {text: number for number, text in enumerate(vocabulary)}
            for name, vocabulary in zip(TEXT_FIELDS, texts, strict=True)
        }

    def list_texts(self) -> list[list[str]]:
        return [list(vocabulary) for vocabulary in self._numbers.values()]

    def encode_details(self, details: Details) -> list[int]:
        texts = (
            vocabulary.setdefault(strip_accents(text), len(vocabulary))
            if (text := getattr(details, name))
            else 0
            for name, vocabulary in self._numbers.items()
        )
        return [*texts, details.earliest, details.latest]

    def match_details(
        self, picture_values: IntArray, documents: IntArray, requested: Details
    ) -> BoolArray:
        """Return which rows match `requested`, with unset values inherited from `documents`.

        Texts match by substring, ignoring case and accents. A year range may be open at either end.
        """
        *texts, earliest, latest = np.where(picture_values, picture_values, documents).T
        # As in `inherit_details` and `get_year_range`.
        is_reversed = (earliest != 0) & (latest != 0) & (earliest > latest)
        years = np.where(is_reversed, picture_values[:, -2:].T, [earliest, latest])
        first, last = np.where(years, years, years[::-1])
        matches = np.ones(len(picture_values), bool)
        if requested.earliest:
            matches &= (first != 0) & (last >= requested.earliest)
        if requested.latest:
            matches &= (first != 0) & (first <= requested.latest)
        for (name, vocabulary), numbers in zip(self._numbers.items(), texts, strict=True):
            if substring := strip_accents(getattr(requested, name)):
                matches &= np.array([substring in text for text in vocabulary])[numbers]
        return matches
