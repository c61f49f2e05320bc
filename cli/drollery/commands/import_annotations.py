from argparse import Namespace

from drollery import options, output
from drollery.client_factory import create_client, find_document_id
from drollery.file_errors import translate_file_errors


def register_command(commands: options.Commands) -> None:
    add = options.add_client_command(commands, "annotate", run).add_argument
    text = "Web Annotations or COCO"
    add("files", nargs="+", type=options.parse_existing_path, metavar="FILE", help=text)
    add("--document", help="its title or its id; by default the whole museum")


def run(arguments: Namespace) -> int:
    """Import regions and tags."""
    from drollery_core.proto.serialization import message_to_dict
    from drollery_core.stubs.annotations_pb2 import ImportAnnotationsRequest
    from drollery_core.stubs.annotations_pb2_grpc import AnnotationServiceStub

    has_problems = False
    with create_client(arguments) as client:
        document_id = find_document_id(client, arguments.document) if arguments.document else ""
        stub = client.service(AnnotationServiceStub)
        method = stub.ImportDocumentAnnotations if document_id else stub.ImportAnnotations
        request = ImportAnnotationsRequest(document=document_id)
        for path in arguments.files:
            with translate_file_errors(path):
                content = path.read_bytes()
            report = client.send(method, request, path.name, content).files[0]
            for problem in report.problems:
                output.print_warning(f"{path.name}: {problem}")
            has_problems |= bool(report.problems)
            summary = (
                f"{path.name}: {report.drawn} regions new, {report.reshaped} reshaped and "
                f"{report.unchanged} unchanged; {report.tags} tags new; "
                f"{report.passed_over} comments or texts skipped."
            )
            output.print_result(arguments.json, message_to_dict(report), summary)
    return has_problems
