"""Streams large responses without holding them in memory."""

from collections.abc import AsyncIterable, AsyncIterator
from typing import Any

import orjson

from drollery_core.stubs.api_pb2 import Download

type Json = dict[str, Any]

CHUNK_BYTES = 256 * 1024


async def stream_file(
    chunks: AsyncIterable[bytes], media_type: str, file_name: str = ""
) -> AsyncIterator[Download]:
    """Buffer `CHUNK_BYTES` before the first message, so that an early error keeps its status."""
    buffer = bytearray()
    async for chunk in chunks:
        buffer += chunk
        if len(buffer) >= CHUNK_BYTES:
            yield Download(media_type=media_type, file_name=file_name, chunk=bytes(buffer))
            buffer.clear()
    yield Download(media_type=media_type, file_name=file_name, chunk=bytes(buffer))


async def stream_json(header: Json, **lists: AsyncIterable[Json]) -> AsyncIterator[bytes]:
    """Serialize an object that has the fields of the non-empty `header`, and then `lists`."""
    yield orjson.dumps(header)[:-1]
    for name, items in lists.items():
        yield f',"{name}":['.encode()
        separator = b"\n"
        async for item in items:
            yield separator + orjson.dumps(item)
            separator = b",\n"
        yield b"]"
    yield b"}\n"
