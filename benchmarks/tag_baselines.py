"""PrintArt's three methods of annotation, on a SIFT bag of words, over the folds of `icons`.

    uv run python -m benchmarks.tag_baselines

The bag is Nistér's: a tree of 1,111 nodes, ten to a branch. The figures are those of `drollery
evaluate tags`. Each method's scores become proposals by a threshold that is the best for it on
every other fold.
"""

from collections.abc import Callable, Mapping, Sequence

import cv2
import faiss
import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score
from sklearn.svm import SVC

from benchmarks.labelled import PICTURES
from benchmarks.report import format_metric, print_table
from drollery.evaluation.labels import read_labels
from drollery.evaluation.tags import build_label_matrix, compute_metrics
from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_propagation.algorithms.labels import Labels
from drollery_propagation.algorithms.random_walk import RandomWalkScorer
from training.dataset import read_image

BRANCHES, DEPTH = 10, 3

type Baseline = Callable[[FloatArray, BoolArray, FloatArray], FloatArray]
"""Maps the training histograms, their labels and the test histograms to scores."""


def compute_histograms(patches: Sequence[FloatArray]) -> FloatArray:
    """Count each picture's SIFT descriptors at every tree node on their path. Rows sum to 1."""
    owners = np.repeat(np.arange(len(patches)), [len(descriptors) for descriptors in patches])
    points, columns = np.vstack(patches), []

    def visit_node(rows: IntArray, depth: int) -> None:
        columns.append(np.bincount(owners[rows], minlength=len(patches)))
        if depth < DEPTH and len(rows) >= BRANCHES:
            centres = faiss.Kmeans(128, BRANCHES, niter=10, seed=0, min_points_per_centroid=1)
            centres.train(points[rows])
            nearest = centres.assign(points[rows])[1]
            for branch in range(BRANCHES):
                visit_node(rows[nearest == branch], depth + 1)

    visit_node(np.arange(len(points)), 0)
    counts = np.column_stack(columns)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def intersect_histograms(first: FloatArray, second: FloatArray) -> FloatArray:
    return 1 - cdist(first, second, "cityblock") / 2


def score_by_svm(train: FloatArray, is_tagged: BoolArray, test: FloatArray) -> FloatArray:
    train_kernel, test_kernel = (
        intersect_histograms(train, train),
        intersect_histograms(test, train),
    )
    classifier = SVC(C=10, kernel="precomputed", class_weight="balanced")
    margins = [
        classifier.fit(train_kernel, tag).decision_function(test_kernel) for tag in is_tagged.T
    ]
    return expit(np.column_stack(margins))


def score_by_forest(train: FloatArray, is_tagged: BoolArray, test: FloatArray) -> FloatArray:
    classifier = RandomForestClassifier(100, random_state=0)
    return np.column_stack(
        [classifier.fit(train, tag).predict_proba(test)[:, 1] for tag in is_tagged.T]
    )


def score_by_random_walk(train: FloatArray, is_tagged: BoolArray, test: FloatArray) -> FloatArray:
    """Intersections vary less than the product's similarities, so the exponent is higher."""
    labels = Labels(is_tagged, np.zeros_like(is_tagged))
    walker = RandomWalkScorer(intersect_histograms(train, train), labels, exponent=60)
    return walker.predict_scores(intersect_histograms(test, train))


BASELINES: Mapping[str, Baseline] = {
    "SVM": score_by_svm,
    "Random forest": score_by_forest,
    "Random walk": score_by_random_walk,
}


def select_proposals(scores: FloatArray, truth: BoolArray, tuning: BoolArray) -> BoolArray:
    def compute_f1(threshold: float) -> float:
        return float(f1_score(truth[tuning], scores[tuning] >= threshold, average="macro"))

    return scores >= max(np.quantile(scores, np.linspace(0.3, 0.95, 27)), key=compute_f1)


def main() -> None:
    labelled = read_labels(PICTURES / "icons")
    _, truth, folds = build_label_matrix(labelled)
    sift_descriptors = [
        cv2.SIFT.create().detectAndCompute(read_image(p.file), None)[1] for p in labelled
    ]
    words = compute_histograms(
        [
            np.empty((0, 128), np.float32) if descriptors is None else descriptors
            for descriptors in sift_descriptors
        ]
    )
    rows = []
    for name, baseline in BASELINES.items():
        scores = np.zeros(truth.shape)
        for is_held_out in (folds == fold for fold in np.unique(folds)):
            scores[is_held_out] = baseline(
                words[~is_held_out], truth[~is_held_out], words[is_held_out]
            )
        result = compute_metrics(
            scores, select_proposals(scores, truth, folds % 2 == 0), truth, folds
        )
        rows.append([name, format_metric(result, "mean_ap"), format_metric(result, "f1")])
    print_table("", ["On a SIFT bag of words", "Mean AP", "F1"], rows)


if __name__ == "__main__":
    main()
