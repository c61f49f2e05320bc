"""The labelled sets among distractors, scored through the HTTP API."""

from itertools import count

from benchmarks.labelled import PICTURES, SETS
from benchmarks.report import format_metric, print_table
from benchmarks.search.collection import Collection, format_picture_id
from drollery.evaluation.labels import read_labels
from drollery.evaluation.likeness import score_queries

MEASURES = {"map": "MAP", "residual_map": "Residual", "words_map": "Words"}


def measure_accuracy(distractors: int) -> None:
    """The distractors are mixed from pages and reprints. Each set also distracts from the other."""
    ids, rows = map(format_picture_id, count()), []
    with Collection(distractors, labelled=True).serve() as installation:
        for name in SETS:
            items = {next(ids): item for item in read_labels(PICTURES / name)}
            figures = score_queries(installation.admin, items)
            rows.append([f"`{name}`", *(format_metric(figures, measure) for measure in MEASURES)])
    print_table("", ["Set", *MEASURES.values()], rows)
