"""Sends a proto request to the HTTP route that its RPC declares."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from email.message import EmailMessage
from typing import Any, BinaryIO, cast
from urllib.parse import quote, urlsplit

import httpx
import orjson
from google.protobuf.message import Message
from tenacity import RetryCallState, Retrying, retry_if_result

from drollery_core.errors import (
    BY_HTTP_STATUS,
    DrolleryError,
    InvalidError,
    ThrottledError,
    UnavailableError,
)
from drollery_core.proto.reflection import list_rpc_methods
from drollery_core.proto.serialization import dict_to_message, message_to_dict
from drollery_core.stubs.api_pb2 import ROLE_ANONYMOUS, Download

type File = tuple[str, bytes | BinaryIO]
"""A file name and its content."""

TIMEOUT = httpx.Timeout(600, connect=10)
RETRY_DELAYS = (0.2, 0.5, 1, 2, 4, 8)
"""The minimum seconds before each retry. A Retry-After above the last value is not retried."""


class Transport:
    def __init__(self, url: str, token: str | None) -> None:
        if not url.startswith(("http://", "https://")):
            raise InvalidError(f"The URL {url!r} must begin with http:// or https://.")
        self.url = url.rstrip("/")
        self._routes = {method.name: method.route for method in list_rpc_methods() if method.route}
        self.http = httpx.Client(
            base_url=self.url,
            headers={"Authorization": f"Bearer {token.strip()}"} if token else {},
            timeout=TIMEOUT,
            # A proxy from the environment cannot reach this machine's own loopback.
            trust_env=urlsplit(url).hostname not in ("127.0.0.1", "::1", "localhost"),
        )

    def call[M: Message](
        self, method: str, request: Message, response_type: type[M], file: File | None = None
    ) -> M:
        with self._open_response(method, request, file) as response:
            if _get_media_type(response) != "application/json":
                raise self._build_unexpected_response_error(response)
            return dict_to_message(response_type, orjson.loads(response.read()))

    def download(self, method: str, request: Message) -> Iterator[Download]:
        with self._open_response(method, request, None) as response:
            headers = EmailMessage()
            headers["Content-Disposition"] = response.headers.get("Content-Disposition", "inline")
            yield Download(media_type=_get_media_type(response), file_name=headers.get_filename(""))
            for chunk in response.iter_bytes():
                yield Download(chunk=chunk)

    @contextmanager
    def _open_response(
        self, method: str, request: Message, file: File | None
    ) -> Iterator[httpx.Response]:
        try:
            with closing(self._send(method, request, file)) as response:
                if _get_media_type(response) == "application/problem+json":
                    error_type = BY_HTTP_STATUS.get(response.status_code, DrolleryError)
                    raise error_type(orjson.loads(response.read())["detail"])
                if not response.is_success:
                    raise self._build_unexpected_response_error(response)
                yield response
        except httpx.TransportError as error:
            raise UnavailableError(
                f"Drollery is not reachable at {self.url} ({error}). Is `drollery up` running?"
            ) from error

    def _send(self, method: str, request: Message, file: File | None) -> httpx.Response:
        if not (route := self._routes.get(method)):
            raise InvalidError(f"{method} is not available over HTTP.")
        fields = message_to_dict(request)
        path = route.path.format_map({f: quote(fields.pop(f), safe="") for f in route.path_fields})
        set_fields = {field.name for field, _ in request.ListFields()}
        values = orjson.loads(orjson.dumps({k: v for k, v in fields.items() if k in set_fields}))
        content: dict[str, Any] = {"json" if route.has_body and not file else "params": values}
        prepared = self.http.build_request(
            route.verb, path, files={"file": file} if file else None, **content
        )

        # A 429 means that nothing was done. After a 503, only an idempotent request is retried.
        retryable_statuses = [ThrottledError.http_status]
        is_query = route.role == ROLE_ANONYMOUS and not route.path_fields
        if file or is_query or route.verb in ("GET", "PUT"):
            retryable_statuses.append(UnavailableError.http_status)
        retrying = Retrying(
            retry=retry_if_result(lambda response: response.status_code in retryable_statuses),
            wait=_compute_retry_delay,
            stop=lambda state: (
                state.attempt_number > len(RETRY_DELAYS) or state.upcoming_sleep > RETRY_DELAYS[-1]
            ),
            before_sleep=lambda state: _get_response(state).close(),
            retry_error_callback=_get_response,
        )
        return retrying(self.http.send, prepared, stream=True)

    def _build_unexpected_response_error(self, response: httpx.Response) -> DrolleryError:
        return DrolleryError(
            f"The server at {self.url} is not Drollery (HTTP {response.status_code})."
        )


class Channel:
    """Implements the part of `grpc.Channel` that the generated stubs use, over HTTP."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._methods = {method.path: method for method in list_rpc_methods()}

    def unary_unary(self, path: str, **_: object) -> Any:
        method = self._methods[path]
        return lambda request: self._transport.call(method.name, request, method.response)

    def unary_stream(self, path: str, **_: object) -> Any:
        return lambda request: self._transport.download(self._methods[path].name, request)

    def stream_unary(self, path: str, **_: object) -> Any:
        method = self._methods[path]
        return lambda request, file: self._transport.call(
            method.name, request, method.response, file
        )


def _get_response(state: RetryCallState) -> httpx.Response:
    assert state.outcome
    return cast(httpx.Response, state.outcome.result())


def _compute_retry_delay(state: RetryCallState) -> float:
    retry_after = _get_response(state).headers.get("Retry-After", "")
    min_delay = RETRY_DELAYS[min(state.attempt_number, len(RETRY_DELAYS)) - 1]
    return max(min_delay, int(retry_after) if retry_after.isdecimal() else 0)


def _get_media_type(response: httpx.Response) -> str:
    return str(response.headers.get("Content-Type", "")).partition(";")[0]
