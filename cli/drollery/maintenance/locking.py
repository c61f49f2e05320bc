"""The lock on a backup directory: shared to write or read a backup, exclusive to prune."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from drollery_core.errors import DrolleryError

LOCK_FILE = ".lock"


@contextmanager
def lock_shared(root: Path) -> Iterator[None]:
    """Wait until no pruning runs in `root`, and keep it from starting.

    A read-only directory without `LOCK_FILE`, or a file system without locks, is used unlocked.
    """
    with ExitStack() as stack:
        with suppress(OSError):
            _acquire_lock(stack, root, os.O_RDONLY, fcntl.LOCK_SH)
        yield


@contextmanager
def lock_exclusive(root: Path) -> Iterator[None]:
    """Wait until no other command uses `root`."""
    with ExitStack() as stack:
        try:
            _acquire_lock(stack, root, os.O_RDWR, fcntl.LOCK_EX)
        except OSError as error:
            raise DrolleryError(
                f"Nothing was pruned: {root / LOCK_FILE} cannot be locked ({error.strerror})."
            ) from error
        yield


def _acquire_lock(stack: ExitStack, root: Path, open_flags: int, operation: int) -> None:
    # filelock has no shared flock. NFS requires `open_flags` to match the operation.
    descriptor = os.open(root / LOCK_FILE, open_flags | os.O_CREAT, 0o600)
    stack.callback(os.close, descriptor)
    fcntl.flock(descriptor, operation)
