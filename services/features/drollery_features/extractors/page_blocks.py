"""Features of a page's blocks, which the segmentation service classifies."""

import math

import cv2
import numpy as np

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_features.networks.dinov2 import PATCH_SIZE, Dinov2

MODEL = "dinov2-small-blocks-1"
TARGET_BLOCK_COUNT = 1200
LAYERS = (4, 8, 12)

_MAX_BLOCKS_PER_SIDE = 80


def compute_grid_shape(height: int, width: int) -> tuple[int, int]:
    """Return (rows, columns): about `TARGET_BLOCK_COUNT` near-square blocks, fewer for a strip."""
    side = max(
        math.sqrt(height * width / TARGET_BLOCK_COUNT), max(height, width) / _MAX_BLOCKS_PER_SIDE
    )
    return max(1, round(height / side)), max(1, round(width / side))


def extract_block_features(network: Dinov2, page: ImageArray) -> FloatArray:
    """Return DINOv2's tokens after each of `LAYERS`: (rows, columns, 1152) in float16.

    The RGB `page` is stretched slightly so that the grid covers it exactly.
    """
    rows, columns = compute_grid_shape(*page.shape[:2])
    resized = cv2.resize(
        page, (columns * PATCH_SIZE, rows * PATCH_SIZE), interpolation=cv2.INTER_AREA
    )
    return network.compute_patch_tokens(np.asarray(resized, np.uint8), LAYERS).astype(np.float16)
