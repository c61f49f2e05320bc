"""Reports service health, disk usage and dead letters, and serves the health probes."""

import asyncio

from aiohttp import web
from google.protobuf.empty_pb2 import Empty

from drollery_core.errors import UnavailableError
from drollery_core.proto.reflection import SERVICES
from drollery_core.runtime.capacity import Capacity
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.runtime.retry import convert_transient_error, is_transient_error
from drollery_core.storage.disk_space import MEGABYTE, RESERVE_MEGABYTES
from drollery_core.stubs import status_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.status_pb2_grpc import StatusServiceServicer
from drollery_gateway.repository import DeadLetterRepository

FULL_STORAGE_WARNING = "A disk or the blob store is full, so uploads are refused."


class StatusServicer(StatusServiceServicer):
    def __init__(self, context: ServiceContext, dead_letters: DeadLetterRepository) -> None:
        self._clients, self._dead_letters = context.clients, dead_letters
        self._capacity = Capacity(context.database, context.blob_store)

    def build_routes(self) -> list[web.RouteDef]:
        return [
            web.get("/healthz", self._check_liveness),
            web.get("/readyz", self._check_readiness),
        ]

    async def _check_services(self) -> list[pb.ServiceHealth]:
        async def check_service(name: str) -> pb.ServiceHealth:
            return pb.ServiceHealth(name=name, ready=await self._clients.is_ready(name))

        return await asyncio.gather(*map(check_service, SERVICES))

    async def _check_liveness(self, _request: web.Request) -> web.Response:
        return web.json_response({})

    async def _check_readiness(self, _request: web.Request) -> web.Response:
        """Full storage is only a warning: reads work, and erasing a document needs the gateway."""
        if names := [service.name for service in await self._check_services() if not service.ready]:
            raise UnavailableError(f"Not ready yet: {', '.join(names)}.")
        try:
            shortage = await self._capacity.find_shortage()
        except Exception as error:
            if is_transient_error(error):
                raise UnavailableError(str(convert_transient_error(error))) from error
            raise
        return web.json_response({"warning": FULL_STORAGE_WARNING} if shortage else {})

    async def GetStatus(self, _request: pb.GetStatusRequest, caller: Caller) -> pb.Status:
        disks = [
            pb.Disk(
                name=name,
                free_megabytes=usage.free_bytes // MEGABYTE,
                total_megabytes=usage.total_bytes // MEGABYTE,
                full=usage.is_full,
            )
            for name, usage in (await self._capacity.measure_disks()).items()
        ]
        return pb.Status(
            services=await self._check_services(),
            parked=await self._dead_letters.count(caller.museum),
            storage_shortage=await self._capacity.find_shortage(),
            disks=disks,
            disk_reserve_megabytes=RESERVE_MEGABYTES,
        )

    async def ListParkedWork(
        self, request: pb.ListParkedWorkRequest, caller: Caller
    ) -> pb.ListParkedWorkResponse:
        dead_letters, token = await self._dead_letters.find_page(
            caller.museum, request.page_size, request.page_token
        )
        return pb.ListParkedWorkResponse(work=dead_letters, next_page_token=token)

    async def RetryParkedWork(self, request: pb.RetryParkedWorkRequest, caller: Caller) -> Empty:
        await self._dead_letters.request_retry(caller.museum, request.work)
        return Empty()
