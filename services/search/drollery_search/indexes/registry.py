"""The index of each likeness."""

from collections.abc import Callable, Mapping

from drollery_search.indexes.base import VectorIndex
from drollery_search.indexes.colour import ColourIndex
from drollery_search.indexes.style import StyleIndex
from drollery_search.indexes.subject import SubjectIndex

INDEXES: Mapping[str, Callable[[], VectorIndex]] = {
    "subject": SubjectIndex,
    "style": StyleIndex,
    "colour": ColourIndex,
}
