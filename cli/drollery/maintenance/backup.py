"""A backup directory has a dated database dump for each backup, and one shared blob store."""

import asyncio
import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from drollery.maintenance import mongo_dump
from drollery.maintenance.locking import lock_shared
from drollery_core.errors import InvalidError
from drollery_core.index_replica import snapshots
from drollery_core.storage.blob_store import BlobStore
from drollery_core.storage.mongo import FORMAT_VERSION

MANIFEST, BLOB_LIST = "manifest.json", "blobs.txt"
UNFINISHED_PREFIX = ".unfinished-"
COPY_CONCURRENCY = 8
_BACKED_UP_BLOB_NAME = re.compile(rf"(?!{snapshots.BLOB_PREFIX}/)\S+/[0-9a-f]{{64}}")


@dataclass(frozen=True)
class Backup:
    directory: Path

    @classmethod
    def find(cls, path: Path) -> Backup:
        """Return the backup at `path`, or the latest backup under it."""
        manifests = sorted([*path.glob(MANIFEST), *path.glob(f"[0-9]*/{MANIFEST}")])
        if not manifests:
            raise InvalidError(f"There is no backup in {path}.")
        return cls(manifests[-1].parent.resolve())

    @property
    def blobs(self) -> BlobStore:
        return _open_blob_store(self.directory.parent)

    def read_blob_names(self) -> list[str]:
        return (self.directory / BLOB_LIST).read_text().split()

    def read_manifest(self) -> dict[str, Any]:
        try:
            manifest = json.loads((self.directory / MANIFEST).read_bytes())
        except ValueError as error:
            raise InvalidError(f"The backup's {MANIFEST} is damaged: {error}.") from error
        if not (isinstance(manifest, dict) and isinstance(manifest.get("format"), int)):
            raise InvalidError(f"The backup's {MANIFEST} is damaged: it has no `format`.")
        return {"sha256": {}} | manifest

    def verify(self) -> None:
        manifest = self.read_manifest()
        if manifest["format"] > FORMAT_VERSION:
            raise InvalidError(
                f"This backup is in format {manifest['format']}, and this Drollery reads format "
                f"{FORMAT_VERSION}. Upgrade Drollery."
            )
        if mismatches := manifest["sha256"].items() ^ _compute_checksums(self.directory).items():
            raise InvalidError(f"The backup's {min(mismatches)[0]} does not match its checksum.")


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    """Yield the backup that `Backup.find` returns, and keep it from being pruned meanwhile."""
    with lock_shared(Backup.find(path).directory.parent):
        yield Backup.find(path)


def create_backup(
    database: mongo_dump.RawDatabase, blobs: BlobStore, root: Path
) -> tuple[Backup, list[str]]:
    """Return the new backup, and the names of the blobs that were too damaged to copy.

    A blob is written before the record that refers to it, so the records are copied first.
    """
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    (root / "blobs").mkdir(mode=0o700, exist_ok=True)
    backup_blobs = _open_blob_store(root)
    with lock_shared(root), TemporaryDirectory(dir=root, prefix=UNFINISHED_PREFIX) as temporary:
        staging = Path(temporary)
        mongo_dump.dump_database(database, staging)
        data_format = mongo_dump.read_format(staging)
        backup = Backup(root / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%fZ}")
        copied, damaged = asyncio.run(
            _copy_all_blobs(blobs, backup_blobs, mongo_dump.read_scan_names(staging))
        )
        (staging / BLOB_LIST).write_text("".join(f"{name}\n" for name in copied))
        manifest = {"format": data_format, "sha256": _compute_checksums(staging)}
        (staging / MANIFEST).write_text(json.dumps(manifest, indent=1))
        os.sync()
        staging.rename(backup.directory)
    return backup, damaged


async def copy_blobs(names: Iterable[str], source: BlobStore, target: BlobStore) -> list[str]:
    """Copy the `names` that `target` lacks. Return those that `source` lacks or has damaged."""
    existing = {name async for name, _ in target.list_blobs()}
    pending, failed = (name for name in names if name not in existing), []

    async def copy_pending() -> None:
        failed.extend([name for name in pending if not await target.copy_from(name, source)])

    await asyncio.gather(*(copy_pending() for _ in range(COPY_CONCURRENCY)))
    return failed


async def _copy_all_blobs(
    source: BlobStore, target: BlobStore, scan_names: set[str]
) -> tuple[list[str], list[str]]:
    """Return the copied and the damaged blobs. A deleted blob is in neither list.

    A scan that `source` has lost counts as copied if `target` has it from an earlier
    run, so that pruning retains its only copy.
    """
    names = {name async for name, _ in source.list_blobs() if _BACKED_UP_BLOB_NAME.fullmatch(name)}
    names |= scan_names
    failed = await copy_blobs(names, source, target)
    return sorted(names.difference(failed)), [name for name in failed if await source.exists(name)]


def _open_blob_store(root: Path) -> BlobStore:
    if not (root / "blobs").is_dir():
        raise InvalidError(f"{root} lacks the directory `blobs`, which all its backups share.")
    return BlobStore((root / "blobs").resolve().as_uri())


def compute_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _compute_checksums(directory: Path) -> dict[str, str]:
    paths = [*directory.glob("*.bson"), *directory.glob(BLOB_LIST)]
    return {path.name: compute_checksum(path) for path in paths}
