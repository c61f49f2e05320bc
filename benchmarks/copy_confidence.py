"""Measures `confident` for the `copy` likeness, on the sets of `copy_sets.py`.

    uv run python -m benchmarks.copy_confidence

Each image is aligned with every other image of its set, which is about as large as a shortlist.
"""

import numpy as np

from benchmarks import report
from benchmarks.copy_sets import SETS, CopySet
from drollery_core.numerics import patch_alignment
from drollery_core.numerics.types import BoolArray, FloatArray
from drollery_core.storage.model_download import download_weights
from drollery_features.extractors.patches import PatchExtractor
from drollery_features.networks.dinov2 import Dinov2

HEADER = ["Set", "Images", "Precision", "Recall", "False hit", "MAP", "MAP by share alone"]


def align_pairs(copy_set: CopySet, extractor: PatchExtractor) -> tuple[FloatArray, BoolArray]:
    """The score and `confident` of each scored pair: both (n, n), by query and hit."""
    views = [extractor.extract_views(image) for image in copy_set.images]
    scores, confident = np.zeros(copy_set.is_scored.shape), np.zeros_like(copy_set.is_scored)
    for query, hit in np.argwhere(copy_set.is_scored):
        if alignment := patch_alignment.align_patches(views[query], views[hit][0].descriptor):
            scores[query, hit], confident[query, hit] = alignment.score, alignment.confident
    return scores, confident


def compute_map(scores: FloatArray, relevant: BoolArray) -> float:
    ranked = np.take_along_axis(relevant, np.argsort(-scores, kind="stable"), axis=1)
    ranked = ranked[ranked.any(axis=1)]
    precisions = ranked.cumsum(axis=1) / np.arange(1, ranked.shape[1] + 1)
    return float(((precisions * ranked).sum(axis=1) / ranked.sum(axis=1)).mean())


def compute_metrics(
    scores: FloatArray, confident: BoolArray, relevant: BoolArray
) -> list[float | None]:
    """The columns of `HEADER` from "Precision" on. The arguments have one row for each query."""
    false_hit_rate = float((confident & ~relevant).any(axis=1).mean())
    if not relevant.any():
        return [None, None, false_hit_rate, None, None]
    true_count = (confident & relevant).sum()
    shares = np.where(confident, scores, scores / patch_alignment.MIN_CONFIDENT_SCORE)
    return [
        true_count / confident.sum(),
        true_count / relevant.sum(),
        false_hit_rate,
        compute_map(scores, relevant),
        compute_map(shares, relevant),
    ]


def main() -> None:
    extractor, rows = PatchExtractor(Dinov2(download_weights().dinov2, 1)), []
    for name, load_set in SETS.items():
        copy_set = load_set()
        matrices = *align_pairs(copy_set, extractor), copy_set.is_copy & copy_set.is_scored
        overall = compute_metrics(*matrices)
        held_out = compute_metrics(*(matrix[~copy_set.is_tuning] for matrix in matrices))
        rows.append(
            [
                name,
                len(copy_set.images),
                *map(report.format_with_held_out, overall, held_out, strict=True),
            ]
        )
    report.print_table("", HEADER, rows)


if __name__ == "__main__":
    main()
