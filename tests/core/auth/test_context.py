"""Only start-up and periodic tasks run in the service role."""

import asyncio

import pytest

from drollery_core.auth.context import get_current_caller
from drollery_core.runtime import lifecycle
from drollery_core.runtime.lifecycle import PeriodicTask, ServiceDefinition, run_service
from drollery_core.stubs.api_pb2 import ROLE_SERVICE


def get_role():
    try:
        return get_current_caller().role
    except LookupError:
        return None


def test_there_is_no_default_caller():
    with pytest.raises(LookupError, match="use_caller"):
        get_current_caller()


async def test_servers_do_not_inherit_the_service_role(settings, monkeypatch):
    roles, periodic_task_ran = {}, asyncio.Event()
    create_server = lifecycle.create_server

    def create_grpc_server(*arguments):
        roles["grpc"] = get_role()
        return create_server(*arguments)

    async def start_http_server():
        roles["http"] = get_role()

    async def run_periodic_task():
        roles["periodic"] = get_role()
        periodic_task_ran.set()

    async def start_service(_context):
        roles["start"] = get_role()
        tasks = [PeriodicTask(run_periodic_task, 60)]
        return ServiceDefinition([], periodic_tasks=tasks, start_http_server=start_http_server)

    monkeypatch.setattr(lifecycle, "create_server", create_grpc_server)
    monkeypatch.setattr(lifecycle.gc, "freeze", lambda: None)
    local_settings = settings.model_copy(update={"listen_address": "127.0.0.1:0"})
    task = asyncio.create_task(run_service("example", start_service, local_settings, set()))
    await asyncio.wait_for(periodic_task_ran.wait(), 60)
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)

    assert roles == {"start": ROLE_SERVICE, "periodic": ROLE_SERVICE, "http": None, "grpc": None}
