"""One-to-one matching of predicted boxes with ground-truth boxes."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from drollery_core.imaging.boxes import compute_iou

MATCH_IOU = 0.5
FIGURE_KINDS = ("picture", "initial")
"""The kinds of region that are detected as separate instances, and scored by box matching."""

type Box = tuple[int, int, int, int]


def count_matches(predicted: Sequence[Box], expected: Sequence[Box]) -> int:
    """Return the size of a maximum bipartite matching of boxes with IoU >= `MATCH_IOU`."""
    pairs = np.array([compute_iou(a, b) >= MATCH_IOU for a in predicted for b in expected], int)
    adjacency = pairs.reshape(len(predicted), len(expected))
    return int(adjacency[linear_sum_assignment(adjacency, maximize=True)].sum())
