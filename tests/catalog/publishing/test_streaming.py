"""Memory use of streamed exports."""

import tracemalloc
from collections import defaultdict

import pytest

from drollery_catalog.library_reader import TaggedPage
from drollery_catalog.publishing.exports import coco, csv_table, web_annotations
from drollery_catalog.publishing.streaming import CHUNK_BYTES, stream_file
from drollery_core.auth.context import use_service_caller
from drollery_core.stubs.records_pb2 import Document, Page, Picture


@pytest.mark.parametrize("export_module", [csv_table, web_annotations, coco])
async def test_a_long_export_is_streamed_in_bounded_memory(export_module):
    async def iterate_pages():
        document = Document(id="d", title="Hours" * 200)
        for number in range(4000):
            page = Page(id=str(number))
            yield TaggedPage(document, page, [Picture(id=page.id)], defaultdict(list))

    tracemalloc.start()
    with use_service_caller():
        size = sum(
            [
                len(part.chunk)
                async for part in stream_file(
                    export_module.stream_export(iterate_pages()), "text/plain"
                )
            ]
        )
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * CHUNK_BYTES < size / 3
