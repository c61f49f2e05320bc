"""The similarity kernel between pictures, with values from 0 to 1."""

from collections.abc import Callable, Mapping

import numpy as np

from drollery_core.numerics import spd_geometry
from drollery_core.numerics.types import FloatArray

SHARPNESS = 1.5

type Embedding = Callable[[FloatArray], FloatArray]
"""Maps (n, size) descriptors to (n, d) points of a Euclidean space."""


def _fit_identity(_examples: FloatArray) -> Embedding:
    return lambda descriptors: descriptors


def _fit_tangent_space(examples: FloatArray) -> Embedding:
    base = spd_geometry.compute_riemann_mean(spd_geometry.as_matrices(examples), tolerance=0.01)
    return lambda descriptors: spd_geometry.compute_tangent_vectors(
        base, spd_geometry.as_matrices(descriptors)
    )


EMBEDDINGS: Mapping[str, Callable[[FloatArray], Embedding]] = {
    "subject": _fit_identity,
    "style": _fit_tangent_space,
}


class CosineKernel:
    """exp(SHARPNESS (cos - 1)), on embeddings that are centred on the examples' mean.

    Centring removes what the whole collection shares, such as its paper.
    """

    def __init__(self, likeness: str, examples: FloatArray) -> None:
        self._embed = EMBEDDINGS[likeness](examples)
        self._centre = self._embed(examples).mean(axis=0)
        self._examples = self._compute_directions(examples)

    def compute_gram_matrix(self) -> FloatArray:
        return _convert_cosines(self._examples @ self._examples.T)

    def __call__(self, descriptors: FloatArray) -> FloatArray:
        """Return the (q, n) similarities of the (q, size) `descriptors` to the n examples."""
        return _convert_cosines(self._compute_directions(descriptors) @ self._examples.T)

    def _compute_directions(self, descriptors: FloatArray) -> FloatArray:
        offsets = self._embed(descriptors) - self._centre
        offsets /= np.maximum(np.sqrt(np.vecdot(offsets, offsets)), 1e-6)[:, None]
        return np.asarray(offsets, np.float32)


def _convert_cosines(cosines: FloatArray) -> FloatArray:
    return np.asarray(np.exp(SHARPNESS * (cosines - 1)))
