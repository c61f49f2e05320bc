"""Runs a NATS server with JetStream on loopback."""

import asyncio
import json
import secrets
from pathlib import Path

import nats.errors

from drollery.launcher import ports
from drollery.launcher.data_directory import DataDirectory
from drollery.launcher.supervisor import ProcessSupervisor

PROBE_SECONDS = 10
MAX_STORE_BYTES = 1 << 50
"""By default NATS allows itself only a share of the space that was free when it started."""


def start_server(executable: Path, data: DataDirectory, supervisor: ProcessSupervisor) -> str:
    """Start the server, and return its URL."""
    port, password = ports.find_loopback_port(), secrets.token_hex(32)
    config = {
        "listen": f"{ports.LOOPBACK}:{port}",
        "authorization": {"user": "drollery", "password": password},
        # Relative to the working (scratch) directory, so that no path needs quoting.
        "jetstream": {
            "store_dir": f"../{data.get_subdirectory('nats').name}",
            "max_file": MAX_STORE_BYTES,
        },
    }
    (data.scratch / "nats.conf").write_text(json.dumps(config, indent=1))
    process = supervisor.start("nats", [executable, "--config", "nats.conf"])
    supervisor.wait_until(lambda: ports.is_listening(port))
    url = f"nats://drollery:{password}@{ports.LOOPBACK}:{port}"
    process.is_healthy = lambda: asyncio.run(_is_jetstream_responding(url))
    return url


async def _is_jetstream_responding(url: str) -> bool:
    """After a write fails on a full disk, JetStream hangs or is disabled until NATS restarts."""
    try:
        async with (
            asyncio.timeout(PROBE_SECONDS),
            await nats.connect(url, allow_reconnect=False) as client,
        ):
            await client.jetstream().streams_info()
    except OSError, nats.errors.Error:
        return False
    return True
