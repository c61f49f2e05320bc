"""The keys that order a document's pages. Explicit positions sort before file names."""

from collections.abc import Sequence

from drollery_core.errors import InvalidError
from drollery_core.text.filenames import build_natural_sort_key


def build_position_key(position: int, frame_index: int = 0) -> str:
    return f"0 {position:07} {frame_index:05}"


def build_name_key(name: str) -> str:
    return f"1 {build_natural_sort_key(name)}"


def move_pages(order: Sequence[str], pages: Sequence[str], before: str) -> list[str]:
    """Return `order` with `pages` moved in front of `before`, or to the end if that is empty."""
    moved_ids = dict.fromkeys(pages)
    remaining = [page for page in order if page not in moved_ids]
    if len(remaining) + len(pages) != len(order):
        raise InvalidError("`pages` must be pages of this document, each named once.")
    if before and before not in remaining:
        raise InvalidError("`before` must be a page of this document that is not being moved.")
    index = remaining.index(before) if before else len(remaining)
    return [*remaining[:index], *pages, *remaining[index:]]
