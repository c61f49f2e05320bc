"""The feature extractor of each likeness. The first is the default likeness."""

from drollery_features.extractors.base import FeatureExtractor
from drollery_features.extractors.colour import ColourExtractor
from drollery_features.extractors.style import StyleExtractor
from drollery_features.extractors.subject import SubjectExtractor
from drollery_features.networks.dinov2 import Dinov2
from drollery_features.networks.siglip import Siglip


def create_classical_extractors() -> dict[str, FeatureExtractor]:
    """Return the extractors that need no neural network."""
    return {"style": StyleExtractor(), "colour": ColourExtractor()}


def create_extractors(dinov2: Dinov2, siglip: Siglip) -> dict[str, FeatureExtractor]:
    return {"subject": SubjectExtractor(dinov2, siglip), **create_classical_extractors()}
