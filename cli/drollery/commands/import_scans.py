from argparse import Namespace
from pathlib import Path

from drollery import options
from drollery.client_factory import create_client


def register_command(commands: options.Commands) -> None:
    parser = options.add_client_command(commands, "import", run)
    text = "a IIIF URL, or a scan, PDF, ZIP or directory"
    options.add_source_arguments(parser, "+", options.parse_url_or_path, text)
    parser.add_argument("--no-wait", action="store_true", help="exit once the files are uploaded")
    parser.set_defaults(kind=None)  # For a URL, the record's format determines the default.


def run(arguments: Namespace) -> int:
    """Add scans, or the books at IIIF URLs, to a running Drollery."""
    from drollery.importing.job_progress import ImportJobMonitor
    from drollery.importing.uploader import import_paths
    from drollery_core.proto.serialization import parse_request_json
    from drollery_core.stubs.imports_pb2 import ImportPlan

    paths = [source for source in arguments.sources if isinstance(source, Path)]
    urls = [source for source in arguments.sources if isinstance(source, str)]
    wait = not arguments.no_wait
    fields = {"kind": arguments.kind, "writing": arguments.writing or None}
    with create_client(arguments) as client:
        monitor = ImportJobMonitor(client, as_json=arguments.json, wait=wait)
        plans = (parse_request_json(ImportPlan, fields | {"url": url}) for url in urls)
        jobs = [monitor.start_job(plan) for plan in plans]
        failures = import_paths(client, paths, arguments, wait=wait) if paths else []
        return monitor.watch(*jobs) or bool(failures)
