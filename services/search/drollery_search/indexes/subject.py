"""Search by dot product, with the best rows reranked by diffusion.

A small collection is scanned exactly. Once trained, the index keeps only quantized descriptors, and
scores the candidates of an IVF-PQ search.
"""

import faiss
import numpy as np

from drollery_core.index_replica import training
from drollery_core.index_replica.growable_array import (
    Arrays,
    GrowableArrays,
    add_key_prefix,
    select_by_prefix,
)
from drollery_core.numerics import diffusion
from drollery_core.numerics.types import BoolArray, FloatArray, IntArray
from drollery_search.algorithms.flat_search import (
    check_mask,
    find_top_rows,
    reconstruct_rows,
    validate_descriptors,
)
from drollery_search.algorithms.ivfpq import IvfPqIndex, PcaProjection
from drollery_search.algorithms.scalar_quantizer import ScalarQuantizer

MIN_TRAINING_ROWS = 10_000
_TRAINING_SAMPLE_SIZE = 10_000
_SAMPLES_PER_CELL = 40


class SubjectIndex:
    """Descriptors have unit length, so `search_nearest` scores by cosine."""

    def __init__(self) -> None:
        self._exact = faiss.IndexFlatIP(0)
        self._trained: tuple[ScalarQuantizer, IvfPqIndex] | None = None
        self._next_training_size = MIN_TRAINING_ROWS

    def __len__(self) -> int:
        return len(self._trained[0]) if self._trained else int(self._exact.ntotal)

    def add(self, descriptors: FloatArray) -> None:
        if not len(descriptors):
            return
        if not len(self):
            self._exact = faiss.IndexFlatIP(descriptors.shape[-1])
        descriptors = validate_descriptors(descriptors, self._exact.d)
        for part in self._trained or [self._exact]:
            part.add(descriptors)

    def get_descriptors(self, rows: IntArray) -> FloatArray:
        return (
            self._trained[0].get_descriptors(rows)
            if self._trained
            else reconstruct_rows(self._exact, rows)
        )

    def search_nearest(
        self, query: FloatArray, count: int, allowed: BoolArray
    ) -> tuple[IntArray, FloatArray]:
        if not self._trained:
            return find_top_rows(
                self._exact, query, count, allowed, lambda _, values: (values, float(values[-1]))
            )
        quantizer, ivfpq = self._trained
        check_mask(allowed, len(quantizer))
        query = validate_descriptors(query[None], self._exact.d)[0]
        rows = ivfpq.find(query, count, allowed) if count > 0 else np.empty(0, np.int64)
        scores = quantizer.compute_products(query, rows)
        order = np.lexsort((rows, -scores))[:count]
        return rows[order], scores[order]

    def search_ranked(
        self, query: FloatArray, count: int, allowed: BoolArray
    ) -> tuple[IntArray, FloatArray]:
        rows, cosines = self.search_nearest(query, max(count, diffusion.CANDIDATE_COUNT), allowed)
        if count <= 0 or not len(rows):
            return rows[:0], cosines[:0]
        subset = diffusion.select_candidates(cosines)
        nodes = np.vstack([query, self.get_descriptors(rows[subset])], dtype=np.float32)
        scores = diffusion.merge_rankings(cosines, subset, diffusion.compute_kernel(nodes)[0, 1:])
        order = np.argsort(-scores, kind="stable")[:count]
        return rows[order], scores[order]

    def compute_distances(self, descriptors: FloatArray) -> FloatArray:
        """A text query is far from every picture, so its distances are reduced by that gap."""
        distances = np.sqrt(np.maximum(2 - 2 * descriptors @ descriptors.T, 0))
        gap = max(distances[0, 1:].min() - distances[1:, 1:].mean(), 0)
        distances[0, 1:] = distances[1:, 0] = distances[0, 1:] - gap
        return np.asarray(distances)

    def find_neighbours(self, examples: FloatArray, count: int, allowed: BoolArray) -> IntArray:
        return np.concatenate(
            [self.search_nearest(example, count, allowed)[0] for example in examples]
        )

    async def train(self) -> None:
        if len(self) < self._next_training_size:
            return
        sample = await training.sample_descriptors(self, _TRAINING_SAMPLE_SIZE, np.asarray)
        projection = await training.run_in_thread(PcaProjection.fit, sample)
        cell_count = IvfPqIndex.choose_cell_count(len(self))
        points = await training.sample_descriptors(self, _SAMPLES_PER_CELL * cell_count, projection)
        ivfpq = await training.run_in_thread(IvfPqIndex.fit, projection, points, cell_count)
        if self._trained:
            quantizer = self._trained[0]  # Quantizing again would only add error.
            await training.copy_rows(self, ivfpq.add)
        else:
            quantizer = await training.run_in_thread(ScalarQuantizer.fit, sample)
            await training.copy_rows(self, quantizer.add, ivfpq.add)
        self._trained, self._next_training_size = (quantizer, ivfpq), 2 * len(self)
        self._exact = faiss.IndexFlatIP(self._exact.d)

    def to_arrays(self) -> Arrays:
        if not self._trained:
            return {"exact": self.get_descriptors(np.arange(len(self)))}
        return {
            "train_at": np.array([self._next_training_size]),
            **add_key_prefix("compact", self._trained[0].to_arrays()),
            **add_key_prefix("shortlists", self._trained[1].to_arrays()),
        }

    def restore(self, columns: GrowableArrays) -> None:
        if "exact" in columns:
            self.add(columns["exact"].values)
            return
        quantizer = ScalarQuantizer.from_arrays(select_by_prefix("compact", columns))
        self._trained = quantizer, IvfPqIndex.from_arrays(select_by_prefix("shortlists", columns))
        self._exact = faiss.IndexFlatIP(quantizer.size)
        self._next_training_size = columns["train_at"].values.item()
