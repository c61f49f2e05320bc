"""The `subject` descriptor: what a picture shows, from DINOv2 and SigLIP."""

import numpy as np

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_features.algorithms.centre_weights import compute_centre_weights
from drollery_features.algorithms.resize import letterbox_image, resize_image
from drollery_features.networks.dinov2 import HIDDEN_SIZE, Dinov2
from drollery_features.networks.siglip import GRID_SIZE, IMAGE_SIZE, Siglip

_DINOV2_SIGMA = 0.16
_SIGLIP_SIGMA = 0.3
_DINOV2_WEIGHT = 0.4
_PROMPT = "a painting of {}."


class SubjectExtractor:
    """A unit vector of 384 values from DINOv2, then 768 from SigLIP.

    Both parts are centre-weighted, as in Borghesani et al., since the edges mostly hold frames and
    neighbouring pictures: DINOv2's patches are averaged under a Gaussian, and another Gaussian is
    the prior of SigLIP's attention pooling. DINOv2's input is stretched to a square, and SigLIP's
    is letterboxed.
    """

    model = "dinov2-small+siglip2-base/2"

    def __init__(self, dinov2: Dinov2, siglip: Siglip) -> None:
        self._dinov2 = dinov2
        self._siglip = siglip

    def extract(self, image: ImageArray) -> FloatArray:
        tokens = self._dinov2.compute_patch_tokens(resize_image(image, IMAGE_SIZE, IMAGE_SIZE))
        weights = compute_centre_weights(tokens.shape[0], tokens.shape[1], _DINOV2_SIGMA)
        dinov2_vector = (weights[..., None] * tokens).sum(axis=(0, 1))
        attention_prior = compute_centre_weights(GRID_SIZE, GRID_SIZE, _SIGLIP_SIGMA)
        siglip_vector = self._siglip.embed(letterbox_image(image, IMAGE_SIZE), attention_prior)
        joined = np.concatenate(
            [_DINOV2_WEIGHT * _normalize_vector(dinov2_vector), _normalize_vector(siglip_vector)]
        )
        return _normalize_vector(joined).astype(np.float32)

    def embed_text(self, text: str) -> FloatArray:
        """Return zeros for DINOv2, which has no text encoder, then SigLIP's caption embedding."""
        siglip_vector = self._siglip.embed_text(_PROMPT.format(" ".join(text.split())))
        return np.concatenate([np.zeros(HIDDEN_SIZE), _normalize_vector(siglip_vector)]).astype(
            np.float32
        )


def _normalize_vector(vector: FloatArray) -> FloatArray:
    return np.asarray(vector / np.linalg.norm(vector))
