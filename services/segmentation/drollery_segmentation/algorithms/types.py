"""The input and output types of the engines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from drollery_core.imaging.boxes import list_corners
from drollery_core.numerics.types import FloatArray, ImageArray, IntArray

MAX_INPUT_SIZE = 1600
"""Pages are downscaled to at most this many pixels on their long side."""

MAX_TRAINING_EXAMPLES = 12

Kind = Literal["text", "picture", "initial", "ornament"]

type Box = tuple[int, int, int, int]
"""x, y, width and height in scan pixels."""


@dataclass(frozen=True, eq=False)
class PageInput:
    """A page in RGB and, for an engine that needs it, the network's (rows, cols, depth) grid."""

    pixels: ImageArray
    patches: FloatArray | None = None


@dataclass(frozen=True, eq=False)
class Region:
    """A part of a page. `outline` is a polygon, (n, 2) as x and y; `confidence` is in 0..1."""

    kind: Kind
    box: Box
    outline: IntArray
    confidence: float

    @classmethod
    def from_box(cls, kind: Kind, box: Box, confidence: float = 1.0) -> Region:
        return cls(kind, box, np.array(list_corners(box)), confidence)


@dataclass(frozen=True)
class Layout:
    """The regions of a page. The lower its `certainty`, in 0..1, the more it needs a review."""

    regions: tuple[Region, ...]
    certainty: float


@dataclass(frozen=True)
class TrainingExample:
    """A curator's labels on one page.

    `regions` were drawn or confirmed, and are never text; `rejected` were deleted. If
    `is_complete`, the rest of the page is text or blank; otherwise it is unlabelled.
    """

    page: PageInput
    regions: tuple[Region, ...]
    rejected: tuple[Box, ...]
    is_complete: bool


def select_examples(examples: Sequence[TrainingExample]) -> list[TrainingExample]:
    """Return at most `MAX_TRAINING_EXAMPLES` evenly spaced examples that have labels."""
    labelled = [
        example
        for example in examples
        if example.is_complete or example.regions or example.rejected
    ]
    count = min(len(labelled), MAX_TRAINING_EXAMPLES)
    return [labelled[index * len(labelled) // count] for index in range(count)]
