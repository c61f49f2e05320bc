"""Finds and checks TCP ports."""

import socket

LOOPBACK = "127.0.0.1"


def check_port(host: str, port: int) -> int:
    """Return `port`, or any free port for 0. Raise OSError if it cannot be bound."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family) as probe:
        return int(probe.getsockname()[1])


def find_loopback_port(preferred: int = 0) -> int:
    try:
        return check_port(LOOPBACK, preferred)
    except OSError:
        return check_port(LOOPBACK, 0)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
