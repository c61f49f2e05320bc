"""Starts further search replicas beside a running installation, and calls them over gRPC."""

import subprocess
from contextlib import contextmanager

import grpc

from drollery.launcher.data_directory import DataDirectory
from drollery_core.rpc.server import CALLER_KEY, MESSAGE_LIMIT, TOKEN_KEY
from drollery_core.runtime.settings import read_settings
from drollery_core.stubs.api_pb2 import ROLE_SERVICE, Caller
from drollery_core.stubs.search_pb2_grpc import SearchServiceStub
from tests.installation import COMMAND


def find_service_process(installation, service):
    return next(
        child for child in installation.list_child_processes() if service in child.cmdline()
    )


def read_service_settings(installation):
    """Return the launcher's service settings, with absolute socket addresses."""
    directory = DataDirectory(installation.data)
    address = {"DROLLERY_SERVICE_ADDRESS": f"unix:{directory.scratch}/{{service}}.socket"}
    return read_settings(directory.read_runtime_env() | address)


class ReplicaClient:
    def __init__(self, settings, name="search", stub=SearchServiceStub):
        address = settings.service_address.format(service=name)
        options = [MESSAGE_LIMIT, ("grpc.max_reconnect_backoff_ms", 100)]
        self.channel = grpc.insecure_channel(address, options)
        self._stub = stub(self.channel)
        self._token = settings.service_token.get_secret_value()

    def call(self, method, request, caller=None):
        caller = caller or Caller(role=ROLE_SERVICE)
        metadata = ((TOKEN_KEY, self._token), (CALLER_KEY, caller.SerializeToString()))
        return getattr(self._stub, method)(request, metadata=metadata, timeout=60)


@contextmanager
def start_search_replica(installation, log, **env):
    """Run `drollery serve search`, logging to `log`, and yield a client once it is ready."""
    first = find_service_process(installation, "search")
    overrides = {
        "DROLLERY_LISTEN_ADDRESS": "unix:another.socket",
        "DROLLERY_SNAPSHOT_SECONDS": "0",
    }
    with log.open("w") as file:
        process = subprocess.Popen(
            [*COMMAND, "serve", "search"],
            env=first.environ() | overrides | env,
            cwd=first.cwd(),
            stdout=file,
            stderr=file,
        )
    node = ReplicaClient(read_service_settings(installation), "another")
    try:
        grpc.channel_ready_future(node.channel).result(120)
        node.pid = process.pid
        yield node
    finally:
        node.channel.close()
        process.terminate()
        process.wait(60)
