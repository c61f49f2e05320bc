"""Parses the path of a IIIF Image API 3 request."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from PIL import Image, ImageOps

from drollery_core.errors import InvalidError
from drollery_core.imaging.image_sizes import (
    MAX_AREA,
    MAX_SIDE,
    compute_confined_size,
    compute_scaled_size,
)
from drollery_core.imaging.pyramid_reader import ENCODINGS
from drollery_core.stubs.records_pb2 import Box, Page

MAX_PREVIEW_SIDE = 2048
"""If `!w,h` exceeds the region, the specification returns the region unscaled, but the IIIF
validator expects an error. The specification applies up to this size, which covers previews."""
QUALITIES = ("default", "color", "gray", "bitonal")

_INTEGER, _DECIMAL = "([0-9]{1,9})", r"([0-9]{1,9}(?:\.[0-9]{1,20})?)"
_PIXEL_REGION = re.compile(",".join([_INTEGER] * 4))
_PERCENT_REGION = re.compile("pct:" + ",".join([_DECIMAL] * 4))
_PIXEL_SIZE = re.compile(f"(!?){_INTEGER}?,{_INTEGER}?")
_PERCENT_SIZE = re.compile(f"pct:{_DECIMAL}")
_ROTATION = re.compile(r"(!?)(0|90|180|270|360)(?:\.0+)?")


class ImageRequest(NamedTuple):
    region: Box
    width: int
    height: int
    mirrored: bool
    degrees: int
    quality: str
    suffix: str

    @property
    def is_untransformed(self) -> bool:
        """Whether a stored JPEG tile of the same region and size can serve the request."""
        is_reoriented = self.mirrored or self.degrees
        return not is_reoriented and self.quality == "default" and self.suffix == "jpg"

    def apply_transforms(self, image: Image.Image) -> Image.Image:
        """Apply the mirroring, rotation and quality."""
        if self.mirrored:
            image = ImageOps.mirror(image)
        if self.degrees:
            image = image.rotate(-self.degrees, expand=True)
        if self.quality != "default":
            image = image.convert("L")
        return image.convert("1", dither=Image.Dither.NONE) if self.quality == "bitonal" else image

    def format_canonical_path(self, page: Page) -> str:
        box, dimensions = self.region, (self.width, self.height)
        is_full = (box.width, box.height) == (page.width, page.height)
        region = "full" if is_full else f"{box.x},{box.y},{box.width},{box.height}"
        size = "max" if dimensions == (box.width, box.height) else f"{self.width},{self.height}"
        if self.width > box.width or self.height > box.height:
            size = f"%5E{size}"
        return f"{region}/{size}/{'!' * self.mirrored}{self.degrees}/{self.quality}.{self.suffix}"


def parse_image_request(path: Mapping[str, str], page: Page) -> ImageRequest:
    region = _parse_region(path["region"], page.width, page.height)
    if not (rotation := _ROTATION.fullmatch(path["rotation"])):
        raise InvalidError("The rotation must be 0, 90, 180 or 270, with `!` before it to mirror.")
    quality, _, suffix = path["file"].partition(".")
    if quality not in QUALITIES:
        raise InvalidError(f"The quality must be one of: {', '.join(QUALITIES)}.")
    if suffix not in ENCODINGS:
        raise InvalidError(f"The format must be one of: {', '.join(ENCODINGS)}.")
    return ImageRequest(
        region,
        *_parse_size(path["size"], region.width, region.height),
        bool(rotation[1]),
        int(rotation[2]) % 360,
        "default" if quality == "color" else quality,
        suffix,
    )


def _parse_region(text: str, width: int, height: int) -> Box:
    if match := _PIXEL_REGION.fullmatch(text):
        x, y, w, h = map(int, match.groups())
    elif text == "full":
        x, y, w, h = 0, 0, width, height
    elif text == "square":
        w = h = min(width, height)
        x, y = (width - w) // 2, (height - h) // 2
    elif match := _PERCENT_REGION.fullmatch(text):
        percentages = zip(match.groups(), (width, height) * 2, strict=True)
        x, y, w, h = (round(float(percent) * side / 100) for percent, side in percentages)
    else:
        raise InvalidError("The region must be `full`, `square`, `x,y,w,h` or `pct:x,y,w,h`.")
    if not (w and h and x < width and y < height):
        raise InvalidError("The region is empty, or lies outside the image.")
    return Box(x=x, y=y, width=min(w, width - x), height=min(h, height - y))


def _parse_size(text: str, width: int, height: int) -> tuple[int, int]:
    upscale = text.startswith("^")
    w, h = _resolve_dimensions(text.removeprefix("^"), width, height, upscale)
    if not upscale and (w > width or h > height):
        raise InvalidError("The size is larger than the region. Put `^` before it to enlarge.")
    if w * h > MAX_AREA or max(w, h) > MAX_SIDE:
        raise InvalidError(
            f"The size is over the limit of {MAX_AREA // 10**6} megapixels or {MAX_SIDE} a side."
        )
    return w, h


def _resolve_dimensions(text: str, width: int, height: int, upscale: bool) -> tuple[int, int]:
    if text == "max":
        return compute_confined_size(width, height, math.inf if upscale else 1)
    if match := _PIXEL_SIZE.fullmatch(text):
        w, h = int(match[2] or 0), int(match[3] or 0)
        if w and h and match[1]:
            scale = min(w / width, h / height)
            is_preview = not upscale and max(w, h) <= MAX_PREVIEW_SIDE
            return compute_confined_size(width, height, min(scale, 1) if is_preview else scale)
        if w and h:
            return w, h
        if (w or h) and not match[1] and not (match[2] and match[3]):
            return compute_scaled_size(width, height, w / width if w else h / height)
    elif (match := _PERCENT_SIZE.fullmatch(text)) and float(match[1]):
        return compute_scaled_size(width, height, float(match[1]) / 100)
    raise InvalidError("The size must be `max`, `w,`, `,h`, `w,h`, `!w,h` or `pct:n`, and not 0.")
