from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from drollery import options
from drollery.client_factory import create_client, find_document_id
from drollery.file_errors import translate_file_errors
from drollery_core.errors import InvalidError

if TYPE_CHECKING:
    from drollery.client import Client
    from drollery_core.stubs.imports_pb2 import ImportPlan


def register_command(commands: options.Commands) -> None:
    parser = options.add_client_command(commands, "catalogue", run)
    add = parser.add_argument
    add("catalogues", nargs="+", type=options.parse_url_or_path, metavar="FILE_OR_URL")
    add("--dry-run", action="store_true", help="show what would be imported, and change nothing")
    add("--no-wait", action="store_true", help="exit once the import has started")
    add("--limit", type=int, default=0, metavar="N", help="the maximum number of records")
    add("--kind", choices=options.DOCUMENT_KINDS, help="the kind of new documents")
    add("--writing", choices=options.TEXT_DIRECTIONS, help="the text direction; indexes glyphs")
    add("--overwrite", action="store_true", help="also replace the values that curators set")
    text = "the action if a record may describe another object than the document that it matches"
    add("--on-match-conflict", choices=["update", "separate"], help=text)

    add = parser.add_argument_group("for a table").add_argument
    text = "map a field to a column, as in maker=Artist; maker= maps it to none"
    add(
        "--column",
        action="append",
        type=_parse_column,
        default=[],
        metavar="FIELD=HEADING",
        help=text,
    )
    add("--document", help="the title or id of the document whose files the rows name")

    add = parser.add_argument_group("for a URL").add_argument
    text = "harvest it by OAI-PMH in this format, such as oai_dc, lido, mets or mods"
    add("--harvest", default="", metavar="FORMAT", help=text)
    add("--set", default="", help="harvest only this OAI-PMH set")
    text = "save it as a source, and import its changes at this interval; 0 for only on request"
    add("--every", type=int, metavar="HOURS", help=text)


def run(arguments: Namespace) -> int:
    """Import a catalogue: CSV, IIIF, LIDO or METS, or a harvest by OAI-PMH."""
    from drollery.importing.job_progress import ImportJobMonitor
    from drollery.importing.preview import print_preview

    with create_client(arguments) as client:
        monitor = ImportJobMonitor(client, as_json=arguments.json, wait=not arguments.no_wait)
        plans = [_build_plan(client, location, arguments) for location in arguments.catalogues]
        if not arguments.dry_run:
            return monitor.watch(*(monitor.start_job(plan, arguments.every) for plan in plans))
        previews = [monitor.stub.PreviewImport(plan) for plan in plans]
    for preview in previews:
        print_preview(preview, arguments.json)
    return any(preview.failing_count for preview in previews)


def _build_plan(client: Client, location: str | Path, arguments: Namespace) -> ImportPlan:
    """Return the import plan for `location`, after uploading it if it is a file."""
    from drollery_core.proto.serialization import parse_request_json
    from drollery_core.stubs import imports_pb2 as pb
    from drollery_core.stubs.imports_pb2_grpc import ImportServiceStub

    columns, fields = dict(arguments.column), list(pb.ColumnMapping.DESCRIPTOR.fields_by_name)
    if unknown := [field for field in columns if field not in fields]:
        raise InvalidError(f"There is no field {unknown[0]!r}. Choose from: {', '.join(fields)}.")
    names = "kind", "writing", "set", "limit", "overwrite", "on_match_conflict"
    plan = {name: getattr(arguments, name) for name in names}
    plan |= {"metadata_prefix": arguments.harvest, "columns": columns}
    plan["document"] = arguments.document and find_document_id(client, arguments.document)
    if isinstance(location, Path):
        method = client.service(ImportServiceStub).UploadCatalogue
        with translate_file_errors(location), location.open("rb") as file:
            name = location.name.encode(errors="replace").decode()
            plan["file"] = client.send(method, pb.UploadCatalogueRequest(), name, file).id
    else:
        plan["url"] = location
    return parse_request_json(pb.ImportPlan, plan)


def _parse_column(text: str) -> tuple[str, str]:
    field, separator, heading = text.partition("=")
    if not separator:
        raise ArgumentTypeError(f"{text!r} must be a field and a heading, as in maker=Artist")
    return field.strip().lower(), heading.strip()
