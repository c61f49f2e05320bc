"""Arguments that several commands share."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _SubParsersAction
from collections.abc import Callable
from pathlib import Path

import platformdirs

type Commands = _SubParsersAction[ArgumentParser]
type Handler = Callable[[Namespace], int]

DOCUMENT_KINDS = ("book", "pictures")
TEXT_DIRECTIONS = ("vertical-rl", "horizontal-lr")


def add_command(commands: Commands, name: str, run: Handler, text: str = "") -> ArgumentParser:
    """Add a subcommand that calls `run`. Its help is `text`, or else the docstring of `run`."""
    parser = commands.add_parser(name, help=text or run.__doc__, description=text or run.__doc__)
    parser.set_defaults(run=run)
    return parser


def add_local_command(
    commands: Commands, name: str, run: Handler, text: str = ""
) -> ArgumentParser:
    """Add a subcommand that uses a data directory on this machine."""
    parser = add_command(commands, name, run, text)
    default = os.environ.get("DROLLERY_DATA") or platformdirs.user_data_path("drollery")
    text = "the installation's data directory (%(default)s)"
    parser.add_argument("--data", type=Path, default=default, metavar="DIR", help=text)
    parser.add_argument("--json", action="store_true", help="print results as lines of JSON")
    return parser


def add_client_command(
    commands: Commands, name: str, run: Handler, text: str = ""
) -> ArgumentParser:
    """Add a subcommand that calls the HTTP API of a local or remote installation."""
    parser = add_local_command(commands, name, run, text)
    text = "the URL of a remote installation (DROLLERY_URL)"
    parser.add_argument("--url", default=os.environ.get("DROLLERY_URL"), help=text)
    text = "its bearer token; DROLLERY_TOKEN keeps the token out of the process list"
    parser.add_argument("--token", default=os.environ.get("DROLLERY_TOKEN"), help=text)
    return parser


def add_source_arguments(
    parser: ArgumentParser, nargs: str, parse: Callable[[str], object], description: str
) -> None:
    text = f"{description}; each PDF, ZIP and directory of scans becomes a document"
    parser.add_argument("sources", nargs=nargs, type=parse, metavar="SOURCE", help=text)
    text = "book: find the pictures on each page (the default); pictures: each image is a picture"
    parser.add_argument("--kind", choices=DOCUMENT_KINDS, default="book", help=text)
    text = "the text direction; if given, the glyphs are indexed for search"
    parser.add_argument("--writing", choices=TEXT_DIRECTIONS, default="", help=text)


def parse_existing_path(text: str) -> Path:
    path = Path(text).expanduser()
    if not (text and os.access(path, os.R_OK)):
        raise ArgumentTypeError(f"{text!r} does not exist, or cannot be read")
    return path


def parse_url_or_path(text: str) -> str | Path:
    return text if text.lower().startswith(("http://", "https://")) else parse_existing_path(text)
