"""Requests go only to this file's servers. Other addresses are passed to the pure check."""

import asyncio
import gzip
import socket
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from ipaddress import ip_network

import pytest
from aiohttp.abc import AbstractResolver

from drollery_catalog.http_client import rate_limiter
from drollery_catalog.http_client.client import ExternalHttpClient, HttpClientSettings
from drollery_catalog.http_client.errors import RateLimitedError, RemoteError, TransientRemoteError
from drollery_catalog.http_client.ssrf_guard import is_allowed_address, parse_http_url
from tests.catalog.servers import Reply, Server

HTML_PAGE = b"<!DOCTYPE html>\n<html><head><title>Sign &amp; in</title></head></html>"


class FakeResolver(AbstractResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        address = {"library.test": "127.0.0.1", "intranet.test": "127.0.0.2"}[host]
        result = {"hostname": host, "host": address, "port": port}
        return [result | {"family": socket.AF_INET, "proto": 0, "flags": 0}]

    async def close(self):
        pass


def create_client(**settings):
    defaults = {"allowed_networks": "127.0.0.1/32", "host_pause_seconds": 0}
    return ExternalHttpClient(HttpClientSettings(**defaults | settings), FakeResolver())


@pytest.fixture
def server():
    with Server() as server:
        yield server


def test_only_public_addresses_and_allowed_networks_pass():
    refused = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
        ::1 :: fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1
        64:ff9b::10.0.0.1 2002:a00:1:: 2130706433 0177.1"""
    assert [address for address in refused.split() if is_allowed_address(address, [])] == []
    assert all(is_allowed_address(a, []) for a in ("11.0.0.1", "2a00::1", "64:ff9b::11.0.0.1"))
    assert is_allowed_address("10.1.2.3", [ip_network("10.1.0.0/16")])
    assert not is_allowed_address("10.2.2.3", [ip_network("10.1.0.0/16")])


@pytest.mark.parametrize(
    "url", ["file:///notes.txt", "ftp://a.test/", "a.test", "http://", "http://["]
)
def test_only_http_urls_are_accepted(url):
    with pytest.raises(RemoteError, match="not an http"):
        parse_http_url(url)


async def test_a_name_that_resolves_to_loopback_is_refused(server):
    async with create_client(allowed_networks="") as client:
        with pytest.raises(RemoteError, match="DROLLERY_ALLOWED_NETWORKS"):
            await client.get(f"http://library.test:{server.port}/", 1)
        with pytest.raises(RemoteError, match="not at a public address"):
            await client.post(f"http://library.test:{server.port}/", b"", {})
    assert not server.requests


async def test_a_redirect_is_followed_and_guarded(server):
    with Server("127.0.0.2") as private:
        server.routes = {
            "/moved": Reply(status=301, headers={"Location": "here"}),
            "/here": b"data",
            "/round": Reply(status=302, headers={"Location": "/round"}),
            "/in": Reply(status=302, headers={"Location": f"http://intranet.test:{private.port}"}),
        }
        async with create_client(contact="it@museum.test") as client:
            assert await client.get(f"{server.url}/moved", 1) == b"data"
            for path, cause in [("in", "not at a public address"), ("round", "redirects more")]:
                with pytest.raises(RemoteError, match=cause):
                    await client.get(f"{server.url}/{path}", 1)
            with pytest.raises(RemoteError, match="HTTP 301"):
                await client.post(f"{server.url}/moved", b"private", {})
    assert not private.requests
    agent = server.requests[0].headers["User-Agent"]
    assert agent.startswith("Drollery/")
    assert "it@museum.test" in agent


@pytest.mark.parametrize(
    ("reply", "error_type", "cause"),
    [
        (Reply(HTML_PAGE), RemoteError, "a web page titled 'Sign & in'"),
        (Reply(HTML_PAGE, 403), RemoteError, "HTTP 403, with a web page"),
        (Reply(status=502), TransientRemoteError, "HTTP 502"),
        (Reply(bytes(2 << 20)), RemoteError, "limit of 1 MB"),
        (
            Reply(gzip.compress(bytes(2 << 20)), 200, {"Content-Encoding": "gzip"}),
            RemoteError,
            "1 MB",
        ),
        (Reply(b"half", 200, {"Content-Length": 8}), TransientRemoteError, "cut short"),
        (lambda _: time.sleep(3) or b"", TransientRemoteError, "in time"),
    ],
)
async def test_an_error_states_its_cause(server, reply, error_type, cause):
    server.otherwise = reply
    async with create_client(host_silence_seconds=1) as client:
        with pytest.raises(RemoteError, match=cause) as failure:
            await client.get(server.url, 1)
    assert failure.type is error_type


async def test_retry_after_delays_only_its_host(server):
    server.otherwise = Reply(status=429, headers={"Retry-After": 60})
    with Server() as other:
        other.otherwise = b"data"
        async with create_client() as client:
            with pytest.raises(TransientRemoteError) as failure:
                await client.get(server.url, 1)
            assert await client.get(other.url, 1) == b"data"
            with pytest.raises(RateLimitedError):
                await client.get(server.url, 1)
    assert (failure.value.retry_after, len(server.requests)) == (60, 1)


def test_retry_after_may_be_a_date_or_invalid():
    date = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert rate_limiter.parse_retry_after(date) == pytest.approx(3600, abs=60)
    assert [rate_limiter.parse_retry_after(text) for text in ("", "soon", "9" * 400)] == [
        0,
        0,
        24 * 3600,
    ]


async def test_requests_are_rate_limited_and_queue_overflow_is_rejected(server):
    server.otherwise, start = b"data", time.monotonic()
    async with create_client(host_pause_seconds=0.03) as client:
        calls = [client.get(server.url, 1) for _ in range(rate_limiter.MAX_PENDING_REQUESTS + 1)]
        *replies, last = await asyncio.gather(*calls, return_exceptions=True)
    assert set(replies) == {b"data"}
    assert isinstance(last, RateLimitedError)
    assert all(request.time >= start + 0.03 * n for n, request in enumerate(server.requests))
