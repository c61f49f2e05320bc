"""The glyph descriptors. To add one, write a module here and list it in `DESCRIPTORS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from drollery_core.imaging.boxes import Rectangle
from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_glyphs.algorithms.descriptors import learned, strokes
from drollery_glyphs.algorithms.descriptors.normalization import crop_glyphs
from drollery_glyphs.algorithms.segmentation import PreprocessedPage, Writing


@dataclass(frozen=True)
class Descriptor:
    """Inner products are meaningful only within one `model` and writing direction."""

    name: str
    model: str
    size: int
    features: Callable[[Sequence[ImageArray], Writing], FloatArray]

    def describe(self, page: PreprocessedPage, boxes: Sequence[Rectangle]) -> NDArray[np.float32]:
        """Return unit vectors, (boxes, `size`). A box without ink gets a zero vector."""
        return self.describe_inks(crop_glyphs(page, boxes), page.writing)

    def describe_inks(self, inks: Sequence[ImageArray], writing: Writing) -> NDArray[np.float32]:
        features = self.features(inks, writing)
        lengths = np.linalg.norm(features, axis=1, keepdims=True)
        return np.asarray(features / np.maximum(lengths, 1e-9), np.float32)


DESCRIPTORS = {
    descriptor.name: descriptor
    for descriptor in (
        Descriptor(
            "learned",
            f"learned-{learned.NETWORKS.compute_version()}",
            learned.SIZE,
            learned.extract_features,
        ),
        Descriptor(
            "chen", "chen-1", strokes.SIZE, partial(strokes.extract_features, accumulated=False)
        ),
        Descriptor(
            "chen-accumulated",
            "chen-accumulated-1",
            strokes.SIZE,
            partial(strokes.extract_features, accumulated=True),
        ),
    )
}
DEFAULT = "learned"
