"""Parses a remote IIIF Image service's info.json, and builds request URLs for the service."""

import math
from dataclasses import dataclass

from drollery_catalog.domain.json_ld import get_integer, get_nodes, parse_json
from drollery_core.errors import InvalidError

DEFAULT_TILE_SIDE = 1024

type Size = tuple[int, int]
type Box = tuple[int, int, int, int]
"""x, y, width and height."""


@dataclass(frozen=True)
class ImageService:
    url: str
    version: int
    width: int
    height: int
    tile_size: Size | None
    max_tile_side: int
    """The side of a square region that is within the service's declared limits."""

    def list_tile_sizes(self, side: int) -> list[Size]:
        """Return the sizes to try, largest first. A static server has only its declared size."""
        if not self.tile_size:
            return [(side, side)]
        is_larger = side * side > math.prod(self.tile_size)
        return [(side, side), self.tile_size] if is_larger else [self.tile_size]

    def build_url(self, box: Box, size: str = "") -> str:
        region = "full" if box == (0, 0, self.width, self.height) else ",".join(map(str, box))
        size = size or ("max" if self.version == 3 else "full")
        return f"{self.url}/{region}/{size}/0/{'native' if self.version == 1 else 'default'}.jpg"

    def build_scaled_url(self, box: Box, scale: float = 1) -> str:
        """Return the canonical form of the URL, which is the only one that a static server has."""
        width, height = (max(int(side * scale), 1) for side in box[2:])
        return self.build_url(box, f"{width},{height if self.version == 3 else ''}")


def parse_image_info(url: str, content: bytes) -> ImageService:
    info = parse_json(content)
    width, height = get_integer(info, "width"), get_integer(info, "height")
    if not (width and height):
        raise InvalidError("The image's info.json has no `width` or `height`.")
    context = str(info.get("@context"))
    is_version_1 = "image/1" in context or "image-api" in context or "identifier" in info
    version = 3 if "image/3" in context else 1 if is_version_1 else 2
    tiles = [(get_integer(t, "width"), get_integer(t, "height")) for t in get_nodes(info, "tiles")]
    tiles.append((get_integer(info, "tile_width"), get_integer(info, "tile_height")))
    tile_size = max(((w, h or w) for w, h in tiles if w), default=None)
    limits = [DEFAULT_TILE_SIDE]
    for node in (info, *get_nodes(info, "profile")):
        limits += [get_integer(node, "maxWidth"), get_integer(node, "maxHeight")]
        limits.append(math.isqrt(get_integer(node, "maxArea")))
    return ImageService(url, version, width, height, tile_size, min(filter(None, limits)))


def parse_region(region: str, image_width: int, image_height: int) -> Box:
    """Convert an IIIF `region`, in pixels or with `pct:`, to a box clipped to the image."""
    if not region:
        return 0, 0, image_width, image_height
    scales = (image_width / 100, image_height / 100) * 2 if region.startswith("pct:") else (1,) * 4
    try:
        values = map(float, region.removeprefix("pct:").split(","))
        x, y, width, height = (round(n * scale) for n, scale in zip(values, scales, strict=True))
    except ValueError, OverflowError:
        x = y = width = height = 0
    if not (x < image_width and y < image_height and width and height):
        raise InvalidError(f"The region {region[:100]} is not on its image.")
    return x, y, min(width, image_width - x), min(height, image_height - y)
