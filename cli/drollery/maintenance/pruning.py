"""Deletes an installation's old backups, and the blobs that no remaining backup lists.

A backup is renamed before its files are deleted, and blobs are deleted last. So every backup that
an interrupted run leaves is complete, and the next run deletes the rest.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from drollery.maintenance import mongo_dump
from drollery.maintenance.backup import (
    BLOB_LIST,
    MANIFEST,
    UNFINISHED_PREFIX,
    Backup,
    compute_checksum,
)
from drollery.maintenance.locking import lock_exclusive
from drollery_core.errors import InvalidError
from drollery_core.storage.mongo import FORMAT_VERSION

DELETING_PREFIX = ".deleting-"
_DATED_NAME = re.compile(r"\d{4}-\d\d-\d\dT\d{6}\.\d{6}Z")
_BLOB_FILE_NAME = re.compile(r"[0-9a-f]{64}(#\d+)?")
"""obstore adds the suffix while it writes a file."""


@dataclass(frozen=True)
class PruneResult:
    backups: list[Path]
    blob_count: int


def prune_backups(latest: Backup, keep_count: int) -> PruneResult:
    """Delete the backups that are older than the newest `keep_count` intact ones.

    `latest` is the backup just made. Renamed backups, and those of another installation, are
    neither counted nor deleted.
    """
    root = latest.directory.parent
    with lock_exclusive(root):
        paths = (path for name in (MANIFEST, BLOB_LIST) for path in root.glob(f"[!.]*/{name}"))
        backups = [Backup(path) for path in sorted({path.parent for path in paths}, reverse=True)]
        if latest not in backups:  # An overlapping run has pruned it, and all before it.
            return PruneResult([], 0)
        expired = list(_select_expired(backups, latest, keep_count))
        retained = (backup for backup in backups if backup not in expired)
        referenced = {name for backup in retained for name in _read_blob_names(backup)}
        for backup in reversed(expired):
            backup.directory.rename(root / f"{DELETING_PREFIX}{backup.directory.name}")
        os.sync()
        for prefix in (DELETING_PREFIX, UNFINISHED_PREFIX):
            for directory in root.glob(f"{prefix}*"):
                shutil.rmtree(directory)
        blob_count = _delete_unreferenced_blobs(root / "blobs", referenced)
    return PruneResult([backup.directory for backup in reversed(expired)], blob_count)


def _select_expired(backups: list[Backup], latest: Backup, keep_count: int) -> Iterator[Backup]:
    """`backups` is newest first. `latest` is retained even if the clock was set back."""
    museum_ids, intact_count = mongo_dump.read_museum_ids(latest.directory), 0
    for backup in backups:
        is_dated = _DATED_NAME.fullmatch(backup.directory.name)
        if not (is_dated and museum_ids & mongo_dump.read_museum_ids(backup.directory)):
            continue
        if intact_count < keep_count:
            intact_count += _is_intact(backup)
        elif backup != latest:
            yield backup


def _is_intact(backup: Backup) -> bool:
    try:
        backup.verify()
    except InvalidError, OSError:
        return False
    return all(
        (backup.directory.parent / "blobs" / name).is_file() for name in backup.read_blob_names()
    )


def _read_blob_names(backup: Backup) -> list[str]:
    """Raise InvalidError unless the list is verified, since blobs that it omits are deleted."""
    try:
        manifest = backup.read_manifest()
        if manifest["format"] > FORMAT_VERSION:
            raise InvalidError(f"It is in format {manifest['format']}. Upgrade Drollery.")
        if manifest["sha256"].get(BLOB_LIST) != compute_checksum(backup.directory / BLOB_LIST):
            raise InvalidError(f"Its {BLOB_LIST} is damaged.")
        return backup.read_blob_names()
    except (InvalidError, OSError) as error:
        raise InvalidError(
            f"Nothing was pruned, because the blobs that {backup.directory} needs are unknown. "
            f"Repair or delete that backup. {error}"
        ) from error


def _delete_unreferenced_blobs(blob_root: Path, referenced: set[str]) -> int:
    deleted_count = 0
    for directory, _, file_names in blob_root.walk(top_down=False):
        for path in (directory / name for name in filter(_BLOB_FILE_NAME.fullmatch, file_names)):
            if path.relative_to(blob_root).as_posix() not in referenced:
                path.unlink()
                deleted_count += 1
        if directory != blob_root:
            with suppress(OSError):  # It is not empty.
                directory.rmdir()
    return deleted_count
