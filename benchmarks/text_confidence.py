"""Measures `confident` for text queries, with subjects that are and are not in a set.

uv run python -m benchmarks.text_confidence
"""

import numpy as np

from benchmarks import report
from benchmarks.labelled import PICTURES, load_extractor
from drollery.evaluation.labels import read_labels
from drollery_core.numerics.text_matches import find_confident_matches
from drollery_core.numerics.types import BoolArray
from drollery_features.extractors.base import TextFeatureExtractor
from training.dataset import read_image

STEPS = {"miniatures": 1, "motifs": 3}
"""Every n-th picture of each set is used."""
ABSENT_SUBJECTS = (
    *("aeroplane", "bicycle", "giraffe", "steam locomotive", "penguin", "motor car", "elephant"),
    *("skyscraper", "telephone", "samurai", "tennis match", "volcano", "kangaroo", "windmill"),
    *("crocodile", "lighthouse", "noah's ark", "adam and eve", "tower of babel"),
    *("jonah and the whale", "shipwreck", "game of cards", "bear hunt", "printing press"),
)
MEASURES = (
    "Precision",
    "Recall",
    "Present subjects with a correct confident hit",
    "Present subjects with a confident hit of another class",
    "Absent subjects with a confident hit",
)


def compute_metrics(
    confident: BoolArray, relevant: BoolArray, absent_confident: BoolArray
) -> list[float]:
    """The values of `MEASURES`. Each argument is (query count, picture count)."""
    correct = confident & relevant
    return [
        correct.sum() / confident.sum(),
        correct.sum() / relevant.sum(),
        correct.any(axis=1).mean(),
        (confident & ~relevant).any(axis=1).mean(),
        absent_confident.any(axis=1).mean(),
    ]


def measure_set(name: str, subject: TextFeatureExtractor) -> list[str]:
    rows = read_labels(PICTURES / name)[:: STEPS[name]]
    descriptors = np.array([subject.extract(read_image(row.file)) for row in rows])
    labels = np.array([row.label for row in rows])
    classes = np.unique(labels)
    confident, absent_confident = (
        np.array([find_confident_matches(subject.embed_text(t), descriptors) for t in texts])
        for texts in (classes.tolist(), ABSENT_SUBJECTS)
    )
    matrices = confident, classes[:, None] == labels, absent_confident
    held_out = compute_metrics(*(matrix[1::2] for matrix in matrices))
    return list(map(report.format_with_held_out, compute_metrics(*matrices), held_out, strict=True))


def main() -> None:
    subject = load_extractor("subject")
    assert isinstance(subject, TextFeatureExtractor)
    columns = [measure_set(name, subject) for name in STEPS]
    header = ["Measure", *(f"`{name}`" for name in STEPS)]
    report.print_table("", header, zip(MEASURES, *columns, strict=True))


if __name__ == "__main__":
    main()
