"""Measures what reviewing some pages of a book does to its other pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from drollery.evaluation.segmentation_metrics import count_page_results
from drollery_core.imaging.box_matching import FIGURE_KINDS, MATCH_IOU
from drollery_core.imaging.boxes import compute_iou
from drollery_segmentation.algorithms.engines import Engine, is_no_worse
from drollery_segmentation.algorithms.retraining import apply_model, train_model
from drollery_segmentation.algorithms.types import Layout, PageInput, Region, TrainingExample
from training.dataset import Page

REVIEWED = 3
SHORTEST_BOOK = 7


@dataclass(frozen=True)
class Book:
    """Labelled pages, with their scans and the layouts that `engine` finds before any review."""

    engine: Engine
    pages: Sequence[Page]
    scans: Sequence[PageInput]
    layouts: Sequence[Layout]

    @classmethod
    def segment(cls, engine: Engine, pages: Sequence[Page], scans: Sequence[PageInput]) -> Book:
        return cls(engine, pages, scans, [engine.segment(scan) for scan in scans])

    def get_review_order(self) -> list[int]:
        """Return the page indices as the product offers them, the least certain first."""
        return sorted(range(len(self.pages)), key=lambda index: self.layouts[index].certainty)


def simulate_review(book: Book, reviewed: Sequence[int], *, guarded: bool = True) -> Counter[str]:
    """Review the pages at the indices `reviewed`, retrain once, and count on the other pages.

    `guarded=False` is the baseline: it learns from every reviewed page and applies every change.
    """
    engine = book.engine
    samples = [_create_sample(book.pages[i], book.scans[i], book.layouts[i]) for i in reviewed]
    model = train_model(engine, samples) if guarded else None
    adaptation = (model and model.adaptation) if guarded else engine.train(samples)
    adopted = adaptation and is_no_worse(engine, samples, adaptation, None)
    counts: Counter[str] = Counter()
    for index in set(range(len(book.pages))) - set(reviewed):
        scan, layout = book.scans[index], book.layouts[index]
        if adopted:
            layout = (
                apply_model(engine, model, scan, layout)
                if model
                else engine.segment(scan, adaptation)
            )
        counts.update(_compare_layouts(book.pages[index], book.layouts[index], layout))
    return counts


def _compare_layouts(page: Page, before: Layout, after: Layout) -> dict[str, int]:
    counts = {
        "errors_before": count_page_results(before.regions, page.regions, page.incomplete)[
            "errors"
        ],
        "errors_after": count_page_results(after.regions, page.regions, page.incomplete)["errors"],
    }
    for kind in FIGURE_KINDS:
        matched = [r for r in page.regions if r.kind == kind and _has_match(r, before.regions)]
        counts[f"{kind}s_found"] = len(matched)
        counts[f"{kind}s_lost"] = sum(not _has_match(region, after.regions) for region in matched)
    return counts


def _create_sample(page: Page, scan: PageInput, layout: Layout) -> TrainingExample:
    """Simulate a curator who deletes the false figures, draws the missed ones, and confirms.

    Ornaments, and kinds that the labels do not cover in full, are confirmed as proposed.
    """
    labelled_kinds = set(FIGURE_KINDS) - page.incomplete
    proposed = [region for region in layout.regions if region.kind != "text"]
    false_positives = [
        r for r in proposed if r.kind in labelled_kinds and not _has_match(r, page.regions)
    ]
    missed = [r for r in page.regions if r.kind in labelled_kinds and not _has_match(r, proposed)]
    regions = [*(region for region in proposed if region not in false_positives), *missed]
    rejected = [
        r.box
        for r in false_positives
        if all(compute_iou(r.box, o.box) < MATCH_IOU for o in regions)
    ]
    return TrainingExample(scan, tuple(regions), tuple(rejected), is_complete=True)


def _has_match(region: Region, others: Sequence[Region]) -> bool:
    return any(
        o.kind == region.kind and compute_iou(o.box, region.box) >= MATCH_IOU for o in others
    )
