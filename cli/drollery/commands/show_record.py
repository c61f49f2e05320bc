import sys
from argparse import Namespace

from drollery import options
from drollery.client_factory import create_client, find_document_id


def register_command(commands: options.Commands) -> None:
    parser = options.add_client_command(commands, "record", run)
    parser.add_argument("document", metavar="DOCUMENT", help="its title or its id")


def run(arguments: Namespace) -> int:
    """Print the catalogue record that a document was imported from."""
    from drollery_core.stubs.imports_pb2 import GetSourceRecordRequest
    from drollery_core.stubs.imports_pb2_grpc import ImportServiceStub

    with create_client(arguments) as client:
        request = GetSourceRecordRequest(document=find_document_id(client, arguments.document))
        client.save(client.service(ImportServiceStub).GetSourceRecord(request), sys.stdout.buffer)
    return 0
