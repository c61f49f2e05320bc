"""Downloads a page's image at the largest size that its server provides."""

import asyncio
import math
import re
from dataclasses import dataclass
from pathlib import Path

from tenacity import retry, retry_if_exception, stop_after_attempt

from drollery_catalog.domain.iiif_image_info import (
    Box,
    ImageService,
    Size,
    parse_image_info,
    parse_region,
)
from drollery_catalog.http_client.client import ExternalHttpClient
from drollery_catalog.http_client.errors import RemoteError, TransientRemoteError
from drollery_catalog.importing.image_files import (
    MAX_PIXELS,
    read_image_size,
    rotate_image,
    stitch_tiles,
)
from drollery_core.errors import InvalidError
from drollery_core.stubs.imports_pb2 import RemoteImage

MAX_IMAGE_MEGABYTES, MAX_TILE_MEGABYTES, MAX_TILES = 2048, 64, 2000
MAX_TILE_ATTEMPTS, MAX_TILE_RETRY_SECONDS = 3, 60


def _get_retry_after(error: BaseException | None) -> float:
    return error.retry_after if isinstance(error, TransientRemoteError) else 0


def _should_back_off(error: InvalidError) -> bool:
    """HTTP 500 is excluded: some servers run out of memory on a large image, but serve tiles."""
    return isinstance(error, TransientRemoteError) and error.status != 500


@dataclass(frozen=True)
class ImageDownloader:
    http_client: ExternalHttpClient
    directory: Path

    async def download_image(self, image: RemoteImage) -> tuple[Path, str]:
        """Return the file, and a note if it may be smaller than the original."""
        note, needs_crop = "", image.region and f"/{image.region}/" not in image.url
        if image.service:
            try:
                path, note = await self._download_from_service(image)
                return await asyncio.to_thread(rotate_image, path, image.rotation), note
            except InvalidError as error:
                # `image.url` may be a reduced copy, to which the region's pixels do not apply.
                if isinstance(error, TransientRemoteError) or needs_crop or not image.url:
                    raise
                note = f"Its image service failed, so the manifest's own image was used. {error}"
        path = await self._download(image.url, "static")
        if needs_crop:
            box = parse_region(image.region, *read_image_size(path))
            path = await asyncio.to_thread(stitch_tiles, [path], 1, box)
        is_rotated = re.search(rf"/{image.rotation}/\w+\.\w+$", image.url)
        return await asyncio.to_thread(
            rotate_image, path, 0 if is_rotated else image.rotation
        ), note

    async def _download_from_service(self, image: RemoteImage) -> tuple[Path, str]:
        info = await self.http_client.get(f"{image.service}/info.json", max_megabytes=1)
        service = parse_image_info(image.service, info)
        box = parse_region(image.region, service.width, service.height)
        width, height = box[2:]
        if width * height > MAX_PIXELS:
            url = service.build_scaled_url(box, math.sqrt(MAX_PIXELS / (width * height)))
            note = f"It was reduced from {width} x {height} pixels."
            return await self._download(url, "reduced"), note
        try:
            path = await self._download(service.build_url(box), "full")
        except RemoteError as error:
            if _should_back_off(error):
                raise
            return await self._download_tiled(service, box, service.max_tile_side), ""

        size = read_image_size(path)
        if size[0] >= width - 1 and size[1] >= height - 1:
            return path, ""
        try:
            return await self._download_tiled(service, box, min(size)), ""
        except TransientRemoteError:
            raise
        except InvalidError:
            return (
                path,
                f"Its server gives only {size[0]} x {size[1]} of {width} x {height} pixels.",
            )

    async def _download_tiled(self, service: ImageService, box: Box, tile_side: int) -> Path:
        *larger_sizes, smallest_size = service.list_tile_sizes(tile_side)
        for tile_size in larger_sizes:
            try:
                return await self._download_grid(service, box, tile_size)
            except InvalidError as error:
                if _should_back_off(error):
                    raise
        return await self._download_grid(service, box, smallest_size)

    async def _download_grid(self, service: ImageService, box: Box, tile_size: Size) -> Path:
        (left, top, width, height), (tile_width, tile_height) = box, tile_size
        if math.ceil(width / tile_width) * math.ceil(height / tile_height) > MAX_TILES:
            raise InvalidError(f"The image would need more than {MAX_TILES} tiles.")
        columns, paths = range(0, width, tile_width), []
        for y in range(0, height, tile_height):
            for x in columns:
                tile = (left + x, top + y, min(tile_width, width - x), min(tile_height, height - y))
                paths.append(await self._download_tile(service.build_scaled_url(tile), f"{x}-{y}"))
                if math.dist(read_image_size(paths[-1]), tile[2:]) >= 2:
                    raise InvalidError("The image server provides no tiles at full size.")
        crop = (0, 0, width, height)
        return await asyncio.to_thread(stitch_tiles, paths, len(columns), crop, tile_size)

    @retry(
        retry=retry_if_exception(lambda e: 0 < _get_retry_after(e) <= MAX_TILE_RETRY_SECONDS),
        wait=lambda state: _get_retry_after(state.outcome.exception()) if state.outcome else 0,
        stop=stop_after_attempt(MAX_TILE_ATTEMPTS),
        reraise=True,
    )
    async def _download_tile(self, url: str, file_name: str) -> Path:
        """Retry after a short Retry-After. A page that restarted each time might never finish."""
        return await self._download(url, file_name, MAX_TILE_MEGABYTES)

    async def _download(
        self, url: str, name: str, max_megabytes: int = MAX_IMAGE_MEGABYTES
    ) -> Path:
        with await asyncio.to_thread((self.directory / name).open, "wb") as file:
            await self.http_client.download(url, file, max_megabytes)
        return self.directory / name
