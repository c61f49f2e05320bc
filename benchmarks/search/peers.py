"""Qdrant and FAISS HNSW over the same descriptors. Each is built once, and kept in the cache."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import faiss
import numpy as np
import qdrant_edge as qdrant

from benchmarks.search import data
from drollery_core.numerics.types import FloatArray

HIT_COUNT = 20
EF_VALUES = (20, 25, 30, 40, 50, 60, 70, 80, 100, 120, 160, 200, 256, 384, 512, 1024, 2048)
HNSW_M, EF_CONSTRUCTION = 16, 100
"""Qdrant's defaults."""

type Search = Callable[[FloatArray], Sequence[int]]
type Sweep = list[tuple[str, Search]]
"""Named settings, in order of increasing accuracy and cost."""


class Qdrant:
    """One segment, int8 in memory, and a payload index with its own links for the filter."""

    def __init__(self, size: int) -> None:
        directory = data.CACHE / f"qdrant-{size}"
        if not directory.exists():
            _build_qdrant(directory.with_suffix(".draft"), size).rename(directory)
        self._shard = qdrant.EdgeShard.load(str(directory))
        files = (file for file in (directory / "segments").rglob("*") if file.is_file())
        self.bytes = sum(file.stat().st_blocks * 512 for file in files)

    def list_sweeps(self, group: int | None) -> list[Sweep]:
        condition = qdrant.FieldCondition("shelf", match=qdrant.MatchValue(group or 0))
        query_filter = None if group is None else qdrant.Filter(must=[condition])

        def search_index(parameters: qdrant.SearchParams, query: FloatArray) -> list[int]:
            nearest = qdrant.Query.Nearest(query.tolist())
            request = qdrant.SearchRequest(
                nearest, HIT_COUNT, filter=query_filter, params=parameters
            )
            return [point.id for point in self._shard.search(request)]

        def build_sweep(oversampling: float | None) -> Sweep:
            int8 = qdrant.QuantizationSearchParams(False, bool(oversampling), oversampling)
            return [
                (
                    f"ef {ef}, oversampling {oversampling}",
                    partial(search_index, qdrant.SearchParams(hnsw_ef=ef, quantization=int8)),
                )
                for ef in EF_VALUES
                if HIT_COUNT * (oversampling or 1) <= ef <= 256
            ]

        return [build_sweep(oversampling) for oversampling in (None, 1.25, 1.5, 2, 2.5, 3, 4, 6)]


class Hnsw:
    def __init__(self, size: int) -> None:
        file = self.get_path(size)
        if not file.exists():
            index = faiss.IndexHNSWFlat(
                data.load_text_queries().shape[1], HNSW_M, faiss.METRIC_INNER_PRODUCT
            )
            for block in data.generate_mixtures("subject", size):
                index.add(block)
            faiss.write_index(index, str(file))
        self._index = faiss.read_index(str(file))
        self.bytes = file.stat().st_size

    @staticmethod
    def get_path(size: int) -> Path:
        return data.CACHE / f"hnsw-{size}.faiss"

    def list_sweeps(self, group: int | None) -> list[Sweep]:
        bits = np.packbits(data.assign_groups(self._index.ntotal) == group, bitorder="little")
        selector = {} if group is None else {"sel": faiss.IDSelectorBitmap(bits)}

        def search_index(parameters: faiss.SearchParameters, query: FloatArray) -> list[int]:
            return self._index.search(query[None], HIT_COUNT, params=parameters)[1][0]

        settings = {ef: faiss.SearchParametersHNSW(efSearch=ef, **selector) for ef in EF_VALUES}
        return [
            [(f"ef {ef}", partial(search_index, parameters)) for ef, parameters in settings.items()]
        ]


def _build_qdrant(directory: Path, size: int) -> Path:
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir()
    config = qdrant.EdgeConfig(
        vectors=qdrant.EdgeVectorParams(data.load_text_queries().shape[1], qdrant.Distance.Dot),
        hnsw_config=qdrant.HnswIndexConfig(HNSW_M, EF_CONSTRUCTION, 1000, max_indexing_threads=1),
        quantization_config=qdrant.ScalarQuantizationConfig(
            qdrant.ScalarType.Int8, always_ram=True
        ),
        optimizers=qdrant.EdgeOptimizersConfig(default_segment_number=1, max_segment_size=10**8),
        wal_enabled=False,
    )
    shard = qdrant.EdgeShard.create(str(directory), config)
    update = qdrant.UpdateOperation
    shard.update(update.create_field_index("shelf", qdrant.PayloadSchemaType.Integer))
    rows = iter(enumerate(data.assign_groups(size).tolist()))
    for block in data.generate_mixtures("subject", size):
        points = [
            qdrant.Point(row, vector.tolist(), {"shelf": group})
            for vector, (row, group) in zip(block, rows, strict=False)
        ]
        shard.update(update.upsert_points(points))
    shard.optimize()
    shard.flush()
    shard.close()
    return directory
