"""Binary patch descriptors for the `copy` likeness, which `patch_alignment` aligns."""

import cv2
import numpy as np
from scipy.linalg import solve
from scipy.ndimage import gaussian_filter

from drollery_core.numerics.patch_alignment import GRID, Bytes, QueryView
from drollery_core.numerics.types import BoolArray, FloatArray, ImageArray
from drollery_features.algorithms.resize import resize_image
from drollery_features.networks.dinov2 import PATCH_SIZE, Dinov2

LAYER = 6
_IMAGE_SIZE = GRID * PATCH_SIZE
_BLUR_SIGMA = 0.6
_RIDGE = 3.0
_MIN_CONTRAST = 3.0
"""A patch is blank if the standard deviation of its grey levels (0 to 255) is at most this."""


class PatchExtractor:
    """The signs of DINOv2's patch tokens at `LAYER`: `patch_alignment.SIZE` bytes.

    The last layers encode a patch's category, such as woodcut or tile. The middle layers still
    distinguish individual patches, at half the cost.
    """

    model = "dinov2-small-patches/1"

    def __init__(self, dinov2: Dinov2) -> None:
        self._dinov2 = dinov2

    def extract(self, image: ImageArray) -> Bytes:
        square = resize_image(image, _IMAGE_SIZE, _IMAGE_SIZE)
        tokens = self._dinov2.compute_patch_tokens(square, (LAYER,))
        # A copy's patches never coincide exactly with the original's.
        blurred = gaussian_filter(tokens, (_BLUR_SIGMA, _BLUR_SIGMA, 0)).reshape(GRID * GRID, -1)
        return np.packbits(_whiten_patches(blurred) > 0)

    def extract_views(self, image: ImageArray) -> tuple[QueryView, QueryView]:
        """Return the query views of `image` and of its mirror image."""
        textured = _find_textured_patches(image)
        return (
            QueryView(self.extract(image), textured.ravel()),
            QueryView(self.extract(image[:, ::-1]), textured[:, ::-1].ravel()),
        )


def mirror_to_grey(image: ImageArray) -> ImageArray:
    """Return the second `subject` query with which copy candidates are retrieved.

    A strong tint can hide a subject from the networks, and a copy may have any colours.
    """
    grey = cv2.cvtColor(image[:, ::-1], cv2.COLOR_RGB2GRAY)
    return np.dstack([grey] * 3).astype(np.uint8)


def _find_textured_patches(image: ImageArray) -> BoolArray:
    """Return a (GRID, GRID) mask. Blank patches encode only position, so they always match."""
    grey = cv2.cvtColor(resize_image(image, _IMAGE_SIZE, _IMAGE_SIZE), cv2.COLOR_RGB2GRAY)
    denoised = gaussian_filter(grey.astype(np.float32), 1)
    return np.asarray(
        denoised.reshape(GRID, PATCH_SIZE, GRID, PATCH_SIZE).std(axis=(1, 3)) > _MIN_CONTRAST
    )


def _whiten_patches(patches: FloatArray) -> FloatArray:
    """Suppress what an image's patches share, such as colours, hatching or a grid of tiles.

    Returns X (X'X + r I)^-1, computed through the smaller X X', where X, (patches, 384), holds the
    centred unit-length patches and r is `_RIDGE`.
    """
    patches = patches / np.linalg.norm(patches, axis=1, keepdims=True)
    patches -= patches.mean(axis=0)
    ridge = _RIDGE * np.eye(len(patches), dtype=patches.dtype)
    return np.asarray(solve(patches @ patches.T + ridge, patches, assume_a="pos"))
