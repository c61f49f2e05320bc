"""The differences between two sets of regions of one page."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from drollery_core.imaging.box_matching import MATCH_IOU
from drollery_core.imaging.boxes import compute_area, compute_intersection_area, compute_iou
from drollery_segmentation.algorithms.types import Region

UNCHANGED_IOU = 0.75
"""Two regions of one kind whose boxes have at least this IoU are the same result."""


@dataclass(frozen=True)
class Change:
    """`before` is replaced by `after`. Each holds regions of one kind, and one may be empty."""

    before: tuple[Region, ...]
    after: tuple[Region, ...]

    @property
    def operation(self) -> str:
        """A name such as "delete picture". Changes are compared only within one operation."""
        if not self.before:
            return f"add {self.after[0].kind}"
        kind = self.before[0].kind
        if not self.after:
            return f"delete {kind}"
        if self.after[0].kind != kind:
            return f"retype {kind} as {self.after[0].kind}"
        retained_area = sum(
            compute_intersection_area(a.box, b.box) for a in self.before for b in self.after
        )
        if 2 * retained_area < sum(compute_area(region.box) for region in self.before):
            return f"shrink {kind}"
        delta = len(self.after) - len(self.before)
        return f"{'split' if delta > 0 else 'merge' if delta < 0 else 'resize'} {kind}"

    @property
    def subjects(self) -> tuple[Region, ...]:
        """The regions that the operation applies to."""
        return self.before or self.after


def compute_changes(before: Sequence[Region], after: Sequence[Region]) -> list[Change]:
    """Return the changes that turn `before` into `after`, ignoring text regions."""
    old, new = ([r for r in regions if r.kind != "text"] for regions in (before, after))
    _remove_pairs(old, new, UNCHANGED_IOU, same_kind=True)
    changes = _remove_overlapping_groups(old, new)
    changes += _remove_pairs(old, new, MATCH_IOU, same_kind=False)
    return changes + [Change((r,), ()) for r in old] + [Change((), (r,)) for r in new]


def _remove_pairs(
    old: list[Region], new: list[Region], min_iou: float, *, same_kind: bool
) -> list[Change]:
    """Remove one-to-one matches from `old` and `new`, and return them."""
    pairs = []
    for region in list(old):
        candidates = [other for other in new if (other.kind == region.kind) == same_kind]
        best = max(candidates, key=lambda other: compute_iou(region.box, other.box), default=None)
        if best and compute_iou(region.box, best.box) >= min_iou:
            old.remove(region)
            new.remove(best)
            pairs.append(Change((region,), (best,)))
    return pairs


def _remove_overlapping_groups(old: list[Region], new: list[Region]) -> list[Change]:
    """Remove each connected group of overlapping regions of one kind, and return the groups."""
    adjacency = np.zeros((len(old) + len(new),) * 2, bool)
    for index, region in enumerate(old):
        adjacency[index, len(old) :] = [is_duplicate(region, other) for other in new]
    group_count, labels = connected_components(adjacency, directed=False)
    groups = [
        Change(
            tuple(old[index] for index in np.flatnonzero(labels[: len(old)] == label)),
            tuple(new[index] for index in np.flatnonzero(labels[len(old) :] == label)),
        )
        for label in range(group_count)
    ]
    old[:] = [region for group in groups if not group.after for region in group.before]
    new[:] = [region for group in groups if not group.before for region in group.after]
    return [group for group in groups if group.before and group.after]


def is_duplicate(a: Region, b: Region) -> bool:
    """Whether `a` and `b` have one kind, and at least half of the smaller lies in the larger."""
    return a.kind == b.kind and 2 * compute_intersection_area(a.box, b.box) >= min(
        compute_area(a.box), compute_area(b.box)
    )
