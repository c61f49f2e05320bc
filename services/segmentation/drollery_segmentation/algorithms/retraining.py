"""Training a classifier on one document's corrections, and applying it to a page."""

from collections.abc import Sequence
from dataclasses import dataclass

from drollery_segmentation.algorithms.engines import Engine
from drollery_segmentation.algorithms.evidence import (
    apply_supported_changes,
    collect_evidence,
    find_corrections,
)
from drollery_segmentation.algorithms.types import Layout, PageInput, TrainingExample


@dataclass(frozen=True)
class RetrainedModel:
    adaptation: bytes
    evidence: bytes


def train_model(
    engine: Engine,
    samples: Sequence[TrainingExample],
    stored_layouts: Sequence[Sequence[Layout]] = (),
) -> RetrainedModel | None:
    """Train on the corrections in `samples`. Return None if they only confirm the proposals.

    `stored_layouts` holds, for each sample, the layouts that were proposed for its page.
    """
    corrected = []
    for sample, layouts in zip(samples, stored_layouts or [()] * len(samples), strict=True):
        if changes := find_corrections(sample, [engine.segment(sample.page), *layouts]):
            corrected.append((sample, changes))
    adaptation = engine.train([sample for sample, _ in corrected])
    return RetrainedModel(adaptation, collect_evidence(engine, corrected)) if adaptation else None


def apply_model(
    engine: Engine, model: RetrainedModel, page_input: PageInput, current: Layout
) -> Layout:
    """Return the page's next layout, which is `current` itself if `model` changes nothing."""
    candidate = engine.segment(page_input, model.adaptation)
    return apply_supported_changes(engine, page_input, current, candidate, model.evidence)
