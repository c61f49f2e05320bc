"""Restores a backup into a stopped installation."""

import asyncio
import os
import shutil
from pathlib import Path

from drollery.launcher.data_directory import DataDirectory
from drollery.maintenance import mongo_dump
from drollery.maintenance.backup import Backup, copy_blobs
from drollery.maintenance.connection import is_in_container, open_storage, read_running_settings
from drollery_core.errors import ConflictError
from drollery_core.messaging.jetstream import delete_event_stream
from drollery_core.proto.reflection import SERVICES
from drollery_core.rpc.clients import ServiceClients


def restore_backup(backup: Backup, data: DataDirectory, *, replace: bool) -> list[str]:
    """Restore `backup`, and return the names of the blobs that are missing or damaged in it."""
    backup.verify()
    if asyncio.run(_is_running(data)):
        raise ConflictError("Drollery is running. Stop its services, and then restore.")
    with open_storage(data) as storage:
        if mongo_dump.has_data(storage.database) and not replace:
            raise ConflictError(
                "This installation already has records. Restore into a new directory with --data, "
                "or use --replace to discard them."
            )
        lost = asyncio.run(copy_blobs(backup.read_blob_names(), backup.blobs, storage.blobs))
        # Otherwise the relays would skip new events, whose numbers they have already published.
        if url := os.environ.get("DROLLERY_NATS_URL"):
            ca_file = os.environ.get("DROLLERY_NATS_CA")
            asyncio.run(delete_event_stream(url, Path(ca_file) if ca_file else None))
        else:
            shutil.rmtree(data.get_subdirectory("nats"))
        mongo_dump.restore_database(storage.database, backup.directory)
    return lost


async def _is_running(data: DataDirectory) -> bool:
    if not is_in_container():
        return data.is_in_use()
    clients = ServiceClients(read_running_settings(data))
    try:
        return any(await asyncio.gather(*map(clients.is_ready, SERVICES)))
    finally:
        await clients.close()
