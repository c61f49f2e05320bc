"""The history of a document's retrainings, and of the layouts that they gave each page.

Each retraining changes a page's previous layout, so that it cannot lose what an earlier one found.
An undo truncates the document's history, which makes each page's earlier layout current again.
"""

from collections.abc import Collection, Sequence
from itertools import takewhile

from drollery_core.stubs.records_pb2 import Page
from drollery_core.stubs.segmentation_pb2 import LayoutHistory, Retraining, StoredLayout
from drollery_segmentation.domain.edits import get_page_id, list_edit_keys

MAX_STORED_LAYOUTS = 100
"""The maximum number of layouts per page, which bounds the size of its `LayoutHistory`."""


def truncate_history(
    history: Sequence[Retraining], corrected_pages: Sequence[Page], digest: str
) -> list[Retraining]:
    """Return the prefix of `history` that learnt only from corrections that are still in effect.

    The edits of a page that is not in `corrected_pages` were removed with it, not retracted.
    """
    page_ids = {page.id for page in corrected_pages}
    for index in reversed(range(len(history))):
        if digest and history[index].digest == digest:
            return list(history[: index + 1])
        if not page_ids.issuperset(map(get_page_id, history[index].edits)):
            break
    keys = {key for page in corrected_pages for key in list_edit_keys(page)}

    def is_in_effect(entry: Retraining) -> bool:
        retracted = (key for key in entry.edits if key not in keys)
        return bool(entry.digest) and page_ids.isdisjoint(map(get_page_id, retracted))

    return list(takewhile(is_in_effect, history))


def get_active_revision(history: Sequence[Retraining]) -> int:
    """Return the revision at which the classifier in effect was adopted; 0 for the shipped one."""
    return history[-1].revision if history else 0


def get_valid_layouts(
    page_history: LayoutHistory, history: Sequence[Retraining]
) -> list[StoredLayout]:
    """Return the page's layouts that no undo has invalidated. The last is the current one."""
    revisions = _get_revisions(history)
    return [layout for layout in page_history.layouts if layout.revision in revisions]


def prune_page_history(page_history: LayoutHistory, history: Sequence[Retraining]) -> LayoutHistory:
    """Return a copy without invalid layouts. Past the limit, the first and the latest ones stay."""
    revisions, layouts = _get_revisions(history), get_valid_layouts(page_history, history)
    return LayoutHistory(
        id=page_history.id,
        document=page_history.document,
        pyramid=page_history.pyramid,
        applied_revisions=[
            revision for revision in page_history.applied_revisions if revision in revisions
        ],
        layouts=layouts[:1] + layouts[1:][1 - MAX_STORED_LAYOUTS :],
    )


def _get_revisions(history: Sequence[Retraining]) -> Collection[int]:
    return {0, *(entry.revision for entry in history)}
