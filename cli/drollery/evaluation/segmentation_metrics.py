"""Scores predicted regions: pictures and initials by the F1 of boxes, ornaments by pixel IoU."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from drollery.evaluation import Metrics
from drollery_core.imaging.box_matching import count_matches
from drollery_core.numerics.types import BoolArray, IntArray

FIGURE_KINDS = ("picture", "initial")


class Region(NamedTuple):
    """`outline` is (n, 2). The segmentation service's regions have the same attributes."""

    kind: str
    box: tuple[int, int, int, int]
    outline: IntArray


def count_page_results(
    predicted: Sequence[Region], expected: Sequence[Region], incomplete: Collection[str]
) -> Counter[str]:
    """Return one page's counts, to be summed over pages. Kinds in `incomplete` are skipped."""
    counts: Counter[str] = Counter()
    for kind in (kind for kind in FIGURE_KINDS if kind not in incomplete):
        boxes = [region.box for region in predicted if region.kind == kind]
        true_boxes = [region.box for region in expected if region.kind == kind]
        match_count = counts[f"{kind}s_right"] = count_matches(boxes, true_boxes)
        counts[f"{kind}s_false"] = len(boxes) - match_count
        counts[f"{kind}s_missed"] = len(true_boxes) - match_count
        counts["errors"] += len(boxes) + len(true_boxes) - 2 * match_count
        if kind == "picture" and not true_boxes:
            counts.update(plain_pages=1, false_pictures_on_plain_pages=len(boxes))
    if "ornament" not in incomplete and (regions := [*predicted, *expected]):
        width, height = np.vstack([region.outline for region in regions]).max(axis=0).clip(0) + 1
        a, b = (_draw_ornament_mask(side, height, width) for side in (predicted, expected))
        counts.update(ornament_in_both=int((a & b).sum()), ornament_in_either=int((a | b).sum()))
    return counts


def compute_metrics(counts: Counter[str]) -> Metrics:
    """F1 = 2 TP / (2 TP + FP + FN), where `_right` is TP, `_false` is FP and `_missed` is FN."""
    metrics: Metrics = {}
    for kind in FIGURE_KINDS:
        names = [f"{kind}s_{suffix}" for suffix in ("right", "false", "missed")]
        tp, fp, fn = (counts[name] for name in names)
        metrics[f"{kind}s_f1"] = 2 * tp / (2 * tp + fp + fn) if tp + fp + fn else None
        metrics |= {name: counts[name] for name in names}
    metrics |= {name: counts[name] for name in ("plain_pages", "false_pictures_on_plain_pages")}
    union = counts["ornament_in_either"]
    return metrics | {"ornaments_iou": counts["ornament_in_both"] / union if union else None}


def _draw_ornament_mask(regions: Sequence[Region], height: int, width: int) -> BoolArray:
    """Pictures and initials inside an ornament are excluded from the mask."""
    mask = np.zeros((height, width), np.uint8)
    for kind in ("ornament", *FIGURE_KINDS):
        for outline in (region.outline for region in regions if region.kind == kind):
            cv2.fillPoly(mask, [outline.astype(np.int32)], int(kind == "ornament"))
    return mask > 0
