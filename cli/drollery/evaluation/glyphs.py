"""Evaluates glyph cutting and phrase search on books whose glyphs are labelled."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path
from statistics import fmean

from google.protobuf.empty_pb2 import Empty

from drollery.client import Client
from drollery.evaluation import Metrics, glyph_metrics
from drollery.evaluation.glyph_ground_truth import LabelledBook, read_books
from drollery.evaluation.glyph_metrics import MIN_OCCURRENCE_COUNT, Box, Location, Phrase
from drollery.evaluation.temporary_dataset import import_temporarily
from drollery.output import create_progress_bars
from drollery_core.errors import InvalidError
from drollery_core.imaging.box_matching import count_matches
from drollery_core.proto.serialization import parse_request_json
from drollery_core.stubs import glyphs_pb2 as pb
from drollery_core.stubs import records_pb2
from drollery_core.stubs.library_pb2 import OrderPagesRequest

MAX_HITS = 1000
MIN_SHARED_FRACTION = 0.25
"""One book is searched with another's queries if it has this fraction of its frequent phrases."""


@dataclass(frozen=True)
class ImportedBook:
    """A labelled book in the library. The `page` of each of its glyphs is a page id."""

    book: LabelledBook
    document_id: str
    page_ids: list[str]


def evaluate(client: Client, directory: Path, keep: bool, **options: object) -> Metrics:
    """`options` are additional fields of each search request."""
    with ExitStack() as stack:
        books = [import_book(client, book, keep, stack) for book in read_books(directory)]
        metrics: Metrics = {}
        for book in books:
            prefix = f"{book.book.name}: " if len(books) > 1 else ""
            metrics[f"{prefix}cut_f1"] = compute_cut_f1(client, book)
            for name, value in score_search(client, book, book, options).items():
                metrics[prefix + name] = value
        for source, target in permutations(books, 2):
            if _has_shared_text(source.book, target.book):
                for name, value in score_search(client, source, target, options).items():
                    metrics[f"{source.book.name} in {target.book.name}: {name}"] = value
        return metrics


def compute_cut_f1(client: Client, imported: ImportedBook) -> float | None:
    """Return F1 = 2 * matched boxes / (predicted boxes + true boxes)."""
    match_count, box_count = 0, len(imported.book.glyphs)
    for page_id in imported.page_ids:
        response = client.call("ListGlyphs", pb.ListGlyphsRequest(page=page_id), pb.PageGlyphs)
        predicted = [_to_tuple(glyph.box) for glyph in response.glyphs]
        expected = [glyph.box for glyph in imported.book.glyphs if glyph.page == page_id]
        match_count += count_matches(predicted, expected)
        box_count += len(predicted)
    return 2 * match_count / box_count if box_count else None


def score_search(
    client: Client, source: ImportedBook, target: ImportedBook, options: Mapping[str, object]
) -> Metrics:
    """Return the MAP, precision and recall of searching `target` for the phrases of `source`."""
    metrics: Metrics = {}
    fields = {**options, "documents": [target.document_id], "limit": MAX_HITS}
    target_glyphs = None if source is target else target.book.glyphs
    for length in glyph_metrics.PHRASE_LENGTHS:
        queries = glyph_metrics.select_queries(source.book.glyphs, length, target_glyphs)
        with create_progress_bars() as bars:
            results = [
                (glyph_metrics.label_hits(_search_phrase(client, query, fields), hits), len(hits))
                for query, hits in bars.track(queries, description="Searching")
            ]
        precisions = [glyph_metrics.compute_phrase_average_precision(*r) for r in results]
        metrics |= {
            f"queries_{length}": len(results),
            f"map_{length}": _compute_mean(precisions),
            f"map_{length}_second_half": _compute_mean(precisions[1::2]),
            f"precision_{length}": _compute_mean([fmean(flags) for flags, _ in results if flags]),
            f"recall_{length}": _compute_mean([sum(flags) / count for flags, count in results]),
        }
    return metrics


def import_book(client: Client, book: LabelledBook, keep: bool, stack: ExitStack) -> ImportedBook:
    """Import `book`. Unless `keep` is true, it is deleted when `stack` closes."""
    files = {book.name: book.files}
    dataset = stack.enter_context(import_temporarily(client, files, "book", keep, book.writing))
    document_id = dataset.document_ids[0]
    page_ids = {str(file): dataset.pages[file].id for file in book.files}
    request = OrderPagesRequest(document=document_id, pages=page_ids.values())
    client.call("OrderPages", request, Empty)
    glyphs = [glyph._replace(page=page_ids[glyph.page]) for glyph in book.glyphs]
    return ImportedBook(replace(book, glyphs=glyphs), document_id, list(page_ids.values()))


def _search_phrase(
    client: Client, query: Phrase, fields: dict[str, object]
) -> list[list[Location]]:
    boxes = [dict(zip(("x", "y", "width", "height"), glyph.box, strict=True)) for glyph in query]
    fields = fields | {"page": query[0].page, "boxes": boxes}
    request = parse_request_json(pb.SearchGlyphsRequest, fields)
    try:
        hits = client.call("SearchGlyphs", request, pb.SearchGlyphsResponse).hits
    except InvalidError:  # No glyph was detected in the query's boxes.
        return []
    return [[(glyph.page, _to_tuple(glyph.box)) for glyph in hit.glyphs] for hit in hits]


def _has_shared_text(source: LabelledBook, target: LabelledBook) -> bool:
    length = max(glyph_metrics.PHRASE_LENGTHS)
    sources, targets = (glyph_metrics.find_occurrences(b.glyphs, length) for b in (source, target))
    frequent = [text for text in sources if len(sources[text]) >= MIN_OCCURRENCE_COUNT]
    return bool(frequent) and fmean(text in targets for text in frequent) >= MIN_SHARED_FRACTION


def _to_tuple(box: records_pb2.Box) -> Box:
    return box.x, box.y, box.width, box.height


def _compute_mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
