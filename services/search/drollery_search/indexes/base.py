"""The interface of a likeness's vector index."""

from typing import Protocol, runtime_checkable

from drollery_core.index_replica.growable_array import Arrays, GrowableArrays
from drollery_core.numerics.types import BoolArray, FloatArray, IntArray


class VectorIndex(Protocol):
    """Descriptors in rows, numbered from 0 in insertion order. Not thread-safe."""

    def __len__(self) -> int: ...

    def add(self, descriptors: FloatArray) -> None:
        """Append (n, size) descriptors. The first ones fix the size."""

    def get_descriptors(self, rows: IntArray) -> FloatArray:
        """Return the float32 descriptors of `rows`: (n,) to (n, size)."""

    def search_nearest(
        self, query: FloatArray, count: int, allowed: BoolArray
    ) -> tuple[IntArray, FloatArray]:
        """Return the best `count` allowed rows and their scores, by descending score, then row.

        `allowed` has one entry per row. If it is read-only, the index may cache results derived
        from it.
        """

    def search_ranked(
        self, query: FloatArray, count: int, allowed: BoolArray
    ) -> tuple[IntArray, FloatArray]:
        """Like `search_nearest`, but in display order, which may rerank by the rows' neighbours.

        A smaller `count` gives a prefix of the same list.
        """

    def compute_distances(self, descriptors: FloatArray) -> FloatArray:
        """Return pairwise distances for the map: (n, size) to (n, n). The query is row 0."""

    def to_arrays(self) -> Arrays:
        """Return the index's contents, for a snapshot."""

    def restore(self, columns: GrowableArrays) -> None:
        """Load the output of `to_arrays` into an empty index."""


@runtime_checkable
class TrainableIndex(VectorIndex, Protocol):
    """An index that is trained on a large collection, which may make it approximate."""

    async def train(self) -> None:
        """Retrain if the collection has doubled, without blocking searches or additions."""

    def find_neighbours(self, examples: FloatArray, count: int, allowed: BoolArray) -> IntArray:
        """Return about `count` nearest allowed rows per example, unordered and with repeats."""
