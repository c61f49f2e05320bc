import os
import signal
import sys
import threading
from argparse import ArgumentTypeError, Namespace
from contextlib import suppress
from pathlib import Path

from drollery import options, output
from drollery.launcher.data_directory import DataDirectory
from drollery_core.errors import DrolleryError


def register_command(commands: options.Commands) -> None:
    parser = options.add_local_command(commands, "up", run)
    text = "a scan, PDF, ZIP or directory"
    options.add_source_arguments(parser, "*", options.parse_existing_path, text)
    add = parser.add_argument
    add("--demo", action="store_true", help="import the sample book")
    add("--host", default="127.0.0.1", help="the address to listen on (%(default)s)")
    add("--port", type=_parse_port, default=8000, help="%(default)s; 0 selects any free port")
    add("--no-browser", action="store_true", help="only print the sign-in link")
    add = parser.add_mutually_exclusive_group().add_argument
    text = "read the networks' weights from this directory, and download nothing"
    default = os.environ.get("DROLLERY_MODELS") or None
    add("--models", type=Path, default=default, metavar="DIR", help=text)
    add("--no-models", action="store_true", help="use only the papers' methods")


def run(arguments: Namespace) -> int:
    """Run Drollery on this machine, and import any scans given."""
    import webbrowser

    from drollery.importing.discovery import create_sample_source
    from drollery.importing.uploader import ScanUploader, import_paths
    from drollery.launcher.local_stack import StackOptions, run_stack

    data, use_models = DataDirectory(arguments.data), not arguments.no_models
    stack_options = StackOptions(arguments.host, arguments.port, arguments.models, use_models)
    with (
        suppress(KeyboardInterrupt),
        run_stack(data, stack_options, output.print_warning) as client,
    ):
        link = client.create_sign_in_link()
        output.print_result(
            arguments.json,
            {"url": client.url, "link": link, "data": str(data.root)},
            f"Drollery is ready. Sign in with this link, which works once:\n\n  {link}\n\n"
            f"Its data is in {data.root}. Ctrl-C stops it.",
        )
        # Without a desktop, webbrowser would start a text browser in this terminal.
        has_desktop = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        if has_desktop and not arguments.no_browser:
            browser_link = client.create_sign_in_link()
            threading.Thread(target=webbrowser.open, args=[browser_link], daemon=True).start()
        try:
            if arguments.demo:
                ScanUploader().upload_sources(client, [create_sample_source()], "book")
            if arguments.sources:
                import_paths(client, arguments.sources, arguments, wait=True)
        except DrolleryError as error:
            output.print_warning(f"{error} Drollery keeps running; `drollery import` adds scans.")
        while True:
            signal.pause()
    return 0


def _parse_port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise ArgumentTypeError(f"{text!r} is not a port number from 0 to 65535")
    return int(text)
