"""Content-addressed, immutable blobs, in a local directory or in S3."""

import asyncio
import hashlib
import io
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

from cachetools import LRUCache
from obstore.store import LocalStore, from_url

from drollery_core.errors import UnavailableError
from drollery_core.storage.blob_client import create_client
from drollery_core.storage.blob_errors import translate_errors
from drollery_core.storage.disk_space import (
    MEGABYTE,
    DiskUsage,
    measure_disk,
    require_temporary_space,
)

STALL_SECONDS = 30.0
"""The longest that a read may receive nothing. A write is allowed this long for each megabyte."""
TOTAL_READ_TIMEOUT_SECONDS = 7 * 24 * 3600
"""obstore's total timeout includes the response body, and cannot be disabled."""
PART_BYTES, CONCURRENT_PARTS = 5 * MEGABYTE, 2
FILE_CACHE_SECONDS = 60
"""How long a download from S3 is cached, so that the pages of one PDF share it."""
SCANS_PREFIX = "scans"
"""The prefix, within a document's, of its originals and pyramids. Other prefixes are caches."""


def build_document_prefix(museum_id: str, document_id: str, part: str = "") -> str:
    """Documents share no blobs, so erasing one needs no reference counts."""
    return f"documents/{museum_id}/{document_id}/{part}".rstrip("/")


class BlobStore:
    def __init__(self, url: str, stall_seconds: float = STALL_SECONDS) -> None:
        self._stall_seconds = stall_seconds
        if url.startswith(("file:", "memory:")):
            options: Any = {"automatic_cleanup": True} if url.startswith("file:") else {}
            self._store = self._writer = from_url(url, **options)
        else:
            self._store = create_client(
                url, timeout=TOTAL_READ_TIMEOUT_SECONDS, read_timeout=stall_seconds
            )
            # `read_timeout` also runs while a request's body is sent, so writes cannot use it.
            part_seconds = self._get_write_timeout(PART_BYTES * CONCURRENT_PARTS)
            self._writer = create_client(url, timeout=part_seconds)
        self._directory = str(self._store.prefix) if isinstance(self._store, LocalStore) else None
        self._cached_files = LRUCache[str, IO[bytes]](2)

    def measure_disk(self) -> DiskUsage | None:
        """None unless the blobs are in a local directory."""
        return measure_disk(self._directory, "blobs") if self._directory else None

    async def put(self, prefix: str, content: bytes | Path) -> str:
        """Store `content` and return the blob's name: `prefix`, a slash and its SHA-256."""
        name = f"{prefix}/{await asyncio.to_thread(_compute_sha256, content)}"
        await self._write(name, content)
        return name

    async def copy_from(self, name: str, source: BlobStore) -> bool:
        """Copy a blob from `source`. Return False if it is missing or corrupt there."""
        with suppress(FileNotFoundError):
            async with source.open_local_path(name) as path:
                if name.endswith(await asyncio.to_thread(_compute_sha256, path)):
                    await self._write(name, path)
                    return True
        return False

    async def is_intact(self, name: str) -> bool:
        digest = hashlib.sha256()
        with suppress(FileNotFoundError):
            async for chunk in self.iterate_chunks(name):
                digest.update(chunk)
        return name.endswith(digest.hexdigest())

    async def exists(self, name: str) -> bool:
        with suppress(FileNotFoundError), translate_errors():
            return bool(await self._store.head_async(name))
        return False

    async def get(self, name: str) -> bytes:
        with translate_errors():
            return bytes(await (await self._store.get_async(name)).bytes_async())

    async def iterate_chunks(self, name: str) -> AsyncIterator[bytes]:
        with translate_errors():
            # The allocator would keep the memory of larger chunks.
            async for chunk in (await self._store.get_async(name)).stream(512 * 1024):
                yield bytes(chunk)

    async def list_blobs(self, prefix: str = "") -> AsyncIterator[tuple[str, datetime]]:
        """Yield the name and modification time of each blob under `prefix`."""
        with translate_errors():
            async for batch in self._store.list(prefix, chunk_size=1000):
                for blob in batch:
                    yield blob["path"], blob["last_modified"]

    async def delete(self, name: str) -> None:
        with suppress(FileNotFoundError), translate_errors():
            await self._store.delete_async(name)

    async def delete_prefix(self, prefix: str, *, keep: str = "") -> None:
        if names := [name async for name, _ in self.list_blobs(prefix) if name != keep]:
            with translate_errors():
                await self._store.delete_async(names)

    def read_range(self, name: str, start: int, end: int) -> bytes:
        """Return bytes `start` to `end` of a blob. It blocks, so call it in a thread."""
        if not self._directory:
            with translate_errors():
                return bytes(self._store.get_range(name, start=start, end=end))
        file = os.open(f"{self._directory}/{name}", os.O_RDONLY)
        try:
            return os.pread(file, end - start, start)
        finally:
            os.close(file)

    async def get_range(self, name: str, start: int, end: int) -> bytes:
        """Return a small range of a blob. A local read is faster than switching to a thread."""
        if self._directory:
            return self.read_range(name, start, end)
        with translate_errors():
            return bytes(await self._store.get_range_async(name, start=start, end=end))

    @asynccontextmanager
    async def open_local_path(self, name: str) -> AsyncIterator[Path]:
        """Yield the path of a read-only local file with the blob's content."""
        if self._directory:
            yield Path(self._directory, name)
            return
        file = self._cached_files.get(name) or await self._download_to_cache(name)
        yield Path(file.name)

    async def _write(self, name: str, content: bytes | Path) -> None:
        byte_count = await asyncio.to_thread(_get_size, content)
        if disk := self.measure_disk():
            disk.require_space(byte_count)
        try:
            with translate_errors():
                async with asyncio.timeout(None if disk else self._get_write_timeout(byte_count)):
                    await self._writer.put_async(
                        name, content, chunk_size=PART_BYTES, max_concurrency=CONCURRENT_PARTS
                    )
        except TimeoutError as error:
            raise UnavailableError("The blob store timed out. Retry the request.") from error
        if self._directory:
            await asyncio.to_thread(_sync_to_disk, self._directory, name)

    def _get_write_timeout(self, byte_count: int) -> float:
        """In seconds. obstore reports no progress within a request, so this sets a minimum rate."""
        return self._stall_seconds * (1 + byte_count / MEGABYTE)

    async def _download_to_cache(self, name: str) -> IO[bytes]:
        file = NamedTemporaryFile()  # noqa: SIM115 It is deleted once nothing holds it.
        async for chunk in self.iterate_chunks(name):
            require_temporary_space(len(chunk))
            await asyncio.to_thread(file.write, chunk)
        file.flush()
        self._cached_files[name] = file
        asyncio.get_running_loop().call_later(
            FILE_CACHE_SECONDS, self._cached_files.pop, name, None
        )
        return file


def _get_size(content: bytes | Path) -> int:
    return len(content) if isinstance(content, bytes) else content.stat().st_size


def _compute_sha256(content: bytes | Path) -> str:
    with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _sync_to_disk(root: str, name: str) -> None:
    """obstore does not fsync, and after a power cut no record may refer to a lost blob."""
    for path in (Path(name), *Path(name).parents):  # Any of its directories may be new.
        file = os.open(root / path, os.O_RDONLY)
        try:
            os.fsync(file)
        finally:
            os.close(file)
