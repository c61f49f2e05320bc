"""Resizes an image to an extractor's input size."""

import cv2
import numpy as np

from drollery_core.numerics.types import ImageArray


def resize_image(image: ImageArray, height: int, width: int) -> ImageArray:
    """Stretch `image` to (height, width), one axis at a time.

    OpenCV uses area averaging only if no axis grows, and hatching would otherwise alias.
    """
    for size in ((width, image.shape[0]), (width, height)):
        shrinks = size[0] * size[1] < image.shape[0] * image.shape[1]
        interpolation = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
        image = np.asarray(cv2.resize(image, size, interpolation=interpolation), np.uint8)
    return image


def letterbox_image(image: ImageArray, side: int) -> ImageArray:
    """Centre `image` in a grey square of `side` pixels, keeping its aspect ratio."""
    scale = side / max(image.shape[:2])
    height, width = (max(1, round(scale * length)) for length in image.shape[:2])
    top, left = (side - height) // 2, (side - width) // 2
    square = np.full((side, side, 3), 128, np.uint8)
    square[top : top + height, left : left + width] = resize_image(image, height, width)
    return square
