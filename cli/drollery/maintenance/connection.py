"""Connects to an installation, by a container's environment or by a data directory."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from drollery.launcher import local_stack
from drollery.launcher.data_directory import DataDirectory
from drollery.maintenance import mongo_dump
from drollery_core.errors import DrolleryError
from drollery_core.runtime.retry import is_transient_error
from drollery_core.runtime.settings import Settings, read_settings
from drollery_core.storage.blob_store import BlobStore


@dataclass(frozen=True)
class Storage:
    database: mongo_dump.RawDatabase
    blobs: BlobStore
    blobs_url: str


def is_in_container() -> bool:
    """`drollery up` generates the service token, so only a container's environment has one."""
    return "DROLLERY_SERVICE_TOKEN" in os.environ


def read_running_settings(data: DataDirectory) -> Settings:
    return read_settings(os.environ if is_in_container() else data.read_runtime_env())


@contextmanager
def open_storage(data: DataDirectory) -> Iterator[Storage]:
    """Yield the database and blobs. If Drollery is not running on `data`, start only MongoDB."""
    with ExitStack() as stack:
        if is_in_container():
            read_settings(env := dict(os.environ))  # Raises if a required variable is missing.
        elif data.is_in_use():
            env = data.read_runtime_env()
        else:
            env = {**os.environ, **stack.enter_context(local_stack.run_storage_only(data))}
        client = stack.enter_context(mongo_dump.create_client(env["DROLLERY_MONGO_URL"]))
        name = env.get("DROLLERY_DATABASE") or Settings.model_fields["database"].default
        try:
            blobs_url = env["DROLLERY_BLOBS_URL"]
            yield Storage(client[name], BlobStore(blobs_url), blobs_url)
        except Exception as error:
            if is_transient_error(error) or isinstance(error, OSError):
                raise DrolleryError(f"Copying failed: {error}") from error
            raise
