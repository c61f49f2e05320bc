"""Rebuilds an index from a live one, in a thread and in small batches."""

import asyncio
from collections.abc import Callable
from typing import Protocol

import faiss
import numpy as np

from drollery_core.numerics.types import FloatArray, IntArray

BATCH_SIZE = 2000
"""Rows read at a time. Reading runs on the event loop, and takes a few milliseconds."""


class DescriptorSource(Protocol):
    def __len__(self) -> int: ...

    def get_descriptors(self, rows: IntArray) -> FloatArray: ...


async def run_in_thread[**P, T](
    function: Callable[P, T], *arguments: P.args, **options: P.kwargs
) -> T:
    """Run `function` in a thread, with FAISS limited to one core so that queries keep the rest."""

    def run() -> T:
        faiss.omp_set_num_threads(1)
        return function(*arguments, **options)

    return await asyncio.to_thread(run)


async def sample_descriptors(
    index: DescriptorSource, count: int, convert: Callable[[FloatArray], FloatArray]
) -> FloatArray:
    """Return `convert` of up to `count` random descriptors, as one array."""
    rows = np.random.default_rng(0).choice(len(index), min(count, len(index)), replace=False)
    batches = np.split(rows, range(BATCH_SIZE, len(rows), BATCH_SIZE))
    return np.vstack(
        [await run_in_thread(convert, index.get_descriptors(batch)) for batch in batches]
    )


async def copy_rows(index: DescriptorSource, *sinks: Callable[[FloatArray], None]) -> None:
    """Pass every row to each of `sinks`, including the rows that are added meanwhile."""

    def write_batch(descriptors: FloatArray) -> None:
        for sink in sinks:
            sink(descriptors)

    copied_count = 0
    while len(index) - copied_count > BATCH_SIZE // 10:
        rows = np.arange(copied_count, min(copied_count + BATCH_SIZE, len(index)))
        await run_in_thread(write_batch, index.get_descriptors(rows))
        copied_count += len(rows)
    if copied_count < len(index):
        write_batch(index.get_descriptors(np.arange(copied_count, len(index))))


def train_kmeans(points: FloatArray, count: int, *, spherical: bool = False) -> FloatArray:
    """Return `count` centroids, (count, d), of `points`, (n, d)."""
    options = {"niter": 8, "min_points_per_centroid": 1, "spherical": spherical}
    kmeans = faiss.Kmeans(points.shape[1], count, **options)
    kmeans.train(np.asarray(points, np.float32))
    return np.asarray(kmeans.centroids)
