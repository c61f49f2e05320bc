"""An image is downloaded at full size despite server limits."""

import socket

import pytest
from aiohttp.abc import AbstractResolver

from drollery_catalog.http_client.client import ExternalHttpClient, HttpClientSettings
from drollery_catalog.http_client.errors import RemoteError, TransientRemoteError
from drollery_catalog.importing.image_downloader import ImageDownloader
from drollery_core.errors import InvalidError
from drollery_core.stubs.imports_pb2 import RemoteImage
from tests.catalog.importing.institution import ImageServer, compute_mean_difference
from tests.catalog.servers import Reply, Server


class IntranetResolver(AbstractResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        result = {"hostname": host, "host": "127.0.0.2", "port": port}
        return [result | {"family": socket.AF_INET, "proto": 0, "flags": 0}]

    async def close(self):
        pass


@pytest.fixture
async def download(tmp_path):
    settings = HttpClientSettings(allowed_networks="127.0.0.1/32", host_pause_seconds=0)
    async with ExternalHttpClient(settings, IntranetResolver()) as http_client:
        yield lambda **image: ImageDownloader(http_client, tmp_path).download_image(
            RemoteImage(**image)
        )


@pytest.mark.parametrize(
    ("server_options", "request_count"),
    [
        ({"version": 1}, 1),
        ({"version": 2}, 1),
        ({"version": 3}, 1),
        ({"cap": 800}, 1 + 4),
        ({"cap": 800, "version": 3, "tiles": [{"width": 128}]}, 1 + 4),
        ({"cap": 1024, "refusal": 403}, 1 + 2),
        ({"cap": 1024, "refusal": 500, "version": 1}, 1 + 2),
        ({"cap": 600, "refusal": 400, "profile": ["level1", {"maxWidth": 600}]}, 1 + 4),
        ({"cap": 512, "refusal": 404, "tiles": [{"width": 512}]}, 1 + 1 + 6),
    ],
)
async def test_the_full_image_is_downloaded_directly_or_in_tiles(
    download, institution, server_options, request_count
):
    institution.otherwise = server = ImageServer(1100, 900, **server_options)

    path, note = await download(service=f"{institution.url}/page")

    assert compute_mean_difference(path, server.image) < 2
    assert (note, len(institution.list_requests(".jpg"))) == ("", request_count)


@pytest.mark.parametrize("region", ["30,18,60,45", "pct:25,20,50,50"])
@pytest.mark.parametrize("url_field", ["service", "url"])
async def test_a_region_is_cropped(download, institution, region, url_field):
    path, _ = await download(region=region, **{url_field: f"{institution.url}/page"})

    assert compute_mean_difference(path, institution.otherwise.image.crop(30, 18, 60, 45)) < 3


@pytest.mark.parametrize("url_field", ["service", "url"])
async def test_a_rotation_is_applied(download, institution, url_field):
    path, _ = await download(rotation=90, **{url_field: f"{institution.url}/page"})

    assert compute_mean_difference(path, institution.otherwise.image.rot90()) < 3


async def test_retry_after_between_tiles_repeats_only_one_tile(download, institution):
    institution.otherwise = server = ImageServer(cap=100)
    replies = [server, lambda _: Reply(status=429, headers={"Retry-After": 1})]
    institution.routes["/page/75,75,45,15/45,/0/default.jpg"] = lambda request: replies.pop()(
        request
    )

    path, _ = await download(service=f"{institution.url}/page")

    assert compute_mean_difference(path, server.image) < 3
    assert len(institution.list_requests(".jpg")) == 1 + 4 + 1


async def test_a_reduced_image_gets_a_note(download, institution):
    institution.routes["/page/info.json"] = ImageServer(1200, 900)
    institution.otherwise = institution.otherwise.image.write_to_buffer(".jpg")

    _, note = await download(service=f"{institution.url}/page")

    assert note == "Its server gives only 120 x 90 of 1200 x 900 pixels."


async def test_the_static_image_replaces_a_failed_service_unless_cropped(download, institution):
    institution.routes["/page/info.json"] = Reply(status=404)
    image = {"service": f"{institution.url}/page", "url": f"{institution.url}/small.jpg"}

    path, note = await download(**image)

    assert compute_mean_difference(path, institution.otherwise.image) < 3
    assert "image service failed" in note
    with pytest.raises(RemoteError, match="HTTP 404"):
        await download(**image, region="10,10,20,20")


async def test_a_rate_limited_server_gets_no_tile_requests(download, institution):
    institution.otherwise = ImageServer(cap=50, refusal=429)

    with pytest.raises(TransientRemoteError, match="HTTP 429"):
        await download(service=f"{institution.url}/page")
    assert len(institution.list_requests(".jpg")) == 1


async def test_a_region_beyond_the_image_is_rejected(download, institution):
    with pytest.raises(InvalidError, match="not on its image"):
        await download(service=f"{institution.url}/page", region="500,0,10,10")


@pytest.mark.parametrize("url_field", ["service", "url"])
async def test_an_image_at_a_private_address_is_refused(download, url_field):
    with Server("127.0.0.2") as private, pytest.raises(RemoteError, match="not at a public"):
        await download(**{url_field: f"http://intranet.test:{private.port}/page"})
    assert not private.requests
