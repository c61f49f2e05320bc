"""Creates the replica set and the user that a cluster's MongoDB URL specifies.

Run it as a module, with DROLLERY_MONGO_URL and the members' MONGO_KEY. It is idempotent.
"""

import os
from typing import Any

from pymongo import MongoClient
from pymongo.errors import OperationFailure
from pymongo.uri_parser import parse_uri

from drollery.launcher.mongodb import ALREADY_INITIALISED, NAME

TIMEOUT_MS = 300_000


def initialize_replica_set(url: str, key: str) -> None:
    uri = parse_uri(url)
    hosts = [f"{host}:{port}" for host, port in uri["nodelist"]]
    tls_options = {name: value for name, value in uri["options"].items() if "tls" in name}

    def create_client(*seeds: str, **options: Any) -> MongoClient[Any]:
        """Authenticate as a replica set member, because no user exists yet."""
        options |= {"username": "__system", "password": key, "authSource": "local", **tls_options}
        return MongoClient(seeds, serverSelectionTimeoutMS=TIMEOUT_MS, **options)

    for host in hosts:
        with create_client(host, directConnection=True) as client:
            client.admin.command("ping")
    members = [{"_id": index, "host": host} for index, host in enumerate(hosts)]
    with create_client(hosts[0], directConnection=True) as client:
        try:
            client.admin.command("replSetInitiate", {"_id": NAME, "members": members})
        except OperationFailure as error:
            if error.code != ALREADY_INITIALISED:
                raise
    with create_client(*hosts, replicaSet=NAME) as client:
        user = uri["username"]
        command = "updateUser" if client.admin.command("usersInfo", user)["users"] else "createUser"
        roles = [{"role": "dbOwner", "db": NAME}]
        client.admin.command(command, user, pwd=uri["password"], roles=roles)


if __name__ == "__main__":
    initialize_replica_set(os.environ["DROLLERY_MONGO_URL"], os.environ["MONGO_KEY"])
