"""Starts the launcher's child processes, restarts those that exit, and kills orphans."""

import os
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from drollery.launcher.data_directory import DataDirectory
from drollery_core.errors import DrolleryError
from drollery_core.storage.disk_space import DiskUsage, measure_disk

OWNER_VARIABLE = "DROLLERY_CHILD_OF"
"""Set in each child's environment, to identify the orphans of a killed launcher."""
STOP_TIMEOUT_SECONDS = 15
START_TIMEOUT_SECONDS = 600
"""Database recovery after a crash, and loading a large index, can both take minutes."""
MAX_LOG_BYTES = 20 * 1024**2
FULL_DISK_RESTART_SECONDS = 15
"""The minimum interval between restarts of a child while the disk is full."""


class ManagedProcess:
    def __init__(
        self, name: str, command: Sequence[str | Path], env: Mapping[str, str], data: DataDirectory
    ) -> None:
        self.name = name
        self.log = data.get_subdirectory("logs") / f"{name}.log"
        self.is_healthy: Callable[[], bool] = lambda: True
        """Called while the disk is full, and once after. False restarts the process."""
        self._command, self._env, self._cwd = command, env, data.scratch
        self.start()

    def start(self) -> None:
        self.start_time = time.monotonic()
        if self.log.exists() and self.log.stat().st_size > MAX_LOG_BYTES:
            self.log.replace(self.log.with_suffix(".old"))
        with self.log.open("ab") as log:
            try:
                self.process = subprocess.Popen(
                    self._command,
                    env=self._env,
                    cwd=self._cwd,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                )
            except OSError as error:
                raise DrolleryError(f"{self.name} would not start: {error}.") from error

    def require_running(self) -> None:
        if (status := self.process.poll()) is not None:
            if (disk := _measure_data_disk(self._cwd)).is_full:
                raise DrolleryError(f"{self.name} would not start. {disk.describe_shortage()}")
            last_lines = self.log.read_text(errors="replace").splitlines()[-5:]
            raise DrolleryError(
                f"{self.name} would not start (exit status {status}). Its log is {self.log}, "
                "which ends:\n" + "\n".join(line[:400] for line in last_lines)
            )

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(STOP_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


class ProcessSupervisor:
    """Use it only while holding the data directory's lock."""

    def __init__(self, data: DataDirectory) -> None:
        self._data = data
        self._owner_id = "{0.st_dev}:{0.st_ino}".format(data.root.stat())
        self._children: list[ManagedProcess] = []
        self._stopping = threading.Event()
        self._lock = threading.Lock()

    def kill_orphans(self) -> None:
        """Kill an earlier launcher's children. They are crash-safe, so they get no grace period."""
        orphans = [
            process
            for process in psutil.process_iter(["environ"])
            if (process.info["environ"] or {}).get(OWNER_VARIABLE) == self._owner_id
        ]
        for orphan in orphans:
            with suppress(psutil.NoSuchProcess):
                orphan.kill()
        self.wait_until(lambda: all(map(_has_exited, orphans)))

    def start(self, name: str, command: Sequence[str | Path], **env: str) -> ManagedProcess:
        env = {
            **os.environ,
            **env,
            OWNER_VARIABLE: self._owner_id,
            "TMPDIR": str(self._data.scratch),
        }
        self._children.append(ManagedProcess(name, command, env, self._data))
        return self._children[-1]

    def stop_process(self, child: ManagedProcess) -> None:
        child.stop()
        self._children.remove(child)

    def wait_until(self, condition: Callable[[], bool]) -> None:
        """Poll `condition`. Raise DrolleryError as soon as a child exits."""
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while not condition():
            for child in self._children:
                child.require_running()
            if time.monotonic() > deadline:
                raise DrolleryError(
                    f"Drollery was not ready after {START_TIMEOUT_SECONDS} seconds. "
                    f"Its logs are in {self._data.get_subdirectory('logs')}."
                )
            time.sleep(0.05)

    def supervise_processes(self, report: Callable[[str], None]) -> None:
        """Restart children that have exited, and report when the disk becomes full or usable."""

        def report_safely(message: str) -> None:
            with suppress(OSError):  # Standard error may be a file on the full disk.
                report(message)

        def watch_children() -> None:
            was_full = False
            while not self._stopping.wait(1):
                disk = _measure_data_disk(self._data.root)
                if disk.is_full and not was_full:
                    report_safely(f"{disk.describe_shortage()} Until then, uploads are refused.")
                elif was_full and not disk.is_full:
                    report_safely("The disk has free space again. Uploads and processing resume.")
                with self._lock:
                    for child in self._children:
                        if not self._stopping.is_set():
                            _restart_if_failed(child, disk, report_safely, check_health=was_full)
                was_full = disk.is_full

        threading.Thread(target=watch_children, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        with self._lock:
            for child in reversed(self._children):
                child.stop()
        self.kill_orphans()


def _measure_data_disk(directory: Path) -> DiskUsage:
    return measure_disk(directory, "the data folder")


def _restart_if_failed(
    child: ManagedProcess, disk: DiskUsage, report: Callable[[str], None], *, check_health: bool
) -> None:
    if disk.is_full and time.monotonic() - child.start_time < FULL_DISK_RESTART_SECONDS:
        return
    if child.process.poll() is None:
        if not check_health or child.is_healthy():
            return
        child.process.kill()
        child.process.wait()
    cause = disk.describe_shortage() if disk.is_full else f"See {child.log}"
    report(f"{child.name} stopped, and is starting again. {cause}")
    try:
        child.start()
    except (DrolleryError, OSError) as error:
        report(str(error))


def _has_exited(process: psutil.Process) -> bool:
    """A killed process holds its ports and files until its last thread has exited."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True
