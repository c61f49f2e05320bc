"""The entry point of the `drollery` command."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module

from drollery.output import print_warning
from drollery_core.errors import DrolleryError

COMMAND_MODULES = (
    *("up", "status", "sign_in_link", "serve"),
    *("import_scans", "import_catalogue", "import_jobs", "sources", "show_record"),
    *("import_commentaries", "export", "import_annotations"),
    *("backup", "restore", "doctor", "evaluate"),
)
"""The modules of `drollery.commands`, in the order that `--help` lists them."""
EXIT_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _build_parser().parse_args(argv)
    # The services run their own thread pools, with which OpenBLAS's threads would compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        return int(arguments.run(arguments))
    except DrolleryError as error:
        print_warning(f"drollery: {error}")
        return 1
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _build_parser() -> ArgumentParser:
    description = "Find, compare and tag the pictures in digitised books."
    parser = ArgumentParser(prog="drollery", description=description)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMAND_MODULES:
        import_module(f"drollery.commands.{name}").register_command(commands)
    return parser
