"""Limits a retrained classifier to the changes that curators have made themselves.

Retraining on a few pages generalises too far: one page without pictures can teach that the book
has none. A change therefore applies only if a curator did the same to a similar region.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load, save
from scipy.spatial.distance import cdist

from drollery_core.imaging.box_matching import FIGURE_KINDS, MATCH_IOU
from drollery_core.imaging.boxes import compute_area, compute_intersection_area, compute_iou
from drollery_core.numerics.types import FloatArray
from drollery_segmentation.algorithms.changes import Change, compute_changes, is_duplicate
from drollery_segmentation.algorithms.engines import Engine
from drollery_segmentation.algorithms.types import Box, Layout, PageInput, Region, TrainingExample

MAX_SIZE_RATIO = 2
"""The maximum ratio between the widths, and between the heights, of two similar regions."""
MAX_EXAMPLES = 100
"""The maximum number of examples per operation, which bounds a classifier's record size."""


def find_corrections(sample: TrainingExample, proposals: Sequence[Layout]) -> list[Change]:
    """Return the changes that `sample` makes to any of the layouts proposed for its page.

    A proposal counts as deleted only if a curator rejected it, not if it is merely unconfirmed.
    """
    return [
        change
        for layout in proposals
        for change in compute_changes(layout.regions, sample.regions)
        if change.after
        or any(compute_iou(change.before[0].box, b) >= MATCH_IOU for b in sample.rejected)
    ]


def collect_evidence(
    engine: Engine, corrected: Sequence[tuple[TrainingExample, Sequence[Change]]]
) -> bytes:
    """Return safetensors with a descriptor for each corrected or confirmed region, by operation."""
    examples: dict[str, list[FloatArray]] = defaultdict(list)
    for sample, changes in corrected:
        grid = engine.describe_blocks(sample.page)
        subjects = {(c.operation, region.box) for c in changes for region in c.subjects}
        subjects |= {(f"confirm {region.kind}", region.box) for region in sample.regions}
        for operation, box in sorted(subjects):
            examples[operation].append(_describe_region(engine, sample.page, grid, box))
    return save(
        {
            operation: np.array(rows[:: (len(rows) - 1) // MAX_EXAMPLES + 1], np.float16)
            for operation, rows in examples.items()
        }
    )


def apply_supported_changes(
    engine: Engine, page_input: PageInput, current: Layout, candidate: Layout, evidence: bytes
) -> Layout:
    """Move `current` towards `candidate` by the changes that `evidence` supports.

    Returns `current` itself if it supports none.
    """
    examples = load(evidence)
    get_grid = cache(lambda: engine.describe_blocks(page_input))

    def is_similar_to_example(region: Region, operation: str) -> bool:
        descriptor = _describe_region(engine, page_input, get_grid(), region.box)
        distance = _compute_min_distance(descriptor, examples[operation])
        confirmed = examples.get(f"confirm {region.kind}")
        if confirmed is not None and operation.startswith(("delete", "retype")):
            return distance <= min(
                engine.max_similar_distance, _compute_min_distance(descriptor, confirmed)
            )
        return distance <= engine.max_similar_distance

    changes = [
        change
        for change in compute_changes(current.regions, candidate.regions)
        if change.operation in examples
        and all(is_similar_to_example(region, change.operation) for region in change.before)
    ]
    replaced = {region for change in changes for region in change.before}
    retained = [r for r in current.regions if r.kind != "text" and r not in replaced]
    added = list(_select_new_regions(changes, retained))
    if not (replaced or added):
        return current
    regions = [*retained, *added, *(r for r in candidate.regions if r.kind == "text")]
    return Layout(tuple(sorted(regions, key=lambda r: (r.box[1], r.box[0]))), candidate.certainty)


def _select_new_regions(changes: Sequence[Change], retained: Sequence[Region]) -> Iterator[Region]:
    """Yield the resulting regions, except additions that conflict with a `retained` region."""
    for change in changes:
        if change.before or not any(_has_conflict(change.after[0], other) for other in retained):
            yield from change.after


def _has_conflict(added: Region, retained: Region) -> bool:
    doubled_overlap = 2 * compute_intersection_area(added.box, retained.box)
    inside_figure = retained.kind in FIGURE_KINDS and doubled_overlap >= compute_area(added.box)
    covers_figure = {added.kind, retained.kind} <= {
        *FIGURE_KINDS
    } and doubled_overlap >= compute_area(retained.box)
    return inside_figure or covers_figure or is_duplicate(added, retained)


def _describe_region(
    engine: Engine, page_input: PageInput, grid: FloatArray, box: Box
) -> FloatArray:
    """Return the log width and log height of `box` relative to the page, then its appearance."""
    grid_size = np.array(grid.shape[1::-1])
    scale = grid_size / page_input.pixels.shape[1::-1]
    start = np.floor(box[:2] * scale + 0.25).astype(int).clip(0, grid_size - 1)
    stop = np.maximum(np.ceil(np.add(box[:2], box[2:]) * scale - 0.25).astype(int), start + 1)
    mean = grid[start[1] : stop[1], start[0] : stop[0]].mean(axis=(0, 1), dtype=np.float32)
    size = np.log(np.divide(box[2:], len(page_input.pixels)))
    return np.concatenate([size, mean / max(float(np.linalg.norm(mean)), 1e-6)])


def _compute_min_distance(descriptor: FloatArray, examples: FloatArray) -> float:
    """Return the distance in appearance to the nearest example of similar size, or infinity."""
    similar_size = np.abs(examples[:, :2] - descriptor[:2]).max(axis=1) <= np.log(MAX_SIZE_RATIO)
    distances = cdist(descriptor[None, 2:], examples[similar_size, 2:].astype(np.float32))
    return float(distances.min(initial=np.inf))
