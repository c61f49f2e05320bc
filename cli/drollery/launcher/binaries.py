"""Finds the MongoDB and NATS executables, and downloads them if they are not installed."""

import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from drollery.launcher import conda
from drollery_core.errors import DrolleryError


def find_mongod() -> Path:
    # MongoDB 8 is reported to crash on some recent Linux kernels.
    return _find_executable(
        "mongod",
        [lambda: conda.install_package("mongodb", "7.0")],
        "`conda install -c conda-forge mongodb=7.0`, or set DROLLERY_MONGO_URL to a replica set",
    )


def find_nats_server() -> Path:
    return _find_executable(
        "nats-server",
        [lambda: conda.install_package("nats-server", "2"), _unpack_nats_from_debian],
        "`sudo apt install nats-server` or `brew install nats-server`, or set DROLLERY_NATS_URL",
    )


def _find_executable(name: str, installers: list[Callable[[], Path]], remedy: str) -> Path:
    causes = []
    with FileLock(conda.CACHE / f"{name}.finding.lock"):
        cached_directories = sorted(
            str(path.parent / "bin") for path in conda.CACHE.glob("*/.finished")
        )
        search_path = os.pathsep.join([*os.get_exec_path(), "/usr/sbin", *cached_directories])
        if executable := shutil.which(name, path=search_path):
            return Path(executable).absolute()
        for install in installers:
            try:
                return install() / name
            except Exception as error:  # rattler's errors share no narrower class.
                causes.append(str(error).strip().partition("\n")[0])
    raise DrolleryError(
        f"{name} is not installed, and could not be downloaded ({'; '.join(causes)}). "
        f"Install it with {remedy}."
    )


def _unpack_nats_from_debian() -> Path:
    """With its own state and cache directories, apt does not need root."""
    prefix = conda.CACHE / "nats-server-debian"
    with TemporaryDirectory() as name:
        directory = Path(name)
        (directory / "lists/partial").mkdir(parents=True)
        apt = [
            "apt-get",
            "-o",
            f"Dir::State::Lists={directory}/lists",
            "-o",
            f"Dir::Cache={directory}",
        ]
        for command in ([*apt, "update"], [*apt, "download", "nats-server"]):
            subprocess.run(command, cwd=directory, check=True, capture_output=True)
        (package,) = directory.glob("*.deb")
        subprocess.run(["dpkg", "-x", package, directory], check=True, capture_output=True)
        (prefix / "bin").mkdir(parents=True, exist_ok=True)
        shutil.copy(next(directory.glob("usr/*bin/nats-server")), prefix / "bin")
    (prefix / ".finished").touch()
    return prefix / "bin"
