"""Starts and stops MongoDB, NATS and the services on one machine."""

import errno
import os
import secrets
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from drollery.client import Client
from drollery.launcher import binaries, nats, ports
from drollery.launcher.data_directory import DataDirectory
from drollery.launcher.mongodb import MongoDb
from drollery.launcher.supervisor import ProcessSupervisor
from drollery_core.errors import DrolleryError
from drollery_core.proto.reflection import SERVICES
from drollery_core.storage.model_download import ModelsUnavailableError, download_weights

WORKER_SERVICES = ("features", "segmentation")
"""These run in a separate low-priority process, to keep query latency low."""
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass(frozen=True)
class StackOptions:
    host: str
    port: int
    models: Path | None
    use_models: bool


@contextmanager
def run_stack(
    data: DataDirectory, options: StackOptions, report: Callable[[str], None]
) -> Iterator[Client]:
    """Start everything, and yield a client with the administrator's token."""
    with (
        _lock_and_supervise(data) as supervisor,
        _start_services(data, options, supervisor) as client,
    ):
        supervisor.supervise_processes(report)
        yield client


@contextmanager
def run_storage_only(data: DataDirectory) -> Iterator[dict[str, str]]:
    """Start only MongoDB, and yield the environment variables of the database and the blobs."""
    with _lock_and_supervise(data) as supervisor:
        yield _start_storage(data, supervisor)


@contextmanager
def _lock_and_supervise(data: DataDirectory) -> Iterator[ProcessSupervisor]:
    """Inside this context, each of `STOP_SIGNALS` raises KeyboardInterrupt."""
    with data.hold_lock():
        supervisor = ProcessSupervisor(data)
        for signal_number in STOP_SIGNALS:
            signal.signal(signal_number, signal.default_int_handler)
        try:
            supervisor.kill_orphans()
            data.clear_scratch()
            yield supervisor
        finally:
            for signal_number in STOP_SIGNALS:
                signal.signal(signal_number, signal.SIG_IGN)
            supervisor.stop()
            data.clear_scratch()


def _start_services(
    data: DataDirectory, options: StackOptions, supervisor: ProcessSupervisor
) -> Client:
    port = _require_free_port(options.host, options.port)
    env = {
        "DROLLERY_HOST": options.host,
        "DROLLERY_PORT": str(port),
        "DROLLERY_ADMIN_TOKEN": os.environ.get("DROLLERY_ADMIN_TOKEN") or secrets.token_hex(32),
        "DROLLERY_SERVICE_TOKEN": secrets.token_hex(32),
        # Relative, because a socket path is limited to about 100 bytes.
        "DROLLERY_SERVICE_ADDRESS": "unix:{service}.socket",
        "DROLLERY_LISTEN_ADDRESS": "unix:{service}.socket",
        "DROLLERY_SNAPSHOT_SECONDS": os.environ.get("DROLLERY_SNAPSHOT_SECONDS") or "600",
        **_prepare_models(options),
        **_start_storage(data, supervisor),
    }
    if not os.environ.get("DROLLERY_NATS_URL"):
        env["DROLLERY_NATS_URL"] = nats.start_server(binaries.find_nats_server(), data, supervisor)

    serve = [sys.executable, "-P", "-m", "drollery", "serve"]
    supervisor.start("workers", ["nice", *serve, *WORKER_SERVICES], **env)
    supervisor.start(
        "services", [*serve, *(s for s in SERVICES if s not in WORKER_SERVICES)], **env
    )
    client = Client(_build_url(options.host, port), env["DROLLERY_ADMIN_TOKEN"])
    data.write_runtime_env({**os.environ, **env, "DROLLERY_URL": client.url})
    supervisor.wait_until(client.is_ready)
    return client


def _start_storage(data: DataDirectory, supervisor: ProcessSupervisor) -> dict[str, str]:
    if not (url := os.environ.get("DROLLERY_MONGO_URL")):
        mongodb = MongoDb(data, supervisor)
        mongodb.start(binaries.find_mongod())
        mongodb.provision()
        url = mongodb.url
    blobs = os.environ.get("DROLLERY_BLOBS_URL") or data.get_subdirectory("blobs").as_uri()
    return {"DROLLERY_MONGO_URL": url, "DROLLERY_BLOBS_URL": blobs}


def _prepare_models(options: StackOptions) -> dict[str, str]:
    """Download the weights in this process, so that the user sees the progress."""
    if not options.use_models:
        return {"DROLLERY_USE_MODELS": "false"}
    try:
        download_weights(options.models)
    except ModelsUnavailableError as error:
        raise DrolleryError(f"{error} Or run without the networks, with --no-models.") from error
    return {"DROLLERY_MODELS": str(options.models.resolve())} if options.models else {}


def _require_free_port(host: str, port: int) -> int:
    try:
        return ports.check_port(host, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise DrolleryError(
                f"Port {port} is taken by another program. Choose another with --port."
            ) from error
        raise DrolleryError(
            f"Drollery cannot listen on {host}, port {port}: {error.strerror}. "
            "Check --host and --port."
        ) from error


def _build_url(host: str, port: int) -> str:
    host = {"0.0.0.0": ports.LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
