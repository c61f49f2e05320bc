"""A service's dependencies, its definition, and its start-up and shutdown."""

import asyncio
import gc
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any

import structlog
from grpc_health.v1 import health, health_pb2_grpc

from drollery_core.auth.context import use_service_caller
from drollery_core.messaging.consumer import EventConsumer, Subscription
from drollery_core.messaging.jetstream import EventBus
from drollery_core.messaging.outbox import Outbox
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.server import create_server
from drollery_core.runtime.capacity import Capacity
from drollery_core.runtime.logging import log
from drollery_core.runtime.retry import retry_on_transient_error
from drollery_core.runtime.settings import Settings
from drollery_core.storage.blob_store import BlobStore
from drollery_core.storage.mongo import MongoDatabase

DISK_METRIC_SECONDS = 60
GRACE_SECONDS = 10
"""How long calls in flight have to finish at shutdown."""


@dataclass(frozen=True)
class ServiceContext:
    settings: Settings
    database: MongoDatabase
    outbox: Outbox
    blob_store: BlobStore
    clients: ServiceClients
    exit_stack: AsyncExitStack


@dataclass(frozen=True)
class PeriodicTask:
    """Runs on every replica at an interval, so it must be idempotent."""

    run: Callable[[], Awaitable[object]]
    interval_seconds: float


@dataclass(frozen=True)
class ServiceDefinition:
    servicers: Sequence[object]
    subscriptions: Sequence[Subscription[Any]] = ()
    periodic_tasks: Sequence[PeriodicTask] = ()
    start_http_server: Callable[[], Awaitable[None]] | None = None
    """Runs with no caller set, so that request handlers inherit none."""


type ServiceFactory = Callable[[ServiceContext], Awaitable[ServiceDefinition]]
"""A service's `app.start`. It runs in the service role, and is retried on a transient error."""


async def run_service(
    name: str, start: ServiceFactory, settings: Settings, ready_services: set[str]
) -> None:
    """Run the service until cancelled. `name` is in `ready_services` while it accepts calls."""
    structlog.contextvars.bind_contextvars(service=name)
    async with AsyncExitStack() as exit_stack:
        database, bus = MongoDatabase(settings, name), EventBus(settings)
        clients = ServiceClients(settings)
        exit_stack.callback(database.close)
        exit_stack.push_async_callback(clients.close)
        await bus.connect()
        exit_stack.push_async_callback(bus.close)
        outbox = Outbox(database, bus, name)
        await retry_on_transient_error(database.check_format)
        await retry_on_transient_error(outbox.create_indexes)

        context = ServiceContext(
            settings, database, outbox, BlobStore(settings.blobs_url), clients, exit_stack
        )
        with use_service_caller():
            service = await retry_on_transient_error(lambda: start(context))
        if service.start_http_server:
            await service.start_http_server()
        capacity = Capacity(database, context.blob_store)
        server = create_server(settings, name, service.servicers, capacity.require_space)
        health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), server)
        await server.start()
        exit_stack.push_async_callback(server.stop, GRACE_SECONDS)
        gc.freeze()  # A full collection of the loaded state would stall every call.
        ready_services.add(name)
        exit_stack.callback(ready_services.remove, name)
        log.info("ready")

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(outbox.relay())
            for subscription in service.subscriptions:
                guarded_subscription = capacity.wrap_subscription(subscription, name)
                tasks.create_task(
                    EventConsumer(guarded_subscription, name, database, outbox, bus).run()
                )
            disk_metrics = PeriodicTask(capacity.measure_disks, DISK_METRIC_SECONDS)
            for task in (*service.periodic_tasks, disk_metrics):
                tasks.create_task(_run_periodically(task))


async def _run_periodically(task: PeriodicTask) -> None:
    while True:
        try:
            with use_service_caller():
                await retry_on_transient_error(task.run)
        except Exception:
            log.exception("a periodic task failed")
        await asyncio.sleep(task.interval_seconds)
