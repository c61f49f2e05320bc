"""Decides whether a picture shows what a text query names."""

import numpy as np

from drollery_core.numerics.types import BoolArray, FloatArray

MIN_SIMILARITY = 0.116
"""A dot product of `subject` descriptors: a cosine of 0.125 between their SigLIP parts."""


def find_confident_matches(query: FloatArray, descriptors: FloatArray) -> BoolArray:
    """From a text's descriptor, (size,), and those of n pictures, (n, size), to (n,).

    SigLIP is trained with a sigmoid loss on single pairs, so one threshold serves every text and
    does not depend on the rest of the collection.
    """
    return np.asarray(descriptors.reshape(-1, len(query)) @ query >= MIN_SIMILARITY)
