"""Converts label and descriptor messages to arrays with one row per picture."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from drollery_core.numerics.types import BoolArray, FloatArray
from drollery_core.numerics.vector_encoding import decode_vector
from drollery_core.stubs.search_pb2 import BatchGetDescriptorsResponse, FindCandidatesResponse
from drollery_core.stubs.tags_pb2 import Verdicts

type DescriptorResponse = BatchGetDescriptorsResponse | FindCandidatesResponse


def build_label_matrix(
    tag_labels: Verdicts, pictures: Sequence[str], *kinds: Literal["given", "denied", "barred"]
) -> BoolArray:
    """Return a (pictures, tags) mask of the labels of any of `kinds`."""
    unmentioned = len(tag_labels.pictures)
    table = np.zeros((unmentioned + 1, len(tag_labels.tags)), bool)
    for column, tag in enumerate(tag_labels.tags):
        for marked in filter(None, (getattr(tag, kind) for kind in kinds)):
            table[marked[:], column] = True
    rows = {picture: row for row, picture in enumerate(tag_labels.pictures)}
    return table[[rows.get(picture, unmentioned) for picture in pictures]]


def decode_descriptors(response: DescriptorResponse) -> FloatArray:
    """The response must contain at least one picture."""
    return decode_vector(response.descriptors).reshape(len(response.pictures), -1)
