"""Snapshots of an index in the blob store, so that a new replica need not read every descriptor."""

import asyncio
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from drollery_core.index_replica.npz import read_npz, write_npz
from drollery_core.index_replica.state import IndexState
from drollery_core.messaging.jetstream import EVENT_RETENTION
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.runtime.logging import log
from drollery_core.storage.blob_store import BlobStore
from drollery_core.storage.disk_space import require_temporary_space
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.search_pb2 import Snapshot

MAX_AGE = EVENT_RETENTION - timedelta(days=1)
"""After this, the events that follow a snapshot may have expired."""
REFRESH_AGE = MAX_AGE / 4
BLOB_PREFIX = "snapshots"


class SnapshotStore:
    def __init__(self, database: MongoDatabase, blob_store: BlobStore, service: str) -> None:
        self._records = database.get_collection("snapshots", Snapshot)
        self._blob_store = blob_store
        self._prefix = f"{BLOB_PREFIX}/{service}"
        self._unusable_blob = ""

    async def find_compatible_snapshot(self, version_key: str) -> Snapshot | None:
        snapshot = await self._get_latest()
        return (
            snapshot if snapshot.stamp == version_key and _compute_age(snapshot) < MAX_AGE else None
        )

    async def restore(self, state: IndexState) -> bool:
        """Fill an empty `state`. If this returns False, `state` must be discarded."""
        if not (snapshot := await self.find_compatible_snapshot(state.version_key)):
            return False
        state.last_event_number = snapshot.position
        try:
            async with self._blob_store.open_local_path(snapshot.blob) as path:
                await asyncio.to_thread(lambda: state.restore(read_npz(path)))
        except Exception as error:  # The index can always be rebuilt from the descriptors.
            log.warning("the snapshot is unusable", blob=snapshot.blob, error=repr(error))
            self._unusable_blob = snapshot.blob
            return False
        live_count, row_count = state.row_counts
        if row_count > 2 * live_count + 1000:
            log.info("most of the snapshot's rows are deleted")
            self._unusable_blob = snapshot.blob
            return False
        return True

    async def write_if_stale(self, state: IndexState) -> None:
        """Keep the previous snapshot until the next write, because a replica may be reading it."""
        latest, version_key = await self._get_latest(), state.version_key
        is_same = (latest.stamp, latest.position) == (version_key, state.last_event_number)
        is_fresh = (
            is_same and latest.blob != self._unusable_blob and _compute_age(latest) < REFRESH_AGE
        )
        if is_fresh or not state.is_serializable:
            return
        snapshot = Snapshot(
            id="latest",
            stamp=version_key,
            position=state.last_event_number,
            create_time=create_timestamp(),
        )
        arrays = state.to_arrays()
        await self._blob_store.delete_prefix(self._prefix, keep=latest.blob)
        require_temporary_space(sum(array.nbytes for array in arrays.values()))
        with TemporaryDirectory() as directory:
            path = Path(directory, "snapshot.npz")
            await asyncio.to_thread(write_npz, path, arrays)
            snapshot.blob = await self._blob_store.put(self._prefix, path)
        await self._records.upsert(snapshot)
        self._unusable_blob = ""
        log.info("wrote a snapshot", position=snapshot.position)

    async def _get_latest(self) -> Snapshot:
        return await self._records.find_one({}) or Snapshot()


def _compute_age(snapshot: Snapshot) -> timedelta:
    return datetime.now(UTC) - snapshot.create_time.ToDatetime(UTC)
