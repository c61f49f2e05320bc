"""MAP of the baselines of Borghesani, Grana and Cucchiara (2010), beside the classic likenesses.

    uv run python -m benchmarks.likeness_baselines

Every picture is a query against its own set, excluding its group. Constants were chosen on every
other class, so each figure is given for the whole set, then in brackets for the held-out half.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

import cv2
import faiss
import numpy as np

from benchmarks import report
from benchmarks.labelled import PICTURES, SETS, LabelledSet
from drollery.evaluation.ranking_metrics import compute_average_precision_from_scores
from drollery_core.numerics import colour_descriptor, spd_geometry
from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_features.algorithms.centre_weights import compute_centre_weights
from drollery_features.extractors.colour import ColourExtractor
from drollery_features.extractors.style import CENTRE_SIGMA, StyleExtractor
from training.dataset import read_image

VOCABULARY_SIZE = 1000


def compare_rgb_histograms(pictures: Sequence[ImageArray], spread: float) -> FloatArray:
    """512 bins, with pixels weighted by a centred Gaussian."""
    counts = [
        np.bincount(
            (picture // 32 @ (64, 8, 1)).ravel(),
            compute_centre_weights(*picture.shape[:2], spread).ravel(),
            512,
        )
        for picture in pictures
    ]
    return _intersect_histograms(np.array(counts))


def compare_visual_words(pictures: Sequence[ImageArray]) -> FloatArray:
    """SIFT in place of the paper's SURF, with a vocabulary from every other picture."""
    keypoints = [_detect_keypoints(picture) for picture in pictures]
    vocabulary = faiss.Kmeans(128, VOCABULARY_SIZE, niter=10, seed=0, max_points_per_centroid=64)
    vocabulary.train(np.vstack([patches for patches, _ in keypoints[::2]]))
    counts = [
        np.bincount(vocabulary.assign(patches)[1], weights, VOCABULARY_SIZE)
        for patches, weights in keypoints
    ]
    return _intersect_histograms(np.array(counts))


def compare_styles(pictures: Sequence[ImageArray]) -> FloatArray:
    matrices = spd_geometry.as_matrices(np.array([StyleExtractor().extract(p) for p in pictures]))
    return -np.array(
        [spd_geometry.compute_riemann_distance(matrix, matrices) for matrix in matrices]
    )


def compare_colours(pictures: Sequence[ImageArray]) -> FloatArray:
    codes = colour_descriptor.quantize_descriptors(
        np.array([ColourExtractor().extract(p) for p in pictures])
    )
    return np.array([colour_descriptor.compute_similarity(code, codes) for code in codes])


def _detect_keypoints(picture: ImageArray) -> tuple[FloatArray, FloatArray]:
    points, patches = cv2.SIFT.create().detectAndCompute(picture[..., ::-1], None)
    if not points:
        return np.empty((0, 128), np.float32), np.empty(0)
    x, y = np.array([point.pt for point in points], int).T
    return patches, compute_centre_weights(*picture.shape[:2], CENTRE_SIGMA)[y, x]


def _intersect_histograms(counts: FloatArray) -> FloatArray:
    frequencies = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-12)
    return np.array([np.minimum(row, frequencies).sum(axis=1) for row in frequencies])


METHODS: Mapping[str, Callable[[Sequence[ImageArray]], FloatArray]] = {
    "RGB histogram, 512 bins": lambda pictures: compare_rgb_histograms(pictures, np.inf),
    "The same, Gaussian-weighted": lambda pictures: compare_rgb_histograms(pictures, CENTRE_SIGMA),
    "Bag of 1,000 SIFT words, Gaussian-weighted": compare_visual_words,
    "`style`": compare_styles,
    "`colour`": compare_colours,
}


def score_set(name: str) -> Iterator[str]:
    labelled = LabelledSet.read(PICTURES / name)
    pictures = [read_image(file) for file in labelled.files]
    for compare in METHODS.values():
        rows = zip(compare(pictures), labelled.same_label, labelled.different_group, strict=True)
        precisions = [
            compute_average_precision_from_scores(row[is_candidate], is_relevant[is_candidate])
            for row, is_relevant, is_candidate in rows
        ]
        yield labelled.format_mean(np.array(precisions))


if __name__ == "__main__":
    report.print_table("", ["Descriptor", *SETS], zip(METHODS, *map(score_set, SETS), strict=True))
