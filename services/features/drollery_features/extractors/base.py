"""The interface of a likeness's feature extractor."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_core.stubs.records_pb2 import Likeness

type Extractors = Mapping[Likeness.ValueType, FeatureExtractor]


class FeatureExtractor(Protocol):
    """Implementations must be thread-safe."""

    model: str
    """The method's name and version. Only descriptors of the same model are comparable."""

    def extract(self, image: ImageArray) -> FloatArray:
        """Map an RGB image of any size, (height, width, 3), to a float32 descriptor, (size,)."""


@runtime_checkable
class TextFeatureExtractor(FeatureExtractor, Protocol):
    """An extractor that also supports text queries."""

    def embed_text(self, text: str) -> FloatArray:
        """Map text in any language to a float32 vector, (size,), in the descriptors' space."""
