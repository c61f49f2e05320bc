"""Unpacks a release's archive as if the release had stopped a moment ago.

Tokens, sessions, undo records and deleted documents expire. So every stored time, and every time in
the recorded replies, is moved forward by the archive's age. Nothing else in a row is changed.
"""

import asyncio
import json
import re
import tarfile
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import nats
from pymongo import MongoClient, ReplaceOne

from drollery.launcher import binaries
from drollery.launcher import nats as nats_server
from drollery.launcher.data_directory import DataDirectory
from drollery.launcher.mongodb import MongoDb
from drollery.launcher.supervisor import ProcessSupervisor
from drollery_core.messaging.jetstream import STREAM_NAME
from tests.history import History
from tests.recovery import restore_backup

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")


@dataclass
class ReleasedData:
    directory: Path
    history: History
    replies: dict
    age: timedelta

    def prepare_data_directory(self):
        """Return the release's own data directory, in which all events have expired.

        Only migrations can then upgrade it, since a new consumer receives no old event.
        """
        data_directory = self.directory / "data"
        with _start_mongodb(data_directory) as (database, supervisor):
            _adjust_stored_times(database, self.age)
            for name in database.list_collection_names(filter={"name": {"$regex": r"\.outbox$"}}):
                database[name].delete_many({})
            url = nats_server.start_server(
                binaries.find_nats_server(), DataDirectory(data_directory), supervisor
            )
            asyncio.run(_purge_stream(url))
        return data_directory

    def restore_data_directory(self):
        """Return a data directory restored from the release's backup, with all its events."""
        data_directory = self.directory / "restored"
        restore_backup(self.directory / "backups", data_directory)
        with _start_mongodb(data_directory) as (database, _):
            _adjust_stored_times(database, self.age)
        return data_directory


def unpack_released_data(data_format, directory):
    with tarfile.open(Path(__file__).with_name(f"format_{data_format}.tar.xz")) as archive:
        archive.extractall(directory, filter="data")
    recording = json.loads((directory / "recording.json").read_text())
    age = datetime.now(UTC) - datetime.fromisoformat(recording["time"])
    age -= timedelta(microseconds=age.microseconds)
    replies = _TIMESTAMP.sub(
        lambda match: (datetime.fromisoformat(match[0]) + age).isoformat(),
        json.dumps(recording["replies"]),
    )
    return ReleasedData(directory, History(**recording["history"]), json.loads(replies), age)


@contextmanager
def _start_mongodb(data_directory):
    data = DataDirectory(data_directory)
    data.clear_scratch()
    supervisor = ProcessSupervisor(data)
    try:
        mongodb = MongoDb(data, supervisor)
        mongodb.start(binaries.find_mongod())
        mongodb.provision()
        with MongoClient(mongodb.url, w="majority") as client:
            # Its first pass comes 60 s after the start.
            client.admin.command("setParameter", ttlMonitorEnabled=False)
            yield client["drollery"], supervisor
    finally:
        supervisor.stop()


def _adjust_stored_times(database, age):
    def adjust_times(value):
        if isinstance(value, dict):
            return {key: adjust_times(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(adjust_times, value))
        return value + age if isinstance(value, datetime) else value

    for name in database.list_collection_names():
        rows = [(row, adjust_times(row)) for row in database[name].find()]
        if writes := [ReplaceOne({"_id": old["_id"]}, new) for old, new in rows if new != old]:
            database[name].bulk_write(writes)


async def _purge_stream(url):
    async with await nats.connect(url) as client:
        await client.jetstream().purge_stream(STREAM_NAME)
