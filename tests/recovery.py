"""Event replay, backup and restore of a running `Installation`."""

import asyncio
import json
import time
import zlib
from contextlib import contextmanager, suppress
from typing import NamedTuple

import bson
import nats
from nats.js.errors import NotFoundError

from drollery.launcher.data_directory import DataDirectory
from drollery_core.messaging.jetstream import STREAM_NAME, delete_event_stream
from tests.installation import Installation, run_command, wait_until

DRAIN_TIMEOUT_SECONDS = 300


class RegisteredConsumer(NamedTuple):
    name: str
    fact: str
    shared: bool
    """True if it has one NATS consumer for each museum, false if one for each replica."""


def list_consumers(installation):
    """Return the consumers that the services registered, as their logs report them."""
    entries = (
        json.loads(line)
        for path in (installation.data / "logs").glob("*.log")
        for line in path.read_text(errors="replace").splitlines()
        if '"consumer started"' in line
    )
    return {RegisteredConsumer(e["consumer"], e["fact"], e["shared"]) for e in entries}


def replay_events(installation):
    """Delete the NATS stream, and wait until every consumer has handled its events again.

    The relays republish their whole outboxes, as they do after a restore or the loss of NATS.
    """
    wait_until_drained(installation)
    stream_directory = installation.data / "nats/jetstream/$G/streams" / STREAM_NAME
    # NATS 2.9 removes a stream's files after it replies, so no service may recreate it earlier.
    with _pause_services(installation):
        asyncio.run(delete_event_stream(_get_nats_url(installation)))
        wait_until(lambda: not stream_directory.exists())
    wait_until_drained(installation)


def wait_until_drained(installation):
    """Wait until every outbox row is published, and every consumer has acknowledged its events."""

    async def poll_backlog(database):
        deadline = time.monotonic() + DRAIN_TIMEOUT_SECONDS
        async with await nats.connect(_get_nats_url(installation)) as client:
            while True:
                numbers = _read_last_event_numbers(database)
                backlog = await _list_backlog(client.jetstream(), numbers, consumers)
                if not backlog and numbers == _read_last_event_numbers(database):
                    return
                assert time.monotonic() < deadline, f"Not drained: {backlog}"
                await asyncio.sleep(0.2)

    consumers = list_consumers(installation)
    assert consumers, "The logs name no consumer."
    with installation.open_database() as database:
        asyncio.run(poll_backlog(database))


def read_rows(installation):
    """Return the rows of every collection by `_id`, without the indexes' periodic snapshots."""
    with installation.open_database() as database:
        names = [n for n in database.list_collection_names() if not n.endswith(".snapshots")]
        rows = {name: {str(row["_id"]): row for row in database[name].find()} for name in names}
    return {name: rows[name] for name in sorted(rows) if rows[name]}


def create_backup(installation, backup_root, *arguments):
    """Run `drollery backup`, which must succeed, and return its JSON report."""
    result = run_command("backup", backup_root, "--data", installation.data, "--json", *arguments)
    assert result.returncode == 0, result.stdout + result.stderr
    return json.loads(result.stdout)


def restore_backup(backup_root, data_directory):
    result = run_command("restore", backup_root, "--data", data_directory)
    assert result.returncode == 0, result.stdout + result.stderr


@contextmanager
def start_restored_copy(installation, directory):
    """Back up `installation`, restore it under `directory`, and yield the drained copy.

    The copy has another URL and administrator's token. The members' tokens remain valid.
    """
    create_backup(installation, directory / "backups")
    restore_backup(directory / "backups", directory / "data")
    with Installation(directory / "data", "--no-models") as restored:
        wait_until_drained(restored)
        yield restored


def _get_nats_url(installation):
    return DataDirectory(installation.data).read_runtime_env()["DROLLERY_NATS_URL"]


@contextmanager
def _pause_services(installation):
    processes = [
        child for child in installation.list_child_processes() if "serve" in child.cmdline()
    ]
    try:
        for process in processes:
            process.suspend()
        yield
    finally:
        for process in processes:
            process.resume()


def _read_last_event_numbers(database):
    return {
        name.removesuffix(".outbox"): row["number"]
        for name in database.list_collection_names()
        if name.endswith(".outbox") and (row := database[name].find_one(sort=[("number", -1)]))
    }


async def _list_backlog(jetstream, last_numbers, consumers):
    """Return the names of the relays and NATS consumers that have events left."""
    try:
        for service, number in last_numbers.items():
            bookmark = await jetstream.get_last_msg(STREAM_NAME, f"bookmarks.{service}")
            if int(bookmark.data) < number:
                return [f"the relay of {service}"]
        subjects = (
            await jetstream.stream_info(STREAM_NAME, f"{STREAM_NAME}.>")
        ).state.subjects or {}
    except NotFoundError:
        return ["the stream or a bookmark"]
    pending_counts = {}
    while batch := await jetstream.consumers_info(STREAM_NAME, offset=len(pending_counts)):
        pending_counts |= {info.name: info.num_pending + info.num_ack_pending for info in batch}
    backlog = []
    for consumer in consumers:
        if consumer.shared:
            prefix = f"{STREAM_NAME}.{consumer.fact}."
            museums = [s.removeprefix(prefix) for s in subjects if s.startswith(prefix)]
            names = [f"{consumer.name}-{museum}" for museum in museums]
        else:
            # An earlier process's consumer remains for a minute. The ids sort by time of creation.
            replica_names = (
                name for name in pending_counts if name.rpartition("-")[0] == consumer.name
            )
            names = [max(replica_names, default=consumer.name)]
        backlog += [name for name in names if pending_counts.get(name) != 0]
    return backlog


def search_backup(backup_directory, texts):
    """Return "<text> in <file>" for each of `texts` in a backup's rows or blobs, in any case."""
    blob_names = (backup_directory / "blobs.txt").read_text().split()
    contents = {
        name: (backup_directory.parent / "blobs" / name).read_bytes() for name in blob_names
    }
    for path in backup_directory.glob("*.bson"):
        content = path.read_bytes()
        contents[path.name] = content + b"".join(_decompress_values(bson.decode_all(content)))
    return [
        f"{text} in {name}"
        for name, content in contents.items()
        for text in texts
        if text.lower().encode() in content.lower()
    ]


def _decompress_values(value):
    """Yield the content of each zlib stream in `value`, such as a catalogue record."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _decompress_values(item)
    elif isinstance(value, bytes):
        with suppress(zlib.error):
            yield zlib.decompress(value)
