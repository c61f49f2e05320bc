"""The only module of the CLI that imports services."""

import gc
import os
import signal
from argparse import Namespace
from contextlib import AsyncExitStack
from importlib import import_module

from drollery import options
from drollery_core.errors import DrolleryError, InvalidError

GC_ALLOCATION_THRESHOLD = 20_000
"""With Python's default of 2,000, one response of 100 pages triggers many collections."""


def register_command(commands: options.Commands) -> None:
    options.add_command(commands, "serve", run).add_argument(
        "services", nargs="+", metavar="SERVICE"
    )


def run(arguments: Namespace) -> int:
    """Run services, with settings from the environment."""
    import asyncio

    import uvloop

    from drollery_core.proto.reflection import SERVICES
    from drollery_core.runtime.health_server import serve_health_endpoints
    from drollery_core.runtime.lifecycle import run_service
    from drollery_core.runtime.logging import configure_logging
    from drollery_core.runtime.settings import read_settings

    if unknown := set(arguments.services) - set(SERVICES):
        raise InvalidError(f"There is no service {min(unknown)!r}. Choose: {', '.join(SERVICES)}.")
    settings = read_settings(os.environ)
    configure_logging(settings.log_level)
    gc.set_threshold(GC_ALLOCATION_THRESHOLD)
    apps = {name: import_module(f"drollery_{name}.app") for name in arguments.services}

    async def serve_until_stopped() -> None:
        stop_event = asyncio.Event()
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(signal_number, stop_event.set)
        ready: set[str] = set()
        async with AsyncExitStack() as stack:
            if port := settings.metrics_port:
                probes = serve_health_endpoints(settings.host, port, lambda: ready == apps.keys())
                await stack.enter_async_context(probes)
            group = await stack.enter_async_context(asyncio.TaskGroup())
            services = (run_service(name, app.start, settings, ready) for name, app in apps.items())
            tasks = [group.create_task(service) for service in services]
            await stop_event.wait()
            for task in tasks:
                task.cancel()

    try:
        uvloop.run(serve_until_stopped())
    except* DrolleryError as failures:
        raise failures.exceptions[0] from None
    return 0
