import asyncio

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from drollery_core.errors import NotFoundError, UnavailableError
from drollery_core.stubs.api_pb2 import Download
from drollery_gateway.http import downloads
from drollery_gateway.http.middleware.errors import handle_errors

FIRST_PART = Download(media_type="text/csv", file_name='Gänse"\r\n.csv', chunk=b"a")


def create_test_client(iterate_parts):
    async def handle_request(request):
        return await downloads.send_file(request, iterate_parts())

    app = web.Application(middlewares=[handle_errors])
    app.add_routes(
        [
            web.get("/iiif/file", handle_request),
            web.get("/file", handle_request),
            *downloads.build_routes(),
        ]
    )
    app.on_response_prepare.append(downloads.add_cors_header)
    return TestClient(TestServer(app))


async def test_parts_are_concatenated_and_the_file_name_is_escaped():
    async def iterate_parts():
        yield FIRST_PART
        yield Download()
        yield Download(chunk=b"b")

    async with create_test_client(iterate_parts) as client:
        assert await (await client.head("/file")).read() == b""
        response = await client.get("/file")
        assert (await response.read(), response.content_type) == (b"ab", "text/csv")
    disposition = response.headers["Content-Disposition"]
    assert disposition == "attachment; filename*=UTF-8''G%C3%A4nse%22%0D%0A.csv"
    assert "Access-Control-Allow-Origin" not in response.headers


async def test_an_early_error_is_a_problem_response_with_cors():
    async def iterate_parts():
        raise NotFoundError("There is none.")
        yield

    async with create_test_client(iterate_parts) as client:
        response = await client.get("/iiif/file")
        assert (response.status, (await response.json())["detail"]) == (404, "There is none.")
        for reply in (response, await client.options("/iiif/file")):
            assert reply.headers["Access-Control-Allow-Origin"] == "*"


async def test_a_mid_stream_error_aborts_the_connection():
    started = asyncio.Event()

    async def iterate_parts():
        yield FIRST_PART
        await started.wait()
        raise UnavailableError("Unavailable.")

    async with create_test_client(iterate_parts) as client:
        response = await client.get("/file")
        started.set()
        with pytest.raises(aiohttp.ClientPayloadError):
            await response.read()


async def test_the_generator_stops_when_the_client_disconnects():
    stopped = asyncio.Event()

    async def iterate_parts():
        try:
            for _ in range(10_000):
                yield Download(media_type="application/zip", chunk=bytes(100_000))
        except GeneratorExit, asyncio.CancelledError:
            stopped.set()
            raise

    async with create_test_client(iterate_parts) as client:
        (await client.get("/file")).close()
        await asyncio.wait_for(stopped.wait(), 60)
