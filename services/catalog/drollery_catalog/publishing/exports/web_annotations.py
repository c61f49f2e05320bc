"""A single AnnotationPage, which can be imported again without loss."""

from collections.abc import AsyncIterator

from drollery_catalog.library_reader import TaggedPage
from drollery_catalog.publishing.iiif import annotations
from drollery_catalog.publishing.iiif.resources import CONTEXT
from drollery_catalog.publishing.streaming import Json, stream_json
from drollery_core.auth.context import get_current_caller


def stream_export(pages: AsyncIterator[TaggedPage]) -> AsyncIterator[bytes]:
    url = f"{get_current_caller().origin}/api/v1/export?format=annotations"
    return stream_json(
        {"@context": CONTEXT, "id": url, "type": "AnnotationPage"},
        items=_iterate_annotations(pages),
    )


async def _iterate_annotations(pages: AsyncIterator[TaggedPage]) -> AsyncIterator[Json]:
    """A document has its annotation even without tags, since that carries its rights."""
    document_id = ""
    async for tagged in pages:
        if tagged.document.id != document_id:
            document_id = tagged.document.id
            yield annotations.build_document_annotation(tagged.document, tagged.tags[document_id])
        for annotation in annotations.iterate_page_annotations(tagged):
            yield annotation
