"""Runs MongoDB on loopback as a single-member replica set, which transactions require."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote_plus

from pymongo import MongoClient
from pymongo.errors import ConnectionFailure, OperationFailure

from drollery.launcher import ports
from drollery.launcher.data_directory import DataDirectory
from drollery.launcher.supervisor import ProcessSupervisor

NAME = "drollery"
"""The name of both the replica set and the user."""
AUTHENTICATION_FAILED, ALREADY_INITIALISED = 18, 23


class MongoDb:
    def __init__(self, data: DataDirectory, supervisor: ProcessSupervisor) -> None:
        self._data, self._supervisor = data, supervisor
        # The replica set identifies its member by address, so a new port needs a reconfiguration.
        self._port_file = data.get_subdirectory("secrets") / "mongodb-port"
        self._previous_port = (
            int(self._port_file.read_text() or 0) if self._port_file.exists() else 0
        )
        self._port = ports.find_loopback_port(self._previous_port)
        self._host = f"{ports.LOOPBACK}:{self._port}"
        self._password = data.get_secret_path("mongodb-password").read_text()
        self.url = f"mongodb://{NAME}:{self._password}@{self._host}/?directConnection=true"

    def start(self, executable: Path) -> None:
        key = self._data.get_secret_path("mongodb-key")
        key.chmod(0o600)  # mongod requires this mode, which copying may have changed.
        has_data = any(self._data.get_subdirectory("mongodb").iterdir())
        if has_data and self._port != self._previous_port:
            self._update_member_address(executable)
        self._port_file.write_text(str(self._port))
        options = {"bind_ip": ports.LOOPBACK, "port": self._port, "replSet": NAME, "keyFile": key}
        self._supervisor.start("mongodb", self._build_command(executable, **options, oplogSize=256))

    def _update_member_address(self, executable: Path) -> None:
        """Change the member's address in standalone mode.

        In replica set mode, MongoDB would first connect to the old port, with a 30 s timeout.
        """
        self._port_file.write_text("")  # An interrupted update is then repeated at the next start.
        with TemporaryDirectory() as socket_directory:
            socket = Path(socket_directory, "mongodb.sock")
            process = self._supervisor.start(
                "mongodb", self._build_command(executable, bind_ip=socket)
            )
            self._supervisor.wait_until(socket.exists)
            with MongoClient[Any](f"mongodb://{quote_plus(str(socket))}") as client:
                client.local.system.replset.update_one({}, {"$set": {"members.0.host": self._host}})
            self._supervisor.stop_process(process)

    def _build_command(self, executable: Path, **options: object) -> list[str | Path]:
        return [
            executable,
            *(f"--{name}={value}" for name, value in options.items()),
            f"--dbpath={self._data.get_subdirectory('mongodb')}",
            "--wiredTigerCacheSizeGB=1",
            "--nounixsocket",
            "--quiet",
            # Useless on loopback, and an older mongod on PATH has CVE-2025-14847 in its zlib code.
            "--networkMessageCompressors=disabled",
            "--setParameter=diagnosticDataCollectionEnabled=false",
            "--setParameter=shutdownTimeoutMillisForSignaledShutdown=0",
        ]

    def provision(self) -> None:
        """Create the replica set and the user. It is idempotent, even after an interruption."""
        self._supervisor.wait_until(lambda: ports.is_listening(self._port))
        with self._create_client(self.url) as client:
            try:
                self._wait_until_primary(client)
                return
            except OperationFailure as error:
                if error.code != AUTHENTICATION_FAILED:
                    raise
        # Until it has a user, MongoDB accepts an unauthenticated client on localhost.
        config = {"_id": NAME, "version": 1, "members": [{"_id": 0, "host": self._host}]}
        with self._create_client(f"mongodb://{self._host}/?directConnection=true") as client:
            try:
                client.admin.command("replSetInitiate", config)
            except OperationFailure as error:
                if error.code != ALREADY_INITIALISED:
                    raise
            self._wait_until_primary(client)
            client.admin.command("createUser", NAME, pwd=self._password, roles=["root"])

    def _wait_until_primary(self, client: MongoClient[Any]) -> None:
        def is_primary() -> bool:
            try:
                return bool(client.admin.command("hello")["isWritablePrimary"])
            except ConnectionFailure:
                return False

        self._supervisor.wait_until(is_primary)

    def _create_client(self, url: str) -> MongoClient[Any]:
        return MongoClient(url, serverSelectionTimeoutMS=1000)
