"""The synthetic training pages, and a cache of each page's patch embeddings."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from drollery.sample import draw_book
from drollery_core.numerics.types import FloatArray
from drollery_core.storage.model_download import download_weights
from drollery_features.extractors.page_blocks import MODEL, extract_block_features
from drollery_features.networks.dinov2 import Dinov2
from drollery_segmentation.algorithms.types import Region
from training.composing.cutouts import collect_cutouts
from training.composing.pages import compose_pages
from training.dataset import FOLDS, Page, assign_folds, read_reprints

COMPOSED_PER_FOLD, VERTICAL_PER_FOLD = 400, 40
DRAWN = "drawn"
"""The book of the drawn pages, which belongs to no fold."""


def iterate_composed_pages(pages: Sequence[Page], vertical: Sequence[Page]) -> Iterator[Page]:
    """Yield pages that each use only one fold's books, so that no held-out fold leaks."""
    fold_by_book, reprints = assign_folds(pages), read_reprints()
    for fold in range(FOLDS):
        fold_pages = [page for page in pages if fold_by_book[page.book] == fold]
        cutouts = collect_cutouts(fold_pages, reprints)
        yield from islice(compose_pages(fold_pages, cutouts, fold), COMPOSED_PER_FOLD)
        for page in islice(compose_pages(vertical, cutouts, fold), VERTICAL_PER_FOLD):
            yield replace(page, book=fold_pages[0].book)


def iterate_drawn_pages(seeds: Sequence[int] = (101, 102)) -> Iterator[Page]:
    """Sample books, but not the one that `drollery` shows."""
    for seed in seeds:
        for page in draw_book(seed):
            pixels = cv2.imdecode(np.frombuffer(page.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)
            regions = tuple(Region.from_box(f.kind, f.box) for f in page.figures)
            yield Page(DRAWN, np.asarray(pixels, np.uint8), regions, frozenset({"text"}))


class EmbeddingCache:
    """Computes each page's patch embeddings once, and caches them on disk."""

    def __init__(self, cache: Path, threads: int) -> None:
        self._directory = cache / MODEL
        self._directory.mkdir(parents=True, exist_ok=True)
        self._network = Dinov2(download_weights().dinov2, threads)

    def __call__(self, page: Page) -> FloatArray:
        path = self._directory / f"{hashlib.sha256(page.pixels.tobytes()).hexdigest()}.npy"
        if not path.exists():
            temporary_path = path.with_suffix(".draft.npy")
            np.save(temporary_path, extract_block_features(self._network, page.pixels))
            temporary_path.replace(path)
        return np.asarray(np.load(path))
