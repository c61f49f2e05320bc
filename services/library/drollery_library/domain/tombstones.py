"""What remains of an erased document or page, so that other services can find what to delete.

A tombstone holds only ids and, while the change feed reports the deletion, the `external_id`.
"""

from datetime import timedelta

from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs.records_pb2 import Document, Page
from drollery_core.text.normalization import build_comparison_key


def create_document_tombstone(document: Document, retention: timedelta) -> Document:
    """Its `erase_time` is when its `external_id` expires. One that is its title goes at once."""
    tombstone = Document(id=document.id, museum=document.museum, deleted=True, erased=True)
    titles = (document.title, *(wording.text for wording in document.entry.titles))
    if build_comparison_key(document.external_id) not in ("", *map(build_comparison_key, titles)):
        tombstone.external_id = document.external_id
        tombstone.erase_time.CopyFrom(create_timestamp(retention))
    return tombstone


def create_page_tombstone(page: Page) -> Page:
    return Page(id=page.id, museum=page.museum, document=page.document, revision=page.revision)
