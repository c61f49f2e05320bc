"""HTTP client for external servers, with an SSRF guard, rate limits, timeouts and size limits."""

import asyncio
import io
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial
from http import HTTPStatus
from importlib.metadata import version
from typing import IO, Annotated, Any, Self

import aiohttp
from aiohttp.abc import AbstractResolver
from pydantic import Field, IPvAnyNetwork, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from yarl import URL

from drollery_catalog.domain.html_detection import SNIFF_BYTES, describe_html_page
from drollery_catalog.http_client.errors import RemoteError, TransientRemoteError
from drollery_catalog.http_client.rate_limiter import HostRateLimiter, parse_retry_after
from drollery_catalog.http_client.ssrf_guard import (
    ForbiddenAddressError,
    create_guarded_socket,
    parse_http_url,
)
from drollery_core.storage.disk_space import require_temporary_space

MEGABYTE = 1024 * 1024
MAX_REDIRECTS = 10
CONNECT_TIMEOUT_SECONDS, POST_TIMEOUT_SECONDS, DOWNLOAD_TIMEOUT_SECONDS = 15, 20, 1800

_REDIRECT_STATUSES = (301, 302, 303, 307, 308)
_TRANSIENT_STATUSES = (408, 425, 429, 500, 502, 503, 504)


class HttpClientSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DROLLERY_", env_ignore_empty=True)

    allowed_networks: Annotated[list[IPvAnyNetwork], NoDecode] = []
    """Private networks that imports and webhooks may connect to, separated by commas."""
    host_pause_seconds: float = Field(default=0.25, ge=0)
    """The minimum interval between the starts of two requests to one host."""
    host_silence_seconds: float = Field(default=120, gt=0)
    """The read timeout. An image server can take long to render a large page."""
    contact: str = Field(default="", pattern=r"^[ -~]*$")
    """An email address or a URL for the User-Agent, so that other operators can reach you."""

    @field_validator("allowed_networks", mode="before")
    @classmethod
    def _split_networks(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value


class ExternalHttpClient:
    """Raises `RemoteError` for every failure. Retries are the caller's responsibility."""

    def __init__(
        self, settings: HttpClientSettings | None = None, resolver: AbstractResolver | None = None
    ) -> None:
        self._settings = settings = settings or HttpClientSettings()
        self._rate_limiter = HostRateLimiter(settings.host_pause_seconds)
        contact = f" (+{settings.contact})" if settings.contact else ""
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0,
                resolver=resolver,
                socket_factory=partial(
                    create_guarded_socket, allowed_networks=settings.allowed_networks
                ),
            ),
            headers={"User-Agent": f"Drollery/{version('drollery')}{contact}"},
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def get(self, url: str, max_megabytes: int) -> bytes:
        file = io.BytesIO()
        await self.download(url, file, max_megabytes)
        return file.getvalue()

    async def download(self, url: str, file: IO[bytes], max_megabytes: int) -> None:
        """Write the body to `file`, following redirects. An HTML page is an error at any status."""
        target = parse_http_url(url)
        for _ in range(MAX_REDIRECTS + 1):
            async with self._request("GET", target, DOWNLOAD_TIMEOUT_SECONDS) as response:
                if response.status not in _REDIRECT_STATUSES or "Location" not in response.headers:
                    await self._raise_for_status(response)
                    return await _copy_body(response, file, max_megabytes)
                target = parse_http_url(str(target.join(URL(response.headers["Location"]))))
        raise RemoteError(f"{target.host} redirects more than {MAX_REDIRECTS} times.")

    async def post(self, url: str, body: bytes, headers: Mapping[str, str]) -> int:
        """Return the 2xx status. A redirect is an error, because `body` may be private."""
        target, options = parse_http_url(url), {"data": body, "headers": headers}
        async with self._request("POST", target, POST_TIMEOUT_SECONDS, **options) as response:
            await self._raise_for_status(response)
            return response.status

    @asynccontextmanager
    async def _request(
        self, method: str, url: URL, total_seconds: float, **options: Any
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        timeout = aiohttp.ClientTimeout(
            total_seconds,
            sock_connect=CONNECT_TIMEOUT_SECONDS,
            sock_read=self._settings.host_silence_seconds,
        )
        try:
            async with (
                self._rate_limiter.acquire(_get_host(url)),
                self._session.request(
                    method, url, allow_redirects=False, timeout=timeout, **options
                ) as response,
            ):
                yield response
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise _convert_error(error, _get_host(url)) from error

    async def _raise_for_status(self, response: aiohttp.ClientResponse) -> None:
        status, host = response.status, _get_host(response.url)
        if HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
            return
        retry_after = parse_retry_after(response.headers.get("Retry-After", ""))
        if status in _TRANSIENT_STATUSES:
            self._rate_limiter.postpone(host, retry_after)
        body_prefix = await _read_body_prefix(response)
        html_page = describe_html_page(body_prefix)
        message = f"{host} answered HTTP {status}{f', with {html_page}' if html_page else ''}."
        if status in _TRANSIENT_STATUSES:
            raise TransientRemoteError(message, status=status, retry_after=retry_after)
        raise RemoteError(message, status=status, body_prefix=body_prefix)


def _get_host(url: URL) -> str:
    return url.host_port_subcomponent or ""


async def _read_body_prefix(response: aiohttp.ClientResponse) -> bytes:
    try:
        return await response.content.readexactly(SNIFF_BYTES)
    except asyncio.IncompleteReadError as error:
        return error.partial


async def _copy_body(response: aiohttp.ClientResponse, file: IO[bytes], max_megabytes: int) -> None:
    """Write the body to `file`. `max_megabytes` applies to the decompressed size."""
    host, size = _get_host(response.url), 0
    chunk = await _read_body_prefix(response)
    if html_page := describe_html_page(chunk):
        raise RemoteError(f"{host} answered with {html_page}, and not with data or an image.")
    while chunk:
        size += len(chunk)
        if max(size, response.content_length or 0) > max_megabytes * MEGABYTE:
            raise RemoteError(f"The reply from {host} is over the limit of {max_megabytes} MB.")
        if not isinstance(file, io.BytesIO):
            require_temporary_space(len(chunk))
        await asyncio.to_thread(file.write, chunk)
        chunk = await response.content.readany()


def _convert_error(error: Exception, host: str) -> RemoteError:
    match error:
        case aiohttp.ClientConnectorError(os_error=ForbiddenAddressError()):
            return RemoteError(
                f"{host} is not at a public address. "
                "The operator can allow its network with DROLLERY_ALLOWED_NETWORKS."
            )
        case aiohttp.ClientSSLError():
            return RemoteError(f"There is no trusted connection to {host}: {error}")
        case aiohttp.ClientConnectorDNSError():
            return TransientRemoteError(f"The name {host} cannot be found.")
        case aiohttp.ClientConnectorError():
            return TransientRemoteError(f"{host} cannot be reached.")
        case TimeoutError():
            return TransientRemoteError(f"{host} did not answer in time.")
        case ValueError():
            return RemoteError(f"An address at {host} is malformed.")
    return TransientRemoteError(f"The reply from {host} was cut short or malformed.")
