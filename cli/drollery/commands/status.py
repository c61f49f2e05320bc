from argparse import Namespace

from drollery import options
from drollery.client_factory import create_client
from drollery.output import print_json, print_message, print_table


def register_command(commands: options.Commands) -> None:
    options.add_client_command(commands, "status", run)


def run(arguments: Namespace) -> int:
    """Show the services' health and the documents' progress."""
    from drollery_core.proto.serialization import message_to_dict

    with create_client(arguments) as client:
        status = client.get_status()
        unready = [service.name for service in status.services if not service.ready]
        documents = [] if "library" in unready else list(client.list_documents())
    is_unhealthy = bool(unready or status.storage_shortage)
    if arguments.json:
        document_dicts = [message_to_dict(document) for document in documents]
        print_json({"url": client.url, **message_to_dict(status), "documents": document_dicts})
        return is_unhealthy
    health = f"not ready: {', '.join(unready)}" if unready else "every service is ready"
    print_message(f"Drollery is at {client.url}; {health}.")
    if status.storage_shortage:
        print_message(f"{status.storage_shortage} Until then, uploads are refused and pages wait.")
    if status.parked:
        print_message(f"Tasks that failed every retry: {status.parked}. See /api/v1/parked.")
    if documents:
        rows = [
            (d.title, d.progress.ready, d.progress.pending, d.progress.failed) for d in documents
        ]
        print_table(["Document", "Ready", "Pending", "Failed"], rows)
    return is_unhealthy
