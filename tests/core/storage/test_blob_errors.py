"""The S3 client against a mock server on loopback that is slow, stalls or returns errors."""

import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from drollery_core.errors import DrolleryError, StorageFullError, UnavailableError
from drollery_core.runtime.retry import is_transient_error
from drollery_core.storage.blob_store import BlobStore
from drollery_core.storage.disk_space import MEGABYTE

STALL_SECONDS = 1
CHUNK_COUNT, CHUNK_SECONDS = 15, 0.1
"""A whole transfer takes longer than STALL_SECONDS, and each gap in it much less."""
OBJECT_HEADERS = {"ETag": '"1"', "Last-Modified": "Thu, 01 Jan 2026 00:00:00 GMT"}


@pytest.fixture
async def create_blob_store(monkeypatch):
    """Starts a server with the given handler, and returns a client of it."""
    servers = []

    async def create_blob_store(handler, **env):
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", handler)
        servers.append(TestServer(app, host="127.0.0.1"))
        await servers[-1].start_server()
        env = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{servers[-1].port}",
            "AWS_ALLOW_HTTP": "true",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_TIMEOUT": f"{STALL_SECONDS}s",  # Stands for obstore's default of 30 s.
            **env,
        }
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        return BlobStore("s3://drollery", STALL_SECONDS)

    yield create_blob_store
    for server in servers:
        await server.close()


def create_error_handler(status, code):
    async def send_error(request):
        await request.read()
        return web.Response(status=status, text=f"<Error><Code>{code}</Code></Error>")

    return send_error


async def start_response(request, byte_count):
    response = web.StreamResponse(headers=OBJECT_HEADERS)
    response.content_length = byte_count
    await response.prepare(request)
    return response


async def collect_items(iterator):
    return [item async for item in iterator]


OPERATIONS = {
    "get": lambda blob_store: blob_store.get("a"),
    "put": lambda blob_store: blob_store.put("a", b"content"),
    "list": lambda blob_store: collect_items(blob_store.list_blobs()),
    "stream": lambda blob_store: collect_items(blob_store.iterate_chunks("a")),
    "range": lambda blob_store: blob_store.get_range("a", 0, 1),
    "blocking range": lambda blob_store: asyncio.to_thread(blob_store.read_range, "a", 0, 1),
    "delete": lambda blob_store: blob_store.delete("a"),
}


async def test_a_slow_read_succeeds(create_blob_store):
    async def send_slowly(request):
        response = await start_response(request, CHUNK_COUNT)
        for _ in range(CHUNK_COUNT):
            await asyncio.sleep(CHUNK_SECONDS)
            await response.write(b"x")
        return response

    blob_store = await create_blob_store(send_slowly)

    assert await blob_store.get("a") == b"x" * CHUNK_COUNT


async def test_a_slow_write_succeeds(create_blob_store):
    content, received = bytes(4 * MEGABYTE // CHUNK_COUNT * CHUNK_COUNT), bytearray()

    async def receive_slowly(request):
        for _ in range(CHUNK_COUNT):
            await asyncio.sleep(CHUNK_SECONDS)
            received.extend(await request.content.readexactly(len(content) // CHUNK_COUNT))
        return web.Response(headers=OBJECT_HEADERS)

    blob_store = await create_blob_store(receive_slowly)
    await blob_store.put("a", content)

    assert received == content


async def test_stalled_transfers_time_out_as_transient_errors(create_blob_store):
    async def send_stalled_response(request):
        if request.path.endswith("/partial") and "Range" not in request.headers:
            await (await start_response(request, 2)).write(b"x")
        await asyncio.Event().wait()

    blob_store = await create_blob_store(send_stalled_response)
    transfers = blob_store.get("silent"), blob_store.get("partial"), blob_store.put("a", b"content")

    for error in await asyncio.gather(*transfers, return_exceptions=True):
        assert isinstance(error, UnavailableError)
        assert "timed out" in str(error)


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize(
    ("status", "code", "message"),
    [
        (403, "AccessDenied", r"denied access \(HTTP 403 AccessDenied\)"),
        (400, "AuthorizationHeaderMalformed", "HTTP 400 AuthorizationHeaderMalformed"),
        (404, "NoSuchBucket", "bucket does not exist"),
    ],
)
async def test_a_configuration_error_is_permanent(
    create_blob_store, operation, status, code, message
):
    blob_store = await create_blob_store(create_error_handler(status, code))

    with pytest.raises(DrolleryError, match=message) as raised:
        await OPERATIONS[operation](blob_store)

    assert not is_transient_error(raised.value)
    assert "127.0.0.1" not in str(raised.value)


async def test_plain_http_without_permission_is_a_permanent_error(create_blob_store):
    blob_store = await create_blob_store(
        create_error_handler(500, "InternalError"), AWS_ALLOW_HTTP="false"
    )

    with pytest.raises(DrolleryError, match="AWS_ALLOW_HTTP") as raised:
        await blob_store.get("a")

    assert not is_transient_error(raised.value)


@pytest.mark.parametrize(
    ("status", "code", "expected_type"),
    [
        (507, "InsufficientStorage", StorageFullError),
        (403, "QuotaExceeded", StorageFullError),
        (503, "SlowDown", UnavailableError),
        (400, "RequestTimeout", UnavailableError),
    ],
)
async def test_a_full_or_busy_store_is_a_transient_error(
    create_blob_store, status, code, expected_type
):
    blob_store = await create_blob_store(create_error_handler(status, code))

    with pytest.raises(UnavailableError, match=code) as raised:
        await blob_store.put("a", b"content")

    assert raised.type is expected_type


async def test_a_missing_blob_is_not_a_configuration_error(create_blob_store):
    blob_store = await create_blob_store(create_error_handler(404, "NoSuchKey"))

    assert not await blob_store.exists("a")
    with pytest.raises(FileNotFoundError):
        await blob_store.get("a")
