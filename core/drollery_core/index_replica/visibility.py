"""A replica's cached visibility of documents. It can be stale, so it only pre-filters."""

from typing import NamedTuple, Self

from drollery_core.auth.permissions import Publishable


class DocumentVisibility(NamedTuple):
    """The fields that `can_view` reads. Many documents share each value."""

    museum: str
    published: bool
    deleted: bool

    @classmethod
    def from_document(cls, document: Publishable) -> Self:
        return cls(document.museum, document.published, document.deleted)
