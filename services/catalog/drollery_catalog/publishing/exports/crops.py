"""A ZIP file with a JPEG of each picture, one directory per document, and a CSV index."""

import asyncio
import io
import re
from collections.abc import AsyncIterator
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from drollery_catalog.library_reader import TaggedPage
from drollery_catalog.publishing.exports import csv_table
from drollery_catalog.publishing.streaming import CHUNK_BYTES
from drollery_core.imaging.pyramid_reader import encode_image, read_region
from drollery_core.storage.blob_store import BlobStore
from drollery_core.stubs.records_pb2 import Box, Page

MAX_CROP_SIDE = 8000


class _StreamBuffer(io.RawIOBase):
    """A non-seekable sink, so that `ZipFile` never rewrites bytes that were already sent."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def write(self, content: Any) -> int:
        self._buffer += content
        return len(content)

    def drain(self) -> bytes:
        content = bytes(self._buffer)
        self._buffer.clear()
        return content


async def stream_export(
    blob_store: BlobStore, pages: AsyncIterator[TaggedPage]
) -> AsyncIterator[bytes]:
    buffer = _StreamBuffer()
    with TemporaryFile() as rows, ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        rows.write(csv_table.encode_header("file"))
        async for tagged in pages:
            directory = f"{sanitize_file_name(tagged.document.title)} {tagged.document.id}"
            for picture in tagged.pictures:
                name = f"{directory}/{sanitize_file_name(tagged.page.label)} {picture.id}.jpg"
                jpeg = await asyncio.to_thread(_encode_crop, blob_store, tagged.page, picture.box)
                archive.writestr(name, jpeg, ZIP_STORED)
                rows.write(csv_table.encode_row(tagged, picture, name))
                yield buffer.drain()
        rows.seek(0)
        with archive.open("pictures.csv", "w") as member:
            while chunk := rows.read(CHUNK_BYTES):
                member.write(chunk)
                yield buffer.drain()
    yield buffer.drain()


def sanitize_file_name(text: str) -> str:
    """Convert `text` to a single path component that is valid on every file system."""
    name = " ".join(re.sub(r'[\0-\x1f\x7f<>:"/\\|?*\u202a-\u202e]', " ", text).split())
    return name.encode()[:80].decode(errors="ignore").strip(" .-=+@") or "untitled"


def _encode_crop(blob_store: BlobStore, page: Page, box: Box) -> bytes:
    scale = min(1.0, MAX_CROP_SIDE / max(box.width, box.height))
    width, height = (max(1, round(side * scale)) for side in (box.width, box.height))
    return encode_image(read_region(blob_store, page, box, width, height), "jpg")
