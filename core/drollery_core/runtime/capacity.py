"""Pauses uploads and page processing while storage is full. Reads, edits and erasure continue."""

import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from google.protobuf.message import Message
from prometheus_client import Gauge

from drollery_core.errors import StorageFullError
from drollery_core.messaging.consumer import Subscription
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.storage.blob_store import BlobStore
from drollery_core.storage.disk_space import DiskUsage, measure_temporary_disk
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.events_pb2 import ItemQueued, PageAdded, PageQueued, PicturesChanged
from drollery_core.stubs.status_pb2 import StorageShortage

BULK_EVENTS = (ItemQueued, PageAdded, PageQueued, PicturesChanged)
"""Their shared consumers store scans, pyramids, descriptors and glyphs."""
DATABASE_CACHE_SECONDS = 2
SHORTAGE_REFRESH_SECONDS, SHORTAGE_LIFETIME = 10, timedelta(seconds=30)

_free_bytes = Gauge("drollery_disk_free_bytes", "Free space on a disk", ["disk"])


class Capacity:
    def __init__(self, database: MongoDatabase, blob_store: BlobStore) -> None:
        self._database = database
        self._blob_store = blob_store
        self._shortages = database.get_collection("shortages", StorageShortage, shared=True)
        self._database_usage: DiskUsage | None = None
        self._database_expiry = 0.0

    async def measure_disks(self) -> dict[str, DiskUsage]:
        """Return each disk by name. `blobs` is absent for S3, which reports no free space."""
        disks = {
            "database": await self._measure_database_disk(),
            "blobs": self._blob_store.measure_disk(),
            "temporary": measure_temporary_disk(),
        }
        measured = {name: usage for name, usage in disks.items() if usage}
        for name, usage in measured.items():
            _free_bytes.labels(name).set(usage.free_bytes)
        return measured

    async def require_space(self) -> None:
        for usage in (await self.measure_disks()).values():
            usage.require_space()

    async def find_shortage(self) -> str:
        """Return why uploads are refused or work is paused in any process, or ""."""
        for usage in (await self.measure_disks()).values():
            if usage.is_full:
                return usage.describe_shortage()
        recent = {"update_time": {"$gt": datetime.now(UTC) - SHORTAGE_LIFETIME}}
        shortage = await self._shortages.find_one(recent)
        return shortage.message if shortage else ""

    def wrap_subscription[E: Message](
        self, subscription: Subscription[E], service: str
    ) -> Subscription[E]:
        """Make a consumer of BULK_EVENTS wait for space, and publish the cause while it waits.

        The gateway cannot itself see another container's disk, a bucket's quota, or that one large
        scan does not fit.
        """
        if subscription.broadcast_since or subscription.event_type not in BULK_EVENTS:
            return subscription
        shortage_id = f"{service}-{subscription.name}"
        report_time: float | None = None

        async def handle_event(event: E) -> None:
            nonlocal report_time
            try:
                await self.require_space()
                await subscription.handle(event)
            except StorageFullError as error:
                if not report_time or time.monotonic() - report_time > SHORTAGE_REFRESH_SECONDS:
                    report_time = time.monotonic()
                    await self._shortages.upsert(
                        StorageShortage(
                            id=shortage_id, message=str(error), update_time=create_timestamp()
                        )
                    )
                raise
            if report_time:
                report_time = None
                await self._shortages.delete({"_id": shortage_id})

        return replace(subscription, handle=handle_event)

    async def _measure_database_disk(self) -> DiskUsage | None:
        if time.monotonic() >= self._database_expiry:
            self._database_usage = await self._database.measure_disk()
            self._database_expiry = time.monotonic() + DATABASE_CACHE_SECONDS
        return self._database_usage
