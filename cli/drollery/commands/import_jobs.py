from argparse import Namespace

from drollery import options
from drollery.client_factory import create_client


def register_command(commands: options.Commands) -> None:
    add = options.add_client_command(commands, "imports", run).add_argument
    add("job", nargs="?", metavar="IMPORT", help="its id")
    add("action", nargs="?", choices=["retry", "cancel"])
    add("--no-wait", action="store_true", help="exit once the import has started")


def run(arguments: Namespace) -> int:
    """List the catalogue imports, or show, retry or cancel one."""
    from drollery.importing.job_progress import ImportJobMonitor
    from drollery_core.stubs.imports_pb2 import ImportRequest

    with create_client(arguments) as client:
        monitor = ImportJobMonitor(client, as_json=arguments.json, wait=not arguments.no_wait)
        request = ImportRequest(job=arguments.job)
        if not arguments.job:
            monitor.print_latest_jobs()
        elif arguments.action == "retry":
            return monitor.watch(monitor.stub.RetryImport(request))
        elif arguments.action == "cancel":
            monitor.print_job(monitor.stub.CancelImport(request), with_items=False)
        else:
            monitor.print_job(monitor.stub.GetImport(request), with_items=True)
    return 0
