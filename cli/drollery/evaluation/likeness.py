"""Evaluates picture search, feedback and text search on pictures with one label each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean

from drollery.client import Client
from drollery.evaluation import Metrics
from drollery.evaluation.labels import LabelledPicture, read_labels
from drollery.evaluation.ranking_metrics import compute_average_precision
from drollery.evaluation.temporary_dataset import import_temporarily
from drollery.output import create_progress_bars
from drollery_core.errors import InvalidError
from drollery_core.stubs.records_pb2 import LIKENESS_SUBJECT, Hit

JUDGED_HIT_COUNT = 10
MAX_HITS = 1000


def evaluate(client: Client, directory: Path, keep: bool, likeness: str | None = None) -> Metrics:
    pictures = read_labels(directory)
    books = {directory.resolve().name: [picture.file for picture in pictures]}
    with import_temporarily(client, books, "pictures", keep) as dataset:
        items = {dataset.pages[picture.file].pictures[0].id: picture for picture in pictures}
        return score_queries(client, items, documents=dataset.document_ids, likeness=likeness)


def score_queries(
    client: Client, items: Mapping[str, LabelledPicture], **fields: object
) -> Metrics:
    """Query with each of `items`, which are keyed by picture id, and average the results.

    A hit outside `items` is irrelevant. The second half is the queries of every second label.
    """
    fields["limit"] = MAX_HITS
    labels = sorted({item.label for item in items.values()})
    ids_by_label, ids_by_group = defaultdict(set), defaultdict(set)
    for picture_id, item in items.items():
        ids_by_label[item.label].add(picture_id)
        ids_by_group[item.group].add(picture_id)
    scores: dict[str, list[tuple[str, float]]] = defaultdict(list)
    supports_text = False
    with create_progress_bars() as bars:
        for picture_id, query in bars.track(items.items(), description="Searching"):
            ignored = ids_by_group[query.group]
            if relevant := ids_by_label[query.label] - ignored:
                session = client.create_session(picture=picture_id, **fields)
                supports_text = session.query.likeness == LIKENESS_SUBJECT
                before = _list_ids(session.hits, ignored)
                positives = [hit for hit in before[:JUDGED_HIT_COUNT] if hit in relevant]
                negatives = [hit for hit in before[:JUDGED_HIT_COUNT] if hit not in relevant]
                hits = client.give_feedback(session.id, positives, negatives).hits
                for name, value in _score_query(before, _list_ids(hits, ignored), relevant).items():
                    scores[name].append((query.label, value))
    if not scores:
        raise InvalidError("No picture shares its label with a picture of another group.")
    for label in labels if supports_text else ():
        ranking = _list_ids(client.search(text=label.replace("_", " "), **fields), set())
        scores["words_map"].append((label, compute_average_precision(ranking, ids_by_label[label])))

    metrics: Metrics = {"queries": len(scores["map"])}
    for suffix, included_labels in (("", set(labels)), ("_second_half", set(labels[1::2]))):
        for name, pairs in scores.items():
            values = [value for label, value in pairs if label in included_labels]
            metrics[name + suffix] = fmean(values) if values else None
    return metrics


def _score_query(before: list[str], after: list[str], relevant: set[str]) -> dict[str, float]:
    """Score the rankings before and after feedback. `residual_map` excludes the judged hits."""
    scores = {
        "map": compute_average_precision(before, relevant),
        "first_hit_right": float(bool(relevant.intersection(before[:1]))),
        "feedback_map": compute_average_precision(after, relevant),
    }
    judged = set(before[:JUDGED_HIT_COUNT])
    if unjudged_relevant := relevant - judged:
        residual_ranking = (hit for hit in after if hit not in judged)
        scores["residual_map"] = compute_average_precision(residual_ranking, unjudged_relevant)
    return scores


def _list_ids(hits: Iterable[Hit], ignored_ids: set[str]) -> list[str]:
    return [hit.picture.id for hit in hits if hit.picture.id not in ignored_ids]
