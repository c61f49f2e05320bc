"""The interface of an in-memory index, as the replica and its snapshots use it."""

from collections.abc import Iterable
from typing import Protocol

from drollery_core.index_replica.growable_array import Arrays, GrowableArrays
from drollery_core.stubs.records_pb2 import Document


class IndexState(Protocol):
    last_event_number: int
    """The number of the last event that has been applied."""

    @property
    def version_key(self) -> str:
        """Identifies the format and models. A snapshot fits only a state with the same key."""

    @property
    def is_serializable(self) -> bool:
        """Whether `to_arrays` would return the complete state."""

    @property
    def row_counts(self) -> tuple[int, int]:
        """The number of live rows, and the number including deleted ones."""

    def update_documents(self, documents: Iterable[Document]) -> None: ...

    async def train(self) -> None:
        """Train the indexes that have grown. Searches and insertions continue meanwhile."""

    def to_arrays(self) -> Arrays: ...

    def restore(self, arrays: GrowableArrays) -> None: ...
