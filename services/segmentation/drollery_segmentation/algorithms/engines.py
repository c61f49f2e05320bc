"""The registry of segmentation engines, and the criterion for adopting a retrained model."""

from collections.abc import Callable, Sequence
from typing import Protocol

from drollery_core.numerics.types import FloatArray
from drollery_segmentation.algorithms.classic.engine import ClassicEngine
from drollery_segmentation.algorithms.learned.engine import LearnedEngine
from drollery_segmentation.algorithms.metrics import count_errors
from drollery_segmentation.algorithms.types import (
    Layout,
    PageInput,
    TrainingExample,
    select_examples,
)


class Engine(Protocol):
    """Deterministic and thread-safe. An adaptation is one document's weights, as safetensors."""

    @property
    def model(self) -> str:
        """The name and version of the shipped weights."""

    @property
    def needs_patches(self) -> bool:
        """Whether `PageInput.patches` must be given."""

    @property
    def max_similar_distance(self) -> float:
        """The largest distance between two similar regions' normalised mean block descriptors."""

    def describe_blocks(self, page_input: PageInput) -> FloatArray:
        """Return a (rows, cols, depth) grid of descriptors that no adaptation affects."""

    def segment(self, page_input: PageInput, adaptation: bytes | None = None) -> Layout:
        """Find the regions of a page."""

    def train(self, examples: Sequence[TrainingExample]) -> bytes | None:
        """Return the shipped weights adapted to `examples`, or None if they hold no label."""


ENGINES: dict[str, Callable[[], Engine]] = {"learned": LearnedEngine, "classic": ClassicEngine}


def is_no_worse(
    engine: Engine, examples: Sequence[TrainingExample], candidate: bytes, current: bytes | None
) -> bool:
    """Whether `candidate` does no worse than `current` on the reviewed pages."""
    new, old = (
        sum(
            count_errors(engine.segment(example.page, adaptation), example)
            for example in select_examples(examples)
        )
        for adaptation in (candidate, current)
    )
    return new <= old
