"""The gRPC server: authentication, validation, metrics and error mapping around each RPC."""

import hmac
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from functools import partial
from typing import Any

import grpc
from google.protobuf.message import Message

from drollery_core.auth.context import use_caller
from drollery_core.auth.permissions import require_role
from drollery_core.errors import DrolleryError, UnauthenticatedError
from drollery_core.proto.reflection import RpcMethod, list_rpc_methods
from drollery_core.proto.validation import validate_request
from drollery_core.rpc import tls
from drollery_core.runtime import metrics
from drollery_core.runtime.logging import log
from drollery_core.runtime.retry import convert_transient_error, is_transient_error
from drollery_core.runtime.settings import Settings
from drollery_core.stubs.api_pb2 import Caller

TOKEN_KEY, CALLER_KEY = "drollery-token", "drollery-caller-bin"
HTTP_STATUS_KEY = "drollery-http-status"
"""Trailing metadata that identifies a service's error, where two share a gRPC code."""
MESSAGE_LIMIT = ("grpc.max_receive_message_length", 256 * 1024 * 1024)
MAX_DETAIL_LENGTH = 600
"""gRPC drops a response whose headers exceed 8 KB, and a message may quote the request."""
PING_MS = 10_000
"""The keepalive interval, by which a waiting client detects a replica's lost host."""

_OPTIONS = [
    MESSAGE_LIMIT,
    ("grpc.max_connection_age_ms", 5000),  # Clients look for new replicas when a connection ends.
    ("grpc.http2.min_ping_interval_without_data_ms", PING_MS // 2),
]
_NO_RETRY_TRAILER = (("grpc-retry-pushback-ms", "-1"),)
"""Disables gRPC's retries for a service's own errors, which would multiply at each hop."""

type Handler = Callable[[Any, Caller], Any]
"""Returns an awaitable response or, for a download, an async iterator of messages."""
type Context = grpc.aio.ServicerContext[Any, Any]


def create_server(
    settings: Settings,
    service: str,
    servicers: Sequence[object],
    require_space: Callable[[], Awaitable[None]] | None = None,
) -> grpc.aio.Server:
    """Route each RPC of `service` to the servicer that subclasses its generated base.

    `require_space` is awaited before each upload, and raises to refuse it.
    """
    server = grpc.aio.server(options=_OPTIONS)
    token = settings.service_token.get_secret_value()
    for method in list_rpc_methods():
        if method.served_by != service:
            continue
        (servicer,) = (s for s in servicers if isinstance(s, method.servicer_base))
        handle = getattr(servicer, method.name)
        create_handler: Callable[..., Any] = grpc.unary_unary_rpc_method_handler
        if method.is_upload:
            create_handler = grpc.stream_unary_rpc_method_handler
            if require_space:
                handle = partial(_handle_upload, handle, require_space)
        elif method.is_download:
            create_handler = grpc.unary_stream_rpc_method_handler
        handler = create_handler(
            _wrap_handler(method, handle, token),
            method.request.FromString,
            method.response.SerializeToString,
        )
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(method.api, {method.name: handler})]
        )
    address = settings.listen_address.format(service=service)
    if settings.tls:
        server.add_secure_port(address, tls.load_server_credentials(settings.tls))
    else:
        server.add_insecure_port(address)
    return server


async def _handle_upload(
    handle: Handler, require_space: Callable[[], Awaitable[None]], requests: Any, caller: Caller
) -> Any:
    await require_space()
    return await handle(requests, caller)


def _wrap_handler(method: RpcMethod, handle: Handler, token: str) -> Callable[..., Any]:
    async def serve_rpc(request: Any, context: Context) -> Any:
        metadata: dict[str, Any] = dict(context.invocation_metadata() or ())
        start_time, code = time.perf_counter(), "CANCELLED"
        try:
            if not hmac.compare_digest(metadata.get(TOKEN_KEY, ""), token):
                raise UnauthenticatedError("Only Drollery's own services may call this one.")
            caller = Caller.FromString(metadata[CALLER_KEY])
            with use_caller(caller):
                log.debug("called", method=method.name)
                response = await _call_handler(method, handle, request, caller, context)
            code = "OK"
            return response
        except DrolleryError as error:
            code = error.grpc_code
            trailers = (*_NO_RETRY_TRAILER, (HTTP_STATUS_KEY, str(error.http_status)))
            await context.abort(grpc.StatusCode[code], str(error)[:MAX_DETAIL_LENGTH], trailers)
        finally:
            metrics.call_seconds.labels(method.name, code).observe(time.perf_counter() - start_time)

    return serve_rpc


async def _call_handler(
    method: RpcMethod, handle: Handler, request: Any, caller: Caller, context: Context
) -> Any:
    if method.route:
        require_role(caller, method.route.role)
    try:
        result = handle(
            _validate_requests(request) if method.is_upload else validate_request(request), caller
        )
        if not method.is_download:
            return await result
        async for message in result:
            await context.write(message)
    except DrolleryError:
        raise
    except Exception as error:
        if is_transient_error(error):
            log.warning("a dependency is unavailable", method=method.name, error=repr(error))
            raise convert_transient_error(error) from error
        log.exception("a call failed", method=method.name)
        raise DrolleryError(
            f"Drollery failed. Its log has the cause, under {caller.trace}."
        ) from error


async def _validate_requests(requests: AsyncIterator[Message]) -> AsyncIterator[Message]:
    async for request in requests:
        yield validate_request(request)
