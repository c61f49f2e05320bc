"""Evaluates tag suggestions by cross-validation, on pictures with one or more labels."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from drollery.client import Client
from drollery.evaluation import Metrics
from drollery.evaluation.labels import LabelledPicture, read_labels
from drollery.evaluation.ranking_metrics import compute_average_precision_from_scores
from drollery.evaluation.temporary_dataset import import_temporarily
from drollery.output import create_progress_bars
from drollery_core.errors import InvalidError
from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_core.stubs.changes_pb2 import Change
from drollery_core.stubs.vocabulary_pb2 import CreateTagRequest, DeleteTagRequest

FOLD_COUNT = 10
CALIBRATION_BIN_COUNT = 10


def evaluate(client: Client, directory: Path, keep: bool, method: str | None = None) -> Metrics:
    pictures = read_labels(directory)
    labels, truth, folds = build_label_matrix(pictures)
    # The suffix keeps the museum's existing tags out of the training data, and unchanged.
    suffix = secrets.token_hex(4)
    columns = {f"{label[:180]} ({suffix})": column for column, label in enumerate(labels)}
    books = {directory.resolve().name: [picture.file for picture in pictures]}
    with import_temporarily(client, books, "pictures", keep) as dataset, ExitStack() as cleanup:
        for tag in columns:
            client.call("CreateTag", CreateTagRequest(name=tag), Change)
            cleanup.callback(client.call, "DeleteTag", DeleteTagRequest(tag=tag), Change)
        picture_ids = [dataset.pages[picture.file].pictures[0].id for picture in pictures]
        scores, predicted = _predict_folds(client, picture_ids, columns, truth, folds, method)
    return compute_metrics(scores, predicted, truth, folds)


def build_label_matrix(items: Sequence[LabelledPicture]) -> tuple[list[str], BoolArray, IntArray]:
    """Return the k labels, the (n, k) truth matrix, and (n,) folds that keep groups together."""
    label_sets = [{label.strip() for label in item.label.split(";")} - {""} for item in items]
    labels = sorted(set().union(*label_sets))
    groups, group_indices = np.unique([item.group for item in items], return_inverse=True)
    if len(groups) < 2 or not labels:
        raise InvalidError("The dataset needs labelled pictures of two or more groups.")
    truth = np.array([[label in label_set for label in labels] for label_set in label_sets])
    return labels, truth, group_indices % FOLD_COUNT


def compute_metrics(
    scores: FloatArray, predicted: BoolArray, truth: BoolArray, folds: IntArray
) -> Metrics:
    """Return means over the labels. `folds` is (n,), and the other arrays are (n, k).

    The calibration error is the sum over score bins of |sum(scores - truth)|, divided by n * k.
    """
    is_odd = folds % 2 == 1
    second_half = _compute_macro_averages(scores[is_odd], predicted[is_odd], truth[is_odd])
    bins = np.minimum(scores * CALIBRATION_BIN_COUNT, CALIBRATION_BIN_COUNT - 1).astype(int)
    residuals = np.bincount(bins.ravel(), (scores - truth).ravel())
    return {
        "pictures": len(truth),
        "labels": truth.shape[1],
        **_compute_macro_averages(scores, predicted, truth),
        "calibration_error": float(np.abs(residuals).sum() / truth.size),
        **{f"{name}_second_half": second_half[name] for name in ("mean_ap", "f1")},
    }


def _predict_folds(
    client: Client,
    picture_ids: Sequence[str],
    columns: Mapping[str, int],
    truth: BoolArray,
    folds: IntArray,
    method: str | None,
) -> tuple[FloatArray, BoolArray]:
    """For each fold, tag the other folds' pictures, read its suggestions, and undo the tags."""
    scores, predicted = np.zeros(truth.shape), np.zeros_like(truth)
    with create_progress_bars() as bars:
        for fold in bars.track(np.unique(folds), description="Suggesting"):
            changes = [
                client.add_tags_to_pictures([picture_ids[row] for row in rows.tolist()], tag)
                for tag, column in columns.items()
                if len(rows := np.flatnonzero(truth[:, column] & (folds != fold)))
            ]
            for row in np.flatnonzero(folds == fold).tolist():
                for suggestion in client.list_suggestions(picture_ids[row], method, limit=1000):
                    if suggestion.name in columns:
                        cell = row, columns[suggestion.name]
                        scores[cell], predicted[cell] = suggestion.score, suggestion.likely
            for change in changes:
                client.undo_change(change.id)
    return scores, predicted


def _compute_macro_averages(scores: FloatArray, predicted: BoolArray, truth: BoolArray) -> Metrics:
    if not (present := truth.any(axis=0)).any():
        return dict.fromkeys(("mean_ap", "precision", "recall", "f1"))
    scores, predicted, truth = scores[:, present], predicted[:, present], truth[:, present]
    true_positives = (predicted & truth).sum(axis=0)
    predicted_counts, true_counts = predicted.sum(axis=0), truth.sum(axis=0)
    precisions = list(map(compute_average_precision_from_scores, scores.T, truth.T, strict=True))
    return {
        "mean_ap": float(np.mean(precisions)),
        "precision": float(np.mean(true_positives / np.maximum(predicted_counts, 1))),
        "recall": float(np.mean(true_positives / true_counts)),
        "f1": float(np.mean(2 * true_positives / (predicted_counts + true_counts))),
    }
