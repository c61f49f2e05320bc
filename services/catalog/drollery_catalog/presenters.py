"""Builds import previews and feed entries."""

from drollery_catalog.domain.formats.record_builder import ParseResult
from drollery_catalog.library_reader import TaggedPage
from drollery_catalog.publishing import urls
from drollery_core.stubs.feed_pb2 import FeedEntry
from drollery_core.stubs.imports_pb2 import ImportPreview
from drollery_core.stubs.records_pb2 import Document

MAX_PREVIEW_RECORDS, MAX_PREVIEW_PROBLEMS = 100, 1000


def build_preview(result: ParseResult) -> ImportPreview:
    records = result.records
    conflicting = [record for record in records if record.conflicts]
    ambiguous = [record for record in records if record.HasField("match_conflict")]
    problems = [problem for r in records for problem in (r.error, r.note) if problem]
    return ImportPreview(
        records=records[:MAX_PREVIEW_RECORDS],
        record_count=len(records),
        known_count=sum(bool(record.document) for record in records),
        failing_count=sum(bool(record.error) for record in records),
        link_count=len(result.links),
        problems=problems[:MAX_PREVIEW_PROBLEMS],
        headings=result.headings,
        columns=result.columns,
        conflict_count=len(conflicting),
        match_conflict_count=len(ambiguous),
        conflicting_records=ambiguous[:MAX_PREVIEW_RECORDS]
        + [r for r in conflicting[:MAX_PREVIEW_RECORDS] if not r.HasField("match_conflict")],
    )


def build_feed_entry(document: Document, page_id: str, *, withdrawn: bool = False) -> FeedEntry:
    """Return the entry of a page, or of `document` itself if `page_id` is empty."""
    return FeedEntry(
        document=document.id,
        external_id=document.external_id,
        page=page_id,
        label="" if page_id else document.title,
        published=document.published,
        withdrawn=withdrawn,
        url=urls.build_page_url(page_id) if page_id else urls.build_document_url(document.id),
    )


def build_page_feed_entry(tagged: TaggedPage) -> FeedEntry:
    entry = build_feed_entry(tagged.document, tagged.page.id)
    entry.label, entry.page_external_id = tagged.page.label, tagged.page.external_id
    entry.tags.extend(tagged.tags[entry.page])
    for picture in tagged.pictures:
        entry.pictures.add(
            id=picture.id,
            url=urls.build_citation_url(entry.page, picture.id),
            kind=picture.kind,
            box=picture.box,
            parent=picture.parent,
            image=urls.build_crop_url(picture),
            tags=tagged.tags[picture.id],
        )
    return entry
