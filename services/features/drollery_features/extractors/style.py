"""The `style` descriptor: Borghesani, Grana and Cucchiara (2010), sections 5 and 7."""

import cv2
import numpy as np

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_features.algorithms.centre_weights import compute_centre_weights
from drollery_features.algorithms.resize import resize_image

IMAGE_SIZE = 128
CENTRE_SIGMA = 0.2
RIDGE = 1e-3


class StyleExtractor:
    """The flattened covariance, (49,), at a fixed size so that scan resolution has no effect."""

    model = "covariance/1"

    def extract(self, image: ImageArray) -> FloatArray:
        return (
            compute_covariance(resize_image(image, IMAGE_SIZE, IMAGE_SIZE))
            .astype(np.float32)
            .ravel()
        )


def compute_covariance(image: ImageArray) -> FloatArray:
    """Return the (7, 7) covariance of [x/W, y/H, R, G, B, |Ix|, |Iy|] over pixels (Eq. 2, 3).

    Colours range from 0 to 1. Pixels are weighted by a centred Gaussian with a standard deviation
    of `CENTRE_SIGMA` times each side, which suppresses frames. `RIDGE` is added to the diagonal,
    because the covariance of a grey or uniform image is singular.
    """
    height, width = image.shape[:2]
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    colours = image.astype(np.float32) / 255
    intensity = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY)
    gradient_x = np.abs(cv2.Sobel(intensity, -1, 1, 0, ksize=1))
    gradient_y = np.abs(cv2.Sobel(intensity, -1, 0, 1, ksize=1))
    features = np.stack([x, y, *colours.transpose(2, 0, 1), gradient_x, gradient_y]).reshape(7, -1)
    weights = compute_centre_weights(height, width, CENTRE_SIGMA).ravel()
    covariance = np.cov(features, aweights=weights, bias=True)
    return np.asarray((covariance + covariance.T) / 2 + RIDGE * np.eye(7))
