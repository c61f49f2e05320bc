"""Scores the cutting of glyphs and each descriptor on the labelled books, in one process.

    uv run python -m benchmarks.glyph_methods [--scale 0.6] [--turn 2] [--descriptors learned]

Queries are described from the true boxes, and searched among the cut glyphs. A phrase scores the
mean likeness of its glyphs to a run of consecutive ones, whose vectors are rounded to 8 bits. The
held-out half is the second, fourth... page, scored as a book of its own.
"""

import argparse
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from drollery.evaluation import glyph_metrics
from drollery.evaluation.glyph_metrics import Location, TrueGlyph
from drollery_core.imaging.box_matching import count_matches
from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_glyphs.algorithms.descriptors import DESCRIPTORS
from drollery_glyphs.algorithms.segmentation import preprocess_page, segment_page
from drollery_glyphs.algorithms.segmentation.preprocessing import scale_image
from training.dataset import DATASETS, read_image

HIT_LIMIT = 1000


@dataclass(frozen=True)
class PageResult:
    """The results for one page. Vectors and seconds are keyed by descriptor name."""

    true: list[TrueGlyph]
    found: list[Location]
    right: int
    true_vectors: dict[str, FloatArray]
    vectors: dict[str, FloatArray]
    seconds: dict[str, float]


def process_book(
    book: Path, names: Sequence[str], scale: float, rotation: float
) -> Iterator[PageResult]:
    truth = json.loads((book / "truth.json").read_bytes())
    for labels in truth["pages"]:
        file, glyphs = labels["file"], labels["glyphs"]
        scan = read_image(book / file)
        pixels, true_boxes = transform_scan(
            scan, np.array([g["box"] for g in glyphs]), scale, rotation
        )
        start = time.process_time()
        page = preprocess_page(pixels, truth["reading_order"])
        boxes = [glyph.box for glyph in segment_page(page)]
        vectors, seconds = {}, {"cutting": time.process_time() - start}
        for name in names:
            start = time.process_time()
            vectors[name] = DESCRIPTORS[name].describe(page, boxes)
            seconds[name] = time.process_time() - start
        yield PageResult(
            [TrueGlyph(file, box, g["text"]) for box, g in zip(true_boxes, glyphs, strict=True)],
            [(file, box) for box in boxes],
            count_matches(boxes, true_boxes),
            {name: DESCRIPTORS[name].describe(page, true_boxes) for name in names},
            vectors,
            seconds,
        )


def transform_scan(
    pixels: ImageArray, boxes: FloatArray, scale: float, rotation: float
) -> tuple[ImageArray, list]:
    pixels, boxes = scale_image(pixels, scale), boxes.reshape(-1, 4) * scale
    if rotation:
        size = np.array(pixels.shape[1::-1])
        margin = np.ceil(size[::-1] * abs(np.sin(np.radians(rotation))) / 2).astype(int)
        matrix = cv2.getRotationMatrix2D(size / 2, rotation, 1)
        matrix[:, 2] += margin
        paper = np.median(pixels[::16, ::16], axis=(0, 1)).tolist()
        pixels = cv2.warpAffine(pixels, matrix, size + 2 * margin, borderValue=paper)
        half_sizes = boxes[:, 2:] / 2
        boxes[:, :2] = (boxes[:, :2] + half_sizes) @ matrix[:, :2].T + matrix[:, 2] - half_sizes
    return pixels, [tuple(box) for box in boxes.round().astype(int).tolist()]


def compute_cut_f1(pages: Sequence[PageResult]) -> float:
    return 2 * sum(p.right for p in pages) / sum(len(p.true) + len(p.found) for p in pages)


def compute_map(pages: Sequence[PageResult], name: str, length: int) -> float:
    book = [glyph for page in pages for glyph in page.true]
    found = [location for page in pages for location in page.found]
    examples = dict(zip(book, np.vstack([page.true_vectors[name] for page in pages]), strict=True))
    vectors = np.round(np.vstack([page.vectors[name] for page in pages]) * 127)
    precisions = []
    for query, expected in glyph_metrics.select_queries(book, length):
        similarities = np.array([examples[glyph] for glyph in query]) @ vectors.T
        scores = sum(
            row[offset : len(row) - length + 1 + offset] for offset, row in enumerate(similarities)
        )
        hits = [found[start : start + length] for start in np.argsort(-scores)[:HIT_LIMIT]]
        others = [
            h
            for h, is_query in zip(hits, glyph_metrics.label_hits(hits, [query]), strict=True)
            if not is_query
        ]
        precisions.append(
            glyph_metrics.compute_phrase_average_precision(
                glyph_metrics.label_hits(others, expected), len(expected)
            )
        )
    return float(np.mean(precisions)) if precisions else np.nan


def print_results(book: str, pages: Sequence[PageResult]) -> None:
    def format_time(step: str) -> str:
        return f"{1000 * np.median([page.seconds[step] for page in pages]):.0f} ms a page"

    def format_maps(part: Sequence[PageResult], name: str) -> str:
        return " / ".join(f"{compute_map(part, name, n):.3f}" for n in glyph_metrics.PHRASE_LENGTHS)

    held_out = pages[1::2]
    print(f"{book}: whole (held-out half)")
    f1_scores = f"{compute_cut_f1(pages):.4f} ({compute_cut_f1(held_out):.4f})"
    print(f"  {'cutting':17} F1  {f1_scores}, {format_time('cutting')}")
    for name in pages[0].vectors:
        figures = f"{format_maps(pages, name)} ({format_maps(held_out, name)})"
        print(f"  {name:17} MAP {figures}, {format_time(name)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the cutting and the descriptors.")
    parser.add_argument("--books", default="*", help="a pattern for the books' directories")
    parser.add_argument("--descriptors", nargs="*", choices=DESCRIPTORS, default=list(DESCRIPTORS))
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--turn", type=float, default=0, help="in degrees")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    for truth in sorted((DATASETS / "glyphs").glob(f"{options.books}/truth.json")):
        pages = list(process_book(truth.parent, options.descriptors, options.scale, options.turn))
        print_results(truth.parent.name, pages)


if __name__ == "__main__":
    main()
