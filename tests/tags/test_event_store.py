"""A replica applies no change that a MongoDB failover could roll back."""

import subprocess
from types import SimpleNamespace

import pytest
from pymongo import MongoClient

from drollery.launcher import binaries, ports
from drollery_core.runtime.settings import Settings
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.outline_pb2 import OutlinePart
from drollery_tags.event_store import TagEventStore
from tests.installation import wait_until


@pytest.fixture
def mongo_url(tmp_path):
    """A replica set of one member, with fail points enabled."""
    port = ports.find_loopback_port()
    options = [f"--port={port}", f"--dbpath={tmp_path}", "--replSet=test", "--nounixsocket"]
    command = [binaries.find_mongod(), *options, "--setParameter=enableTestCommands=1"]
    url = f"mongodb://127.0.0.1:{port}/?directConnection=true"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server, MongoClient(url) as client:
        try:
            client.admin.command("replSetInitiate")
            wait_until(lambda: client.admin.command("hello")["isWritablePrimary"], 60)
            yield url
        finally:
            server.kill()


async def stream_empty_outline(_request):
    return OutlinePart()


async def test_a_change_is_applied_only_once_a_majority_has_it(mongo_url):
    secrets = {"mongo_url": mongo_url, "nats_url": "", "service_token": "0" * 16}
    database = MongoDatabase(Settings(**secrets, blobs_url="memory:///"), "tags")
    clients = SimpleNamespace(outline=SimpleNamespace(FollowOutline=stream_empty_outline))
    event_store = TagEventStore(SimpleNamespace(database=database, clients=clients))

    def insert_change(revision, write_concern):
        row = {"_id": str(revision), "number": revision, "revision": revision}
        client.drollery.command(
            "insert", "tags.journal", documents=[row], writeConcern=write_concern
        )

    with MongoClient(mongo_url) as client:
        insert_change(1, {"w": "majority"})
        client.admin.command("configureFailPoint", "disableSnapshotting", mode="alwaysOn")
        insert_change(2, {"w": 1})
        await event_store.load_changes()
        assert event_store.projection.revision == 1

        client.admin.command("configureFailPoint", "disableSnapshotting", mode="off")
        insert_change(3, {"w": "majority"})
        await event_store.sync()
        assert event_store.projection.revision == 3
    database.close()
