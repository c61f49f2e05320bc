"""Keys and digests of curators' edits to a document's pages, which exclude confirmations."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from drollery_core.stubs.records_pb2 import Box, Page, Picture
from drollery_segmentation.algorithms.types import MAX_TRAINING_EXAMPLES


def list_edit_keys(page: Page) -> set[str]:
    """Return a key, prefixed by `page.id`, for each edit. It stays until the edit is retracted.

    A review counts only on a page with other edits: confirming a correct page adds no label.
    """
    keys = {f"rejected {region.kind} {_format_box(region.box)}" for region in page.rejected}
    for picture in _get_edited_pictures(page):
        keys |= {f"edited {picture.kind} {part}" for part in (picture.id, *picture.absorbed)}
    if keys and page.reviewed:
        keys.add("reviewed")
    return {f"{page.id} {key}" for key in keys}


def get_page_id(edit_key: str) -> str:
    return edit_key.partition(" ")[0]


def compute_digest(edited_pages: Sequence[Page]) -> str:
    """Return a hash of all that retraining reads from `edited_pages`, or "" if there are none."""
    lines = [key for page in edited_pages for key in list_edit_keys(page)]
    lines += [
        f"{picture.id} {picture.kind} {_format_box(picture.box)} "
        f"{[(point.x, point.y) for point in picture.outline]}"
        for page in edited_pages
        for picture in page.pictures
        if picture.confirmed
    ]
    return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest() if lines else ""


def select_training_pages(edited_pages: Sequence[Page]) -> list[Page]:
    """Return at most `MAX_TRAINING_EXAMPLES` pages, by id, whatever the order of corrections.

    Pages are grouped by their types of edit, and the groups give their most edited pages in turn,
    so that a frequent type of edit cannot displace a rare one.
    """
    groups = defaultdict(list)
    for page in sorted(edited_pages, key=lambda page: (-len(list_edit_keys(page)), page.id)):
        rejected_kinds = frozenset(region.kind for region in page.rejected)
        edited_kinds = frozenset(picture.kind for picture in _get_edited_pictures(page))
        groups[rejected_kinds, edited_kinds].append(page)
    interleaved = [page for pages in zip_longest(*groups.values()) for page in pages if page]
    return sorted(interleaved[:MAX_TRAINING_EXAMPLES], key=lambda page: page.id)


def _get_edited_pictures(page: Page) -> list[Picture]:
    return [picture for picture in page.pictures if picture.confirmed and not picture.made_by.model]


def _format_box(box: Box) -> str:
    return f"{box.x},{box.y},{box.width},{box.height}"
