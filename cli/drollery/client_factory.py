"""Resolves command-line arguments to a client and to document ids."""

from argparse import Namespace
from typing import TYPE_CHECKING

from drollery.launcher.data_directory import DataDirectory
from drollery_core.errors import InvalidError

if TYPE_CHECKING:
    from drollery.client import Client


def create_client(arguments: Namespace) -> Client:
    from drollery.client import Client  # Too slow to import for `drollery --help`.

    if arguments.url:
        return Client(arguments.url, arguments.token)
    env = DataDirectory(arguments.data).read_runtime_env()
    return Client(env["DROLLERY_URL"], arguments.token or env["DROLLERY_ADMIN_TOKEN"])


def find_document_id(client: Client, title_or_id: str) -> str:
    key = title_or_id.casefold()
    ids = [d.id for d in client.list_documents() if key in (d.id, d.title.casefold())]
    if not ids:
        raise InvalidError(f"There is no document {title_or_id!r}. `drollery status` lists them.")
    if len(ids) > 1:
        raise InvalidError(f"Several documents have that title. Give an id: {', '.join(ids)}.")
    return ids[0]
