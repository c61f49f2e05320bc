from argparse import Namespace

from drollery import options, output
from drollery.client_factory import create_client
from drollery_core.errors import InvalidError


def register_command(commands: options.Commands) -> None:
    add = options.add_client_command(commands, "sources", run).add_argument
    add("source", nargs="?", metavar="SOURCE", help="its id")
    add("action", nargs="?", choices=["harvest", "delete"])
    add("--no-wait", action="store_true", help="exit once the import has started")


def run(arguments: Namespace) -> int:
    """List the catalogue URLs that are imported repeatedly, or harvest or delete one."""
    from google.protobuf.empty_pb2 import Empty

    from drollery.importing.job_progress import ImportJobMonitor
    from drollery_core.proto.serialization import message_to_dict
    from drollery_core.stubs.imports_pb2 import SourceRequest

    if arguments.source and not arguments.action:
        raise InvalidError("Specify an action for the source: harvest or delete.")
    with create_client(arguments) as client:
        monitor = ImportJobMonitor(client, as_json=arguments.json, wait=not arguments.no_wait)
        request = SourceRequest(source=arguments.source)
        if arguments.action == "harvest":
            return monitor.watch(monitor.stub.HarvestSource(request))
        if arguments.action == "delete":
            monitor.stub.DeleteSource(request)
        sources = monitor.stub.ListSources(Empty()).sources
    for source in sources:
        schedule = f"every {source.every_hours} h" if source.every_hours else "on request"
        cells = source.id, schedule, source.plan.url, source.plan.metadata_prefix, source.plan.set
        output.print_result(arguments.json, message_to_dict(source), "  ".join(filter(None, cells)))
    if not (sources or arguments.json):
        output.print_message("There are no sources. `drollery catalogue --every HOURS` adds one.")
    return 0
