"""The data directory of a single-machine installation."""

import json
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from drollery_core.errors import DrolleryError

LOCK_FILE = "drollery.lock"


class DataDirectory:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()
        self.scratch = self.root / "drollery-scratch"
        """Holds sockets and temporary files. It is emptied at every start and stop."""

    def get_subdirectory(self, name: str) -> Path:
        """Return the subdirectory `name`, which is created readable only by its owner."""
        path = self.root / name
        path.mkdir(mode=0o700, exist_ok=True)
        return path

    @contextmanager
    def hold_lock(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / LOCK_FILE)
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock.acquire(blocking=False)
        except Timeout:
            raise DrolleryError(
                f"The data directory {self.root} is in use by another `drollery up`. Stop it, "
                "add scans with `drollery import`, or choose another directory with --data."
            ) from None
        except OSError as error:
            raise DrolleryError(
                f"The data directory {self.root} cannot be used: {error.strerror}. "
                "Choose another with --data."
            ) from error
        try:
            yield
        finally:
            lock.release()

    def clear_scratch(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.get_subdirectory(self.scratch.name)

    def get_secret_path(self, name: str) -> Path:
        """Return the file of the secret `name`, which is generated on first use."""
        path = self.get_subdirectory("secrets") / name
        if not path.exists():
            temporary_path = self.scratch / name
            temporary_path.touch(mode=0o600)
            temporary_path.write_text(secrets.token_hex(32))
            temporary_path.rename(path)
        return path

    def is_in_use(self) -> bool:
        from filelock import FileLock, Timeout

        if not self.root.is_dir():
            return False
        with suppress(Timeout), FileLock(self.root / LOCK_FILE, blocking=False):
            return False
        return True

    def write_runtime_env(self, env: Mapping[str, str]) -> None:
        """Save the running installation's settings, for other commands to read."""
        settings = {name: value for name, value in env.items() if name.startswith("DROLLERY_")}
        (self.scratch / "settings.json").write_text(json.dumps(settings))

    def read_runtime_env(self) -> dict[str, str]:
        try:
            return dict(json.loads((self.scratch / "settings.json").read_bytes()))
        except OSError as error:
            raise DrolleryError(
                f"Drollery is not running on {self.root}. Start it with `drollery up`, "
                "specify its directory with --data, or give --url and --token."
            ) from error
