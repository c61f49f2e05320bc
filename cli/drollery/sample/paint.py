"""Colours, and functions that build and rasterize SVG fragments."""

import numpy as np
import pyvips
from numpy.typing import NDArray

INK, WHITE, YELLOW = "#33221a", "#f7f0de", "#e9c566"
BLUE, RED, PINK = "#2b4a94", "#c23f2a", "#d68f8c"
CRIMSON, GREEN, OLIVE, TAWNY = "#8e2f3c", "#3f7350", "#86a05a", "#c4884a"
GOLD = "url(#gold)"

_DEFINITIONS = """
<linearGradient id="gold" x2="1" y2="1"><stop stop-color="#b98a2e"/>
<stop offset=".3" stop-color="#ecce74"/><stop offset=".6" stop-color="#c79a38"/>
<stop offset=".8" stop-color="#dfba5a"/><stop offset="1" stop-color="#a97a28"/></linearGradient>
<linearGradient id="light" x2=".3" y2="1"><stop stop-color="#fff" stop-opacity=".3"/>
<stop offset=".45" stop-color="#876" stop-opacity="0"/>
<stop offset="1" stop-color="#210" stop-opacity=".3"/></linearGradient>
<linearGradient id="sky" x2="0" y2="1"><stop stop-color="#4f79b8"/>
<stop offset=".8" stop-color="#dfe6df"/></linearGradient>
<pattern id="scales" width="10" height="10" patternUnits="userSpaceOnUse">
<path d="M5 0q-9 5 0 10M10 -5q-9 5 0 10q-9 5 0 10" fill="none" stroke="#f7f0de" stroke-width=".8"/>
</pattern>
<pattern id="ashlar" width="14" height="14" patternUnits="userSpaceOnUse">
<path d="M0 1h14M0 8h14M3 1v7M10 8v7M10 0v1" stroke="#321" stroke-opacity=".4" stroke-width=".6"/>
</pattern>"""


def draw_shape(path: str, fill: str, outline: float = 1.1) -> str:
    return f'<path d="{path}" fill="{fill}" stroke="{INK}" stroke-width="{outline}"/>'


def draw_shaded(path: str, fill: str) -> str:
    """Return a filled path that is lit from above."""
    return draw_shape(path, fill, 0) + draw_shape(path, "url(#light)")


def draw_line(path: str, colour: str = INK, width: float = 0.9) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def draw_stem(path: str, colour: str, width: float) -> str:
    return draw_line(path, INK, width + 1.8) + draw_line(path, colour, width)


def draw_disc(x: float, y: float, radius: float, fill: str, outline: float = 0) -> str:
    return draw_shape(f"M{x - radius} {y}a{radius} {radius} 0 1 1 0 .01Z", fill, outline)


def build_rectangle(x: float, y: float, width: float, height: float) -> str:
    return f"M{x} {y}h{width}v{height}h{-width}Z"


def put(
    svg: str, x: float, y: float, angle: float = 0, scale: float = 1, flip: bool = False
) -> str:
    """Translate to (`x`, `y`), rotate by `angle` degrees, scale, and mirror if `flip`."""
    scale_x = -scale if flip else scale
    return f'<g transform="translate({x} {y})rotate({angle})scale({scale_x} {scale})">{svg}</g>'


def render(svg: str, width: int, height: int) -> NDArray[np.uint8]:
    """Rasterize `svg` to an RGBA array of shape (height, width, 4)."""
    document = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'stroke-linejoin="round" stroke-linecap="round"><defs>{_DEFINITIONS}</defs>{svg}</svg>'
    )
    return np.asarray(pyvips.Image.svgload_buffer(document.encode()).numpy(), np.uint8)
