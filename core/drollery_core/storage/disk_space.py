"""Keeps a reserve free on each disk, because MongoDB aborts when it cannot write."""

import math
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir

from drollery_core.errors import StorageFullError

MEGABYTE = 1024 * 1024
RESERVE_MEGABYTES = int(os.environ.get("DROLLERY_DISK_RESERVE_MB") or 500)
"""The default has room for MongoDB's oplog (256 MB on one machine) and two more journal files."""


@dataclass(frozen=True)
class DiskUsage:
    contents: str
    """What the disk holds, for messages."""
    free_bytes: int
    total_bytes: int

    @property
    def is_full(self) -> bool:
        return not self.has_space(0)

    def has_space(self, byte_count: int) -> bool:
        return self.free_bytes - byte_count >= RESERVE_MEGABYTES * MEGABYTE

    def require_space(self, byte_count: int = 0) -> None:
        """Raise StorageFullError if writing `byte_count` bytes would use part of the reserve."""
        if not self.has_space(byte_count):
            raise StorageFullError(self.describe_shortage(byte_count))

    def describe_shortage(self, byte_count: int = 0) -> str:
        required_megabytes = RESERVE_MEGABYTES + math.ceil(byte_count / MEGABYTE)
        return (
            f"The disk for {self.contents} is full: {self.free_bytes // MEGABYTE:,} MB is free, "
            f"and {required_megabytes:,} MB is required. Free some space on it."
        )


def measure_disk(directory: str | Path, contents: str) -> DiskUsage:
    usage = shutil.disk_usage(directory)
    return DiskUsage(contents, usage.free, usage.total)


def measure_temporary_disk() -> DiskUsage:
    """Under `drollery up`, temporary files are in the data directory, beside the database."""
    return measure_disk(gettempdir(), "temporary files")


def require_temporary_space(byte_count: int) -> None:
    measure_temporary_disk().require_space(byte_count)
