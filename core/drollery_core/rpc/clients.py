"""gRPC clients that send the current caller and a deadline with each call."""

import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any, cast

import grpc
from google.protobuf import descriptor_pool
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from drollery_core.auth.context import get_current_caller
from drollery_core.errors import BY_GRPC_CODE, BY_HTTP_STATUS, DrolleryError, UnavailableError
from drollery_core.proto.reflection import SERVICES, RpcMethod, list_rpc_methods
from drollery_core.rpc import tls
from drollery_core.rpc.server import CALLER_KEY, HTTP_STATUS_KEY, MESSAGE_LIMIT, PING_MS, TOKEN_KEY
from drollery_core.runtime.settings import Settings
from drollery_core.stubs.api_pb2 import ROLE_SERVICE
from drollery_core.stubs.features_pb2_grpc import FeaturesServiceStub
from drollery_core.stubs.feedback_pb2_grpc import FeedbackServiceStub
from drollery_core.stubs.library_pb2_grpc import LibraryServiceStub
from drollery_core.stubs.members_pb2_grpc import MemberServiceStub
from drollery_core.stubs.outline_pb2_grpc import OutlineServiceStub
from drollery_core.stubs.search_pb2_grpc import SearchServiceStub
from drollery_core.stubs.tags_pb2_grpc import TagsServiceStub
from drollery_core.stubs.uploads_pb2_grpc import UploadServiceStub

USER_TIMEOUT, BACKGROUND_TIMEOUT, FILE_TIMEOUT, HEALTH_TIMEOUT = 30, 300, 3600, 2
"""In seconds."""

_OPTIONS = [
    MESSAGE_LIMIT,
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.per_rpc_retry_buffer_size", 16 * 1024 * 1024),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 200),
    ("grpc.keepalive_time_ms", PING_MS),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.enable_http_proxy", 0),
]
_RETRYABLE_CODES = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
"""A stopping server cancels the calls that it has received but not started."""
_RETRY_POLICY = {
    "maxAttempts": 4,
    "initialBackoff": "0.02s",
    "maxBackoff": "0.2s",
    "backoffMultiplier": 2,
    "retryableStatusCodes": [code.name for code in _RETRYABLE_CODES],
}

type Call = Callable[[Any], Awaitable[Any]]
type StreamingCall = Callable[[Any], AsyncGenerator[Any]]


class ServiceClients:
    def __init__(self, settings: Settings) -> None:
        self._channels = {service: _Channel(settings, service) for service in SERVICES}
        self.library = LibraryServiceStub(self.get_channel("library"))
        self.uploads = UploadServiceStub(self.get_channel("library"))
        self.outline = OutlineServiceStub(self.get_channel("library"))
        self.features = FeaturesServiceStub(self.get_channel("features"))
        self.search = SearchServiceStub(self.get_channel("search"))
        self.feedback = FeedbackServiceStub(self.get_channel("feedback"))
        self.members = MemberServiceStub(self.get_channel("gateway"))
        self.tags = TagsServiceStub(self.get_channel("tags"))

    def get_channel(self, service: str) -> grpc.aio.Channel:
        """Return the channel to `service`, for a generated stub."""
        return cast(grpc.aio.Channel, self._channels[service])

    def create_call(self, method: RpcMethod) -> Call:
        channel = self._channels[method.served_by]
        bind = channel.stream_unary if method.is_upload else channel.unary_unary
        return bind(method.path, method.request.SerializeToString, method.response.FromString)

    def create_download_call(self, method: RpcMethod) -> StreamingCall:
        return self._channels[method.served_by].unary_stream(
            method.path, method.request.SerializeToString, method.response.FromString
        )

    async def is_ready(self, service: str) -> bool:
        health: Any = HealthStub(self._channels[service].raw)
        try:
            response = await health.Check(HealthCheckRequest(), timeout=HEALTH_TIMEOUT)
        except grpc.aio.AioRpcError:
            return False
        return bool(response.status == HealthCheckResponse.SERVING)

    async def close(self) -> None:
        for channel in self._channels.values():
            await channel.raw.close()


def _build_service_config(service: str) -> str:
    """Configure round-robin balancing, and retries of idempotent calls on another replica."""
    method_configs = [
        {"name": [{"service": method.api, "method": method.name}], "retryPolicy": _RETRY_POLICY}
        for method in list_rpc_methods()
        if method.served_by == service and is_idempotent(method)
    ]
    return json.dumps(
        {"loadBalancingConfig": [{"round_robin": {}}], "methodConfig": method_configs}
    )


def is_idempotent(method: RpcMethod) -> bool:
    """Return whether the route is a GET, or the proto declares an `idempotency_level`."""
    declared = descriptor_pool.Default().FindMethodByName(f"{method.api}.{method.name}")
    is_get = method.route is not None and method.route.verb == "GET"
    return is_get or bool(declared.GetOptions().idempotency_level)


class _Channel:
    """Wraps a channel for the generated stubs. An interceptor would cost a task for each call."""

    def __init__(self, settings: Settings, service: str) -> None:
        address = settings.service_address.format(service=service)
        options = [*_OPTIONS, ("grpc.service_config", _build_service_config(service))]
        self.raw = (
            grpc.aio.secure_channel(address, tls.load_channel_credentials(settings.tls), options)
            if settings.tls
            else grpc.aio.insecure_channel(address, options)
        )
        self._service = service
        self._token = settings.service_token.get_secret_value()

    def unary_unary(self, *args: Any, **kwargs: Any) -> Call:
        return self._wrap_call(self.raw.unary_unary(*args, **kwargs), None)

    def stream_unary(self, *args: Any, **kwargs: Any) -> Call:
        return self._wrap_call(self.raw.stream_unary(*args, **kwargs), FILE_TIMEOUT)

    def unary_stream(self, *args: Any, **kwargs: Any) -> StreamingCall:
        send: Any = self.raw.unary_stream(*args, **kwargs)

        async def call_rpc(request: Any) -> AsyncGenerator[Any]:
            responses = send(request, **self._build_call_options(FILE_TIMEOUT))
            try:
                async for response in responses:
                    yield response
            except grpc.aio.AioRpcError as error:
                raise self._convert_error(error) from None
            finally:
                responses.cancel()

        return call_rpc

    def _wrap_call(self, send: Callable[..., Awaitable[Any]], timeout: int | None) -> Call:
        async def call_rpc(request: Any) -> Any:
            try:
                return await send(request, **self._build_call_options(timeout))
            except grpc.aio.AioRpcError as error:
                raise self._convert_error(error) from None

        return call_rpc

    def _build_call_options(self, timeout: int | None) -> dict[str, Any]:
        caller = get_current_caller()
        default_timeout = BACKGROUND_TIMEOUT if caller.role == ROLE_SERVICE else USER_TIMEOUT
        metadata = ((TOKEN_KEY, self._token), (CALLER_KEY, caller.SerializeToString()))
        return {"metadata": metadata, "timeout": timeout or default_timeout}

    def _convert_error(self, error: grpc.aio.AioRpcError) -> DrolleryError:
        if status := error.trailing_metadata().get(HTTP_STATUS_KEY):
            error_type: type[DrolleryError] = BY_HTTP_STATUS.get(int(status), DrolleryError)
            return error_type(error.details())
        if error.code() in _RETRYABLE_CODES:
            return UnavailableError(
                f"The {self._service} service is unavailable. Retry the request."
            )
        return BY_GRPC_CODE.get(error.code().name, DrolleryError)(error.details())
