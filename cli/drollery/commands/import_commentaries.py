import io
import zipfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from drollery import options, output
from drollery.client_factory import create_client, find_document_id
from drollery.file_errors import translate_file_errors
from drollery_core.errors import InvalidError

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".md")


def register_command(commands: options.Commands) -> None:
    add = options.add_client_command(commands, "comment", run).add_argument
    add("document", metavar="DOCUMENT", help="its title or its id")
    text = "CSV, text or ZIP, or a directory"
    add("files", nargs="+", type=options.parse_existing_path, metavar="FILE", help=text)
    add("--replace", action="store_true", help="also replace what curators wrote or edited")


def run(arguments: Namespace) -> int:
    """Import a document's commentaries."""
    from drollery_core.proto.serialization import message_to_dict
    from drollery_core.stubs import commentaries_pb2 as pb

    with translate_file_errors(arguments.files[0]):
        file = _pack_files(arguments.files)
    with create_client(arguments) as client:
        document_id = find_document_id(client, arguments.document)
        request = pb.ImportCommentariesRequest(document=document_id, replace=arguments.replace)
        response = client.call("ImportCommentaries", request, pb.ImportCommentariesResponse, file)
    for problem in response.problems:
        output.print_warning(problem)
    if response.conflicts:
        output.print_warning("To replace what curators wrote or edited, add --replace.")
    summary = f"Commentaries: {len(response.pages)} new, {len(response.unchanged)} unchanged."
    output.print_result(arguments.json, message_to_dict(response), summary)
    return bool(response.problems)


def _pack_files(paths: Sequence[Path]) -> tuple[str, bytes]:
    """Return a file name and content. Several files are zipped, so that they form one change."""
    if len(paths) == 1 and not paths[0].is_dir():
        return paths[0].name, paths[0].read_bytes()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", strict_timestamps=False) as archive:
        for file in dict.fromkeys(file for path in paths for file in _list_text_files(path)):
            archive.write(file, file.as_posix().encode(errors="replace").decode())
    return "commentaries.zip", content.getvalue()


def _list_text_files(path: Path) -> list[Path]:
    candidates = sorted(path.iterdir()) if path.is_dir() else [path]
    if files := [file for file in candidates if file.suffix.lower() in TEXT_SUFFIXES]:
        return files
    raise InvalidError(f"{path} is not a CSV or text file, or a directory that contains one.")
