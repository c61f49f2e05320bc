"""Merges a catalogue's label and position into a page, without replacing a curator's."""

from drollery_core.stubs.library_pb2 import AddPagesRequest
from drollery_core.stubs.records_pb2 import Page
from drollery_library.domain import sort_keys


def infer_source_values(page: Page, uploaded: Page, request: AddPagesRequest) -> None:
    """Fill in what the catalogue last sent for a format-1 `page`, or else what it sends now."""
    if page.source_sort_key:
        return
    page.source_label = request.previous_label or uploaded.label
    position = request.previous_position
    page.source_sort_key = sort_keys.build_position_key(position) if position else uploaded.sort_key


def apply_source_label(page: Page, uploaded: Page) -> None:
    if page.label == page.source_label:
        page.label = page.source_label = uploaded.label
        del page.labels[:]
        page.labels.extend(uploaded.labels)
