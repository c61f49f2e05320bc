"""Counts an engine's errors on a labelled page."""

from drollery_core.imaging.box_matching import FIGURE_KINDS, count_matches
from drollery_core.imaging.boxes import compute_area, compute_intersection_area
from drollery_segmentation.algorithms.types import Layout, TrainingExample


def count_errors(layout: Layout, example: TrainingExample) -> int:
    """Return the number of missed figures, false figures and rejected ornaments in `layout`.

    Unless `example.is_complete`, a figure is false only if it overlaps a labelled region.
    """
    judged = [*example.rejected, *(r.box for r in example.regions if r.kind in FIGURE_KINDS)]
    ornaments = [r.box for r in example.regions if r.kind == "ornament"]
    error_count = count_matches(
        [r.box for r in layout.regions if r.kind == "ornament"], example.rejected
    )
    for kind in FIGURE_KINDS:
        expected = [r.box for r in example.regions if r.kind == kind]
        predicted = [r.box for r in layout.regions if r.kind == kind]
        if not example.is_complete:
            predicted = [
                box
                for box in predicted
                if any(
                    2 * compute_intersection_area(box, other) >= compute_area(box)
                    for other in judged
                )
                or count_matches([box], ornaments)
            ]
        error_count += len(predicted) + len(expected) - 2 * count_matches(predicted, expected)
    return error_count
