"""Decodes a region of a JPEG tile without decoding the rest.

A tile has a restart marker after every `RESTART_INTERVAL` blocks, and the run between two markers
is independent of the others (ITU-T T.81, E.1.4). The runs that cover a region therefore form a JPEG
of their own.
"""

import re
import struct
from itertools import cycle

import cv2
import numpy as np

from drollery_core.imaging.pyramid_layout import RESTART_INTERVAL
from drollery_core.numerics.types import ImageArray

_BLOCK_SIZE = 16
"""In pixels, with 4:2:0 chroma subsampling."""
_RUN_WIDTH = RESTART_INTERVAL * _BLOCK_SIZE
_FRAME, _SCAN, _END = b"\xff\xc0", b"\xff\xda", b"\xff\xd9"
_MARKERS = [bytes([0xFF, 0xD0 + number]) for number in range(8)]
_ANY_MARKER = re.compile(rb"\xff[\xd0-\xd7]")


def decode_jpeg_region(jpeg: bytes, rows: slice, columns: slice) -> ImageArray:
    """Return the same pixels as `tile[rows, columns]` of the fully decoded tile."""
    size_offset = jpeg.index(_FRAME) + 5
    height, width = struct.unpack_from(">HH", jpeg, size_offset)
    scan_offset = jpeg.index(_SCAN) + 2
    scan_offset += int.from_bytes(jpeg[scan_offset : scan_offset + 2])
    block_rows, run_columns = (
        _find_covering_blocks(rows, _BLOCK_SIZE, height),
        _find_covering_blocks(columns, _RUN_WIDTH, width),
    )
    top, left, runs_per_row = (
        block_rows.start * _BLOCK_SIZE,
        run_columns.start * _RUN_WIDTH,
        width // _RUN_WIDTH,
    )
    size = min(block_rows.stop * _BLOCK_SIZE, height) - top, len(run_columns) * _RUN_WIDTH
    if width % _RUN_WIDTH or size == (height, width):  # In an edge tile, runs span rows.
        return _decode_jpeg(jpeg)[rows, columns]

    runs = _ANY_MARKER.split(jpeg[scan_offset : -len(_END)])
    selected_runs = [
        runs[row * runs_per_row + column] for row in block_rows for column in run_columns
    ]
    scan = b"".join(run + marker for run, marker in zip(selected_runs, cycle(_MARKERS)))[:-2]
    header = jpeg[:size_offset] + struct.pack(">HH", *size) + jpeg[size_offset + 4 : scan_offset]
    pixels = _decode_jpeg(header + scan + _END)
    return pixels[rows.start - top : rows.stop - top, columns.start - left : columns.stop - left]


def _find_covering_blocks(span: slice, step: int, length: int) -> range:
    """Include one more pixel on each side, from which the edge's chroma is interpolated."""
    return range(max(span.start - 1, 0) // step, min(span.stop, length - 1) // step + 1)


def _decode_jpeg(jpeg: bytes) -> ImageArray:
    pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)
    assert pixels is not None, "the JPEG tile is corrupt"
    return np.asarray(pixels, np.uint8)
