"""The layout of a page's tile pyramid: full size, and each halving of it.

A pyramid's blob is an offset table followed by the tiles, by level and then by row. Each tile is a
complete JPEG of the size that a IIIF viewer requests, so it is served without decoding.
"""

import math
import struct
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

TILE_SIZE = 512
JPEG_QUALITY = 89
"""The highest quality at which libvips still subsamples chroma."""
RESTART_INTERVAL = 8
"""JPEG blocks between a tile's restart markers, which `partial_jpeg` depends on."""


@dataclass(frozen=True, slots=True)
class Level:
    factor: int
    width: int
    height: int
    columns: int
    first: int
    """The index of the level's first tile."""

    @property
    def end(self) -> int:
        return self.first + self.columns * math.ceil(self.height / TILE_SIZE)


@lru_cache(1024)
def compute_levels(width: int, height: int) -> tuple[Level, ...]:
    """Return the levels from full size down to the first that fits one tile."""
    levels = [Level(1, width, height, math.ceil(width / TILE_SIZE), 0)]
    while max(levels[-1].width, levels[-1].height) > TILE_SIZE:
        factor = 2 * levels[-1].factor
        level_width, level_height = math.ceil(width / factor), math.ceil(height / factor)
        levels.append(
            Level(
                factor,
                level_width,
                level_height,
                math.ceil(level_width / TILE_SIZE),
                levels[-1].end,
            )
        )
    return tuple(levels)


def build_offset_table(tile_sizes: list[int]) -> bytes:
    """Return the byte offset of each tile, and of the end of the last, as little-endian uint64."""
    return struct.pack(
        f"<{len(tile_sizes) + 1}Q", *accumulate(tile_sizes, initial=8 * (len(tile_sizes) + 1))
    )
