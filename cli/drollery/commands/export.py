import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from drollery import options, output
from drollery.client_factory import create_client, find_document_id
from drollery_core.errors import InvalidError

FORMAT_BY_SUFFIX = {"": "csv", ".csv": "csv", ".json": "annotations", ".zip": "crops"}


def register_command(commands: options.Commands) -> None:
    add = options.add_client_command(commands, "export", run).add_argument
    add("file", type=Path, metavar="FILE", help="- for standard output")
    text = "by default csv for .csv, annotations for .json and crops for .zip"
    add("--format", choices=["csv", "annotations", "coco", "crops"], help=text)
    add("--document", action="append", default=[], help="its title or its id")
    add("--tag", action="append", default=[], help="only pictures with this tag")
    add("--pile", default="", help="only the pictures of the pile with this id")


def run(arguments: Namespace) -> int:
    """Save pictures and their tags to a file."""
    from drollery_core.proto.serialization import parse_request_json
    from drollery_core.stubs.exports_pb2 import ExportRequest
    from drollery_core.stubs.exports_pb2_grpc import ExportServiceStub

    path: Path = arguments.file
    if not (format_name := arguments.format or FORMAT_BY_SUFFIX.get(path.suffix.lower())):
        raise InvalidError(f"The suffix {path.suffix} does not imply a format. Specify --format.")
    with create_client(arguments) as client:
        document_ids = [find_document_id(client, name) for name in arguments.document]
        fields = {"format": format_name, "documents": document_ids, "tags": arguments.tag}
        request = parse_request_json(ExportRequest, fields | {"pile": arguments.pile})
        download = client.service(ExportServiceStub).Export(request)
        if str(path) == "-":
            client.save(download, sys.stdout.buffer)
            return 0
        with _write_atomically(path) as file:
            client.save(download, file)
    result = {"file": str(path), "format": format_name}
    output.print_result(arguments.json, result, f"Saved {path}.")
    return 0


@contextmanager
def _write_atomically(path: Path) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` only if the block succeeds."""
    temporary_path = path.parent / f".{path.name}.part"
    try:
        with temporary_path.open("wb") as file:
            yield file
        temporary_path.replace(path)
    except OSError as error:
        raise InvalidError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            temporary_path.unlink()
