"""Assigns the miniatures to the pages of the sample book."""

from collections.abc import Iterator
from random import Random

from drollery.sample.miniature import BACKGROUNDS
from drollery.sample.motifs import MOTIFS
from drollery.sample.page import Chapter, PageRenderer, SamplePage

TITLE = "A Little Bestiary"

# Each miniature's column, first row, width in columns, and maximum height in rows.
LAYOUTS = (
    ((0, 0, 2, 15), (1, 22, 1, 11)),
    ((0, 0, 1, 10), (0, 23, 1, 10), (1, 12, 1, 9)),
    ((0, 5, 1, 13), (1, 21, 1, 12)),
    ((0, 12, 1, 9), (1, 0, 1, 10), (1, 23, 1, 10)),
    ((0, 19, 1, 13), (1, 4, 1, 12)),
    ((0, 0, 1, 10), (0, 23, 1, 10), (1, 12, 1, 9)),
)


def draw_book(seed: int = 0) -> Iterator[SamplePage]:
    """Draw twelve pages, one at a time. The same seed gives the same book."""
    rng = Random(seed)
    subjects = _iterate_subjects()
    layouts = [LAYOUTS[0], *rng.sample(LAYOUTS[1:], 5), LAYOUTS[2], *rng.sample(LAYOUTS[1:], 5)]
    for number, layout in enumerate(layouts):
        chapters = [
            Chapter(*next(subjects), column, row, span, rows - rng.randrange(2))
            for column, row, span, rows in layout
        ]
        yield PageRenderer(number, rng).draw(chapters)


def _iterate_subjects() -> Iterator[tuple[str, str, int]]:
    """Yield motif, background and variant. A Latin square decorrelates the first two."""
    for variant in range(len(BACKGROUNDS)):
        for index, motif in enumerate(MOTIFS):
            yield motif, BACKGROUNDS[(index + variant) % len(BACKGROUNDS)], variant
