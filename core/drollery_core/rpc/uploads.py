"""Receives a file from a client-streaming RPC."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Protocol

from drollery_core.errors import TooLargeError
from drollery_core.storage.disk_space import require_temporary_space


class Chunk(Protocol):
    chunk: bytes


@asynccontextmanager
async def receive_to_temp_file(
    chunks: AsyncIterator[Chunk], max_gigabytes: int
) -> AsyncIterator[Path]:
    with NamedTemporaryFile() as file:
        async for message in chunks:
            require_temporary_space(len(message.chunk))
            await asyncio.to_thread(file.write, message.chunk)
            if file.tell() > max_gigabytes << 30:
                raise TooLargeError(f"The file is over the limit of {max_gigabytes} GB.")
        file.flush()
        yield Path(file.name)


async def receive_bytes(chunks: AsyncIterator[Chunk], max_megabytes: int, advice: str) -> bytes:
    content = bytearray()
    async for message in chunks:
        content += message.chunk
        if len(content) > max_megabytes << 20:
            raise TooLargeError(f"The file is over the limit of {max_megabytes} MB. {advice}")
    return bytes(content)
