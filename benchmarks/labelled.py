"""The picture sets that have one class label per image, and their descriptors."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import report
from drollery.evaluation.labels import read_labels
from drollery_core.numerics.types import BoolArray, FloatArray
from drollery_core.storage.model_download import download_weights
from drollery_features.extractors import registry
from drollery_features.extractors.base import FeatureExtractor
from drollery_features.networks.dinov2 import Dinov2
from drollery_features.networks.siglip import Siglip
from training.dataset import DATASETS, read_image

PICTURES = DATASETS / "pictures"
SETS = ("crests", "motifs")


@dataclass(frozen=True, eq=False)
class LabelledSet:
    """n pictures. `same_label` and `different_group` are (n, n); `tuning` is (n,)."""

    files: list[Path]
    same_label: BoolArray
    different_group: BoolArray
    tuning: BoolArray

    @classmethod
    def read(cls, directory: Path) -> LabelledSet:
        rows = read_labels(directory)
        labels = np.unique([row.label for row in rows], return_inverse=True)[1]
        groups = np.unique([row.group for row in rows], return_inverse=True)[1]
        files = [row.file for row in rows]
        return cls(files, labels[:, None] == labels, groups[:, None] != groups, labels % 2 == 0)

    def compute_descriptors(self, likeness: str) -> FloatArray:
        return np.array([load_extractor(likeness).extract(read_image(file)) for file in self.files])

    def format_mean(self, values: FloatArray) -> str:
        return report.format_with_held_out(np.nanmean(values), np.nanmean(values[~self.tuning]))


@cache
def load_extractor(likeness: str) -> FeatureExtractor:
    if classic := registry.create_classical_extractors().get(likeness):
        return classic
    weights = download_weights()
    return registry.create_extractors(Dinov2(weights.dinov2), Siglip(weights.siglip))[likeness]
