"""A simulated curator, who starts from one example of each class and must find 90% of it.

    uv run python -m benchmarks.tag_propagation

The curator judges ten pictures a round, by their labels: those that a propagation offers, or the
best unjudged ones by `style` with warping, computed here. Each figure is given for all classes,
then in brackets for the held-out half.
"""

import math
import secrets
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from benchmarks.installations import open_empty_installation
from benchmarks.labelled import PICTURES, SETS
from benchmarks.report import print_table
from drollery.client import Client
from drollery.evaluation.labels import read_labels
from drollery.evaluation.temporary_dataset import import_temporarily
from drollery_core.numerics.types import FloatArray, IntArray
from drollery_core.stubs.changes_pb2 import Change
from drollery_core.stubs.vocabulary_pb2 import DeleteTagRequest
from drollery_features.extractors.style import StyleExtractor
from drollery_feedback.algorithms.registry import apply_embedding, embed_tangent
from drollery_feedback.algorithms.warping import Warping
from training.dataset import read_image

ROUND_SIZE, TARGET_RECALL = 10, 0.9
WARPING = apply_embedding(embed_tangent, Warping())

type Rounds = Iterator[tuple[Sequence[str], bool]]
"""The pictures to judge, and whether the product reports that the search is exhausted."""


def run_propagation(
    client: Client, documents: Sequence[str], start: str, relevant: set[str]
) -> Rounds:
    session, tag = client.create_session(picture=start, documents=documents), secrets.token_hex(8)
    try:
        while (offer := client.propagate(session.id, tag).next).hits:
            shown = [hit.picture.id for hit in offer.hits]
            yield shown, offer.dry
            client.give_feedback(
                session.id, list(relevant & set(shown)), list(set(shown) - relevant)
            )
    finally:
        client.call("DeleteTag", DeleteTagRequest(tag=tag), Change)


def run_warping(styles: Mapping[str, FloatArray], start: str, relevant: set[str]) -> Rounds:
    """Run the paper's method over the whole set. It has no stopping rule."""
    pictures, descriptors = np.array(list(styles)), np.array(list(styles.values()))
    is_relevant, judged = np.isin(pictures, list(relevant)), np.zeros(len(pictures), bool)
    while len(unjudged := np.flatnonzero(~judged & (pictures != start))):
        examples = descriptors[judged & is_relevant], descriptors[judged & ~is_relevant]
        scores = WARPING(styles[start], *examples, descriptors[unjudged])
        shown = unjudged[np.argsort(-scores, kind="stable")[:ROUND_SIZE]]
        yield pictures[shown].tolist(), True
        judged[shown] = True


def simulate_curator(rounds: Rounds, relevant: set[str]) -> tuple[int, int, int, int]:
    """Return the judgement and match counts at `TARGET_RECALL`, then at exhaustion."""
    judged, found, at_target, at_exhaustion = 0, 1, None, None
    for shown, is_exhausted in rounds:
        at_exhaustion = at_exhaustion or (is_exhausted and (judged, found))
        if at_target and at_exhaustion:
            break
        for picture in shown:
            judged, found = judged + 1, found + (picture in relevant)
            at_target = at_target or (
                found >= math.ceil(TARGET_RECALL * len(relevant)) and (judged, found)
            )
    return *(at_target or (judged, found)), *(at_exhaustion or (judged, found))


def format_counts(counts: IntArray, sizes: IntArray, has_stopping_rule: bool) -> list[str]:
    def format_ratio(numerator: IntArray, denominator: IntArray, format_spec: str) -> str:
        overall, held_out = (
            numerator.sum() / denominator.sum(),
            numerator[1::2].sum() / denominator[1::2].sum(),
        )
        return f"{overall:{format_spec}} ({held_out:{format_spec}})"

    judged, found, judged_at_exhaustion, found_at_exhaustion = counts.T
    ones = np.ones_like(sizes)
    at_exhaustion = [
        format_ratio(judged_at_exhaustion, ones, ".0f"),
        format_ratio(found_at_exhaustion, sizes, ".0%"),
    ]
    return [
        format_ratio(judged, ones, ".0f"),
        format_ratio(judged, found, ".2f"),
        *(at_exhaustion if has_stopping_rule else ["", ""]),
    ]


def compare_methods(client: Client, name: str) -> Iterator[list[str]]:
    labelled = read_labels(PICTURES / name)
    with import_temporarily(
        client, {name: [item.file for item in labelled]}, "pictures", False
    ) as dataset:
        items = {dataset.pages[item.file].pictures[0].id: item for item in labelled}
        styles = {p: StyleExtractor().extract(read_image(i.file)) for p, i in items.items()}
        labels = sorted({item.label for item in labelled})
        classes = [[p for p, item in items.items() if item.label == label] for label in labels]
        sizes = np.array([len(members) for members in classes])
        for title, method in {
            "Propagation": partial(run_propagation, client, dataset.document_ids),
            "`style` with warping": partial(run_warping, styles),
        }.items():
            counts = [
                simulate_curator(method(members[0], set(members)), set(members))
                for members in classes
            ]
            yield [
                f"`{name}`",
                title,
                *format_counts(np.array(counts), sizes, title == "Propagation"),
            ]


def main() -> None:
    with open_empty_installation() as installation:
        rows = [row for name in SETS for row in compare_methods(installation.admin, name)]
    judgements = ["Judgements a class", "Judgements a picture tagged"]
    print_table("", ["Set", "Way", *judgements, "Dry after", "Found by then"], rows)


if __name__ == "__main__":
    main()
