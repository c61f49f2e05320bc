"""A real MongoDB and a real NATS, without the services."""

import secrets

import pytest

from drollery.launcher import binaries, nats
from drollery.launcher.data_directory import DataDirectory
from drollery.launcher.mongodb import MongoDb
from drollery.launcher.supervisor import ProcessSupervisor
from drollery_core.runtime.settings import Settings


@pytest.fixture(scope="session")
def data_directory(tmp_path_factory):
    return DataDirectory(tmp_path_factory.mktemp("servers"))


@pytest.fixture(scope="session")
def settings(data_directory):
    data_directory.clear_scratch()
    supervisor = ProcessSupervisor(data_directory)
    try:
        mongodb = MongoDb(data_directory, supervisor)
        mongodb.start(binaries.find_mongod())
        nats_url = nats.start_server(binaries.find_nats_server(), data_directory, supervisor)
        mongodb.provision()
        yield Settings(
            mongo_url=mongodb.url,
            nats_url=nats_url,
            blobs_url="memory:///",
            service_token=secrets.token_hex(16),
        )
    finally:
        supervisor.stop()
