"""Evaluates segmentation on pages labelled in the COCO format."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from drollery.client import Client
from drollery.evaluation import Metrics
from drollery.evaluation.coco import REGION_KINDS, Label, LabelledPage, read_coco
from drollery.evaluation.segmentation_metrics import Region, compute_metrics, count_page_results
from drollery.evaluation.temporary_dataset import import_temporarily
from drollery_core.errors import InvalidError
from drollery_core.imaging.boxes import list_corners
from drollery_core.proto.reflection import get_enum_names
from drollery_core.stubs.records_pb2 import Page, Picture, RegionKind

MAX_MASK_SIZE = 2000
"""Outlines are compared on a mask whose long side has at most this many pixels."""


def evaluate(client: Client, directory: Path, keep: bool) -> Metrics:
    labelled_pages, categories = read_coco(directory)
    if not REGION_KINDS & categories:
        raise InvalidError(
            f"The dataset's categories are {', '.join(sorted(categories))}. "
            "Name at least one of them picture, initial or ornament."
        )
    books = defaultdict(list)
    for truth in labelled_pages:
        books[truth.book].append(truth.file)
    counts: Counter[str] = Counter()
    with import_temporarily(client, books, "book", keep) as dataset:
        for truth in labelled_pages:
            counts.update(score_page(dataset.pages[truth.file], truth, REGION_KINDS - categories))
    return {"pages": len(labelled_pages), **compute_metrics(counts)}


def score_page(page: Page, truth: LabelledPage, unlabelled_kinds: set[str]) -> Counter[str]:
    width, height = truth.size or (page.width, page.height)
    page_scale = page.width / width
    if abs(height * page_scale - page.height) > page.height / 50:
        raise InvalidError(
            f"{truth.file} is {page.width} x {page.height} when upright, "
            f"but its labels are for {width:g} x {height:g}."
        )
    mask_scale = min(1, MAX_MASK_SIZE / max(page.width, page.height))
    predicted = [_to_region(_to_label(picture), 1, mask_scale) for picture in page.pictures]
    expected = [_to_region(label, page_scale, mask_scale) for label in truth.labels]
    return count_page_results(predicted, expected, truth.incomplete_kinds | unlabelled_kinds)


def _to_label(picture: Picture) -> Label:
    box, kind = picture.box, get_enum_names(RegionKind.DESCRIPTOR)[picture.kind]
    polygon = [float(value) for point in picture.outline for value in (point.x, point.y)]
    return Label(kind, (box.x, box.y, box.width, box.height), [polygon])


def _to_region(label: Label, page_scale: float, mask_scale: float) -> Region:
    """Return a region whose box is in page pixels, and whose outline is in mask pixels."""
    x, y, width, height = (round(value * page_scale) for value in label.box)
    rings = [np.reshape(polygon, (-1, 2)) * page_scale for polygon in label.polygons if polygon]
    rings = rings or [np.array(list_corners((x, y, width, height)), float)]
    # Zero-width edges to and from the first point join the rings into one polygon.
    points = np.vstack([part for ring in rings for part in (ring, ring[0], rings[0][0])])
    outline = np.rint(points * mask_scale).clip(0, MAX_MASK_SIZE).astype(int)
    return Region(label.category, (x, y, width, height), outline)
