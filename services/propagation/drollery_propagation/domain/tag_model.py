"""A classifier fitted to one set of examples, and its ranked predictions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from drollery_core.numerics.types import FloatArray
from drollery_core.proto.reflection import get_enum_names
from drollery_core.stubs.records_pb2 import Likeness
from drollery_core.stubs.search_pb2 import BatchGetDescriptorsResponse
from drollery_core.stubs.tags_pb2 import Verdicts
from drollery_propagation.algorithms.classifier import METHODS, THRESHOLD, TagClassifier
from drollery_propagation.algorithms.cooccurrence import normalize_exclusive_groups
from drollery_propagation.algorithms.kernels import CosineKernel
from drollery_propagation.algorithms.labels import Labels
from drollery_propagation.domain.label_matrix import build_label_matrix, decode_descriptors

SUPPORT_COUNT = 3


@dataclass(frozen=True)
class Prediction:
    picture: str
    tag_id: str
    tag: str
    probability: float
    likely: bool
    rests_on: list[str]


class TagModel:
    def __init__(
        self, method: str, tag_labels: Verdicts, described: BatchGetDescriptorsResponse
    ) -> None:
        self.tags = [tag.name for tag in tag_labels.tags]
        self._tag_ids = [tag.id for tag in tag_labels.tags]
        self.examples = list(described.pictures)
        self._groups = np.array([tag.group for tag in tag_labels.tags])
        self._rows = {picture: row for row, picture in enumerate(self.examples)}
        self._positive = build_label_matrix(tag_labels, self.examples, "given")
        labels = Labels(
            self._positive, build_label_matrix(tag_labels, self.examples, "denied", "barred")
        )
        descriptors = decode_descriptors(described)
        self._kernel = CosineKernel(
            get_enum_names(Likeness.DESCRIPTOR)[described.likeness], descriptors
        )
        self._classifier = TagClassifier(
            METHODS[method], self._kernel.compute_gram_matrix(), labels
        )

    def predict_tags(
        self,
        pictures: Sequence[str],
        descriptors: FloatArray,
        tag_labels: Verdicts,
        tags: slice,
        limit: int,
    ) -> list[Prediction]:
        """Return the `limit` most probable (picture, tag) pairs not labelled in `tag_labels`."""
        requested = np.zeros(len(self.tags), bool)
        requested[tags] = True
        same_group = np.isin(self._groups, self._groups[tags]) & (self._groups != "")
        columns = np.flatnonzero(requested | same_group)
        similarities = self._kernel(descriptors)
        rows = np.array([self._rows.get(picture, -1) for picture in pictures])
        is_labelled = build_label_matrix(
            tag_labels, pictures, "given", "denied", "barred"
        ) | ~self._positive.any(axis=0)
        is_open = ~is_labelled[:, columns]
        probabilities = self._classifier.predict_probabilities(
            similarities, rows, build_label_matrix(tag_labels, pictures, "given"), columns
        )
        probabilities, leading = normalize_exclusive_groups(
            probabilities * is_open, self._groups[columns].tolist()
        )

        is_candidate = is_open & requested[columns]
        best = np.argwhere(is_candidate)[
            np.argsort(-probabilities[is_candidate], kind="stable")[:limit]
        ]
        return [
            Prediction(
                pictures[row],
                self._tag_ids[columns[column]],
                self.tags[columns[column]],
                float(probabilities[row, column]),
                bool(leading[row, column] and probabilities[row, column] >= THRESHOLD),
                self._find_nearest_examples(similarities[row], columns[column]),
            )
            for row, column in best
        ]

    def _find_nearest_examples(self, similarities: FloatArray, tag: int) -> list[str]:
        positive_ids = np.flatnonzero(self._positive[:, tag])
        return [
            self.examples[row]
            for row in positive_ids[np.argsort(-similarities[positive_ids])[:SUPPORT_COUNT]]
        ]
