"""Descriptors of real crops, and seeded mixtures of them that stand in for a large collection."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from platformdirs import user_cache_path

from benchmarks.labelled import PICTURES, SETS, load_extractor
from drollery.evaluation.labels import read_labels
from drollery_core.numerics.types import FloatArray, ImageArray
from training.dataset import DATASETS, read_image

CACHE = user_cache_path("drollery") / "search-benchmark"

UNRELATED = ("train", "reprints")
"""Distractors are mixed from these alone."""
EVERYTHING = UNRELATED + SETS
CROPS_PER_PAGE = {"subject": {"train": 4, "test": 1}, "style": {"train": 60, "test": 1}}
PARENT_COUNT = 3
BLOCK_SIZE = 10_000


def load_or_compute(name: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    path = CACHE / f"{name}.npy"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        np.save(path, compute())
    return np.load(path)


@cache
def load_real_descriptors(likeness: str, source: str) -> FloatArray:
    """Return the descriptors of a set's pictures, or of random crops of `train` or `test` pages."""
    return load_or_compute(
        f"{likeness}-{source}",
        lambda: np.array(
            [load_extractor(likeness).extract(p) for p in _iterate_pictures(likeness, source)]
        ),
    )


def load_text_queries() -> FloatArray:
    """Return the text embedding of each class name of the labelled sets."""
    labels = {i.label for name in SETS for i in read_labels(PICTURES / name)}
    texts = sorted(label.replace("_", " ") for label in labels)
    return load_or_compute(
        "words", lambda: np.array([*map(load_extractor("subject").embed_text, texts)])
    )


def generate_mixtures(
    likeness: str, size: int, sources: tuple[str, ...] = EVERYTHING, seed: int = 0
) -> Iterator[FloatArray]:
    """Yield blocks of weighted means of `PARENT_COUNT` real descriptors.

    A smaller `size` gives a prefix of the same sequence. Averaging reduces variance, so `subject`
    descriptors are rescaled to the real variance.
    """
    seeds = np.vstack([load_real_descriptors(likeness, source) for source in sources])
    centre = seeds.mean(axis=0)
    random = np.random.default_rng(seed)
    for start in range(0, size, BLOCK_SIZE):
        parents = random.integers(len(seeds), size=(BLOCK_SIZE, PARENT_COUNT))[: size - start]
        weights = random.dirichlet(np.ones(PARENT_COUNT), BLOCK_SIZE).astype(np.float32)[
            : size - start
        ]
        block = np.einsum("np,npd->nd", weights, seeds[parents])
        if likeness == "subject":
            block = centre + (block - centre) / np.linalg.norm(weights, axis=1, keepdims=True)
            block /= np.linalg.norm(block, axis=1, keepdims=True)
        yield block


def generate_queries(likeness: str, count: int) -> FloatArray:
    """Return mixtures that are not in the collection. The index was tuned with seed 1."""
    return next(generate_mixtures(likeness, count, seed=5))


def assign_groups(size: int) -> np.ndarray:
    """Return a random group below 100 for each row. A filter keeps one group."""
    return np.random.default_rng(2).integers(100, size=size)


def _iterate_pictures(likeness: str, source: str) -> Iterator[ImageArray]:
    if source not in CROPS_PER_PAGE[likeness]:
        yield from (read_image(item.file) for item in read_labels(PICTURES / source))
        return
    random = np.random.default_rng(0)
    for file in sorted((DATASETS / "pages" / source / "images").rglob("*.jpg"), key=str):
        page = read_image(file)
        for _ in range(CROPS_PER_PAGE[likeness][source]):
            height, width = (random.uniform(0.15, 0.6, 2) * page.shape[:2]).astype(int)
            y, x = random.integers(page.shape[0] - height), random.integers(page.shape[1] - width)
            yield page[y : y + height, x : x + width]
