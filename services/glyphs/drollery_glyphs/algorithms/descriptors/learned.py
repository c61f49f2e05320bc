"""A small convolutional network that embeds instances of a character or word close together."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_glyphs.algorithms.descriptors.normalization import normalize_glyph
from drollery_glyphs.algorithms.segmentation.networks import NetworkPair
from drollery_glyphs.algorithms.segmentation.preprocessing import Writing

NETWORKS = NetworkPair(Path(__file__).parent)
SIZE = 128
BATCH = 32


def extract_features(crops: Sequence[ImageArray], writing: Writing) -> FloatArray:
    features = np.zeros((len(crops), SIZE))
    inked = [row for row, crop in enumerate(crops) if crop.any()]
    for start in range(0, len(inked), BATCH):
        rows = inked[start : start + BATCH]
        frames = np.stack([normalize_glyph(crops[row], writing) for row in rows])
        features[rows] = NETWORKS.run(writing, frames)
    return features
