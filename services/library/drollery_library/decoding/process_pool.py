"""A pool of decoder subprocesses, so that a crash or a hang fails only one page.

Processes start on demand, and exit after `IDLE_TIMEOUT_SECONDS` without a job.
"""

import asyncio
import json
import os
import signal
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from drollery_core.errors import BY_HTTP_STATUS, InvalidError, UnavailableError
from drollery_core.storage.disk_space import require_temporary_space
from drollery_library.decoding.frames import Frame

COMMAND = (sys.executable, "-P", "-m", "drollery_library.decoding.worker")
IDLE_TIMEOUT_SECONDS = 10
MIN_TIMEOUT_SECONDS, MIN_PIXELS_PER_SECOND = 120, 300_000
"""A job's timeout is this minimum, plus the time for its pixels at this rate."""
MAX_REPLY_BYTES = 4 << 20
PYRAMID_BYTES_PER_PIXEL = 2
"""An estimate of the temporary space for a pyramid's JPEG tiles, which are written twice."""

type Job = tuple[bytes, asyncio.Future[Any]]


class DecoderPool:
    def __init__(self, max_workers: int, niceness: int = 0) -> None:
        self._max_workers, self._niceness = max_workers, niceness
        self._jobs = asyncio.Queue[Job]()
        self._pending_count = 0
        self._workers: set[asyncio.Task[None]] = set()

    async def read_frame_headers(self, scan: Path) -> list[Frame]:
        return [
            Frame(*frame)
            for frame in await self._run("read_frame_headers", MIN_TIMEOUT_SECONDS, scan)
        ]

    async def write_pyramid(self, scan: Path, frame: Frame, target: Path) -> Frame:
        """Write the tile pyramid to `target`, and return the frame with its decoded size."""
        require_temporary_space(frame.width * frame.height * PYRAMID_BYTES_PER_PIXEL)
        return Frame(
            *await self._run("write_pyramid", _compute_timeout(frame), scan, frame.number, target)
        )

    async def write_thumbnail(self, scan: Path, frame: Frame, target: Path, max_side: int) -> None:
        await self._run(
            "write_thumbnail", _compute_timeout(frame), scan, frame.number, target, max_side
        )

    async def close(self) -> None:
        self._max_workers = 0
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)

    async def _run(self, job: str, timeout_seconds: int, *arguments: object) -> Any:
        reply = asyncio.get_running_loop().create_future()
        self._jobs.put_nowait(
            (json.dumps([job, timeout_seconds, arguments], default=str).encode(), reply)
        )
        self._pending_count += 1
        self._start_worker_if_needed()
        try:
            return await reply
        finally:
            self._pending_count -= 1

    def _start_worker_if_needed(self, finished: asyncio.Task[None] | None = None) -> None:
        self._workers -= {finished}
        if not self._jobs.empty() and len(self._workers) < min(
            self._max_workers, self._pending_count
        ):
            worker = asyncio.create_task(self._run_worker())
            worker.add_done_callback(self._start_worker_if_needed)
            self._workers.add(worker)

    async def _run_worker(self) -> None:
        """Feed jobs to one subprocess until it dies or is idle."""
        line, reply = await self._jobs.get()
        process = None
        try:
            with TemporaryDirectory() as temp_directory:
                process = await self._spawn_process(temp_directory)
                while True:
                    response = await _send_job(process, line)
                    if not reply.done():
                        _resolve_reply(reply, *response)
                    line, reply = await asyncio.wait_for(self._jobs.get(), IDLE_TIMEOUT_SECONDS)
        except Exception as error:
            if not reply.done():
                reply.set_exception(error)
        finally:
            if process and process.returncode is None:
                process.kill()
                await process.wait()

    async def _spawn_process(self, temp_directory: str) -> Process:
        process = await asyncio.create_subprocess_exec(
            *COMMAND,
            stdin=PIPE,
            stdout=PIPE,
            limit=MAX_REPLY_BYTES,
            env=os.environ | {"TMPDIR": temp_directory, "VIPS_WARNING": "0"},
        )
        priority = os.getpriority(os.PRIO_PROCESS, 0)
        os.setpriority(os.PRIO_PROCESS, process.pid, priority + self._niceness)
        return process


async def _send_job(process: Process, line: bytes) -> Any:
    assert process.stdin
    assert process.stdout
    if process.returncode is not None:
        raise UnavailableError("A decoder exited while it was idle. Retry the request.")
    with suppress(ConnectionError):
        process.stdin.write(line + b"\n")
        if response := await process.stdout.readline():
            return json.loads(response)
    signal_number = -await process.wait()
    if signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        raise UnavailableError("The decoder was stopped by a signal. Retry the request.")
    if signal_number == signal.SIGALRM:
        raise InvalidError("The file took too long to read. It may be damaged.")
    raise InvalidError("The decoder crashed. The file is damaged, or too large for the memory.")


def _resolve_reply(reply: asyncio.Future[Any], http_status: int | None, value: Any) -> None:
    if http_status:
        reply.set_exception(BY_HTTP_STATUS[http_status](value))
    else:
        reply.set_result(value)


def _compute_timeout(frame: Frame) -> int:
    return MIN_TIMEOUT_SECONDS + frame.width * frame.height // MIN_PIXELS_PER_SECOND
