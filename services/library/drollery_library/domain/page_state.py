"""Every transition of a page's processing state.

    unread -- decoded --> unsegmented -- segmented --> unindexed -- indexed --> ready

A page is pending until it is ready, and a pending page fails if a step fails. A new scan, a new
classifier or a new revision returns it to an earlier step. The functions change one loaded page;
the dictionaries hold the field values of the transitions that are applied in the database.
"""

from google.protobuf.message import Message

from drollery_core.stubs.events_pb2 import PageAdded, PageQueued, PicturesChanged
from drollery_core.stubs.records_pb2 import PAGE_STATE_FAILED, PAGE_STATE_PENDING, Page

PENDING = {"state": "pending", "error": ""}
UNSEGMENTED = {"segmented": False}
REQUEUED = {**UNSEGMENTED, "state": "pending"}
READY = {"state": "ready", "error": ""}
FAILED = {"state": "failed"}


def get_ready_condition(revision: int, *, has_glyphs: bool) -> dict[str, int]:
    """Return the field values with which a page at `revision` becomes `READY`."""
    condition = {"unread": False, "segmented": True, "pictures_indexed": revision}
    return condition | ({"glyphs_indexed": revision} if has_glyphs else {})


def mark_unread(page: Page) -> None:
    page.unread = True
    _mark_pending(page)


def mark_decoded(page: Page, pyramid: str) -> None:
    page.pyramid, page.unread, page.segmented = pyramid, False, page.reviewed


def mark_segmented(page: Page) -> None:
    page.segmented = True


def mark_unsegmented(page: Page) -> None:
    page.segmented = False


def mark_failed(page: Page, error: str) -> None:
    if page.state == PAGE_STATE_PENDING:
        page.state, page.error = PAGE_STATE_FAILED, error


def start_revision(page: Page) -> Message:
    """Make `page` pending until its changed pictures are indexed. Return the event to emit."""
    page.revision += 1
    _mark_pending(page)
    return PicturesChanged(page=page.id)


def resume_processing(page: Page) -> list[Message]:
    """Make `page` pending, and return the events that start its remaining steps."""
    _mark_pending(page)
    # A new page of a book has nothing to index until it is segmented.
    events = [start_revision(page)] if page.pyramid and (page.segmented or page.pictures) else []
    if page.unread:
        events.append(PageAdded(page=page.id))
    elif not page.segmented:
        events.append(PageQueued(page=page.id))
    return events


def _mark_pending(page: Page) -> None:
    page.state, page.error = PAGE_STATE_PENDING, ""
