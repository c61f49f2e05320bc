from argparse import Namespace

from drollery import options, output
from drollery.client_factory import create_client


def register_command(commands: options.Commands) -> None:
    options.add_client_command(commands, "link", run)


def run(arguments: Namespace) -> int:
    """Print a single-use sign-in link."""
    with create_client(arguments) as client:
        link = client.create_sign_in_link()
    output.print_result(arguments.json, {"link": link}, link)
    return 0
