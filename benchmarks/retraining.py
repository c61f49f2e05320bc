"""What reviewing pages does to the other pages of whole books, with and without the guard.

python -m benchmarks.retraining [--split train|test] [--cache DIRECTORY]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import platformdirs

from benchmarks import report
from drollery_segmentation.algorithms.engines import ENGINES
from drollery_segmentation.algorithms.types import PageInput
from training.corpus import EmbeddingCache
from training.corrections import REVIEWED, SHORTEST_BOOK, Book, simulate_review
from training.dataset import Page, read_pages

type Trials = list[list[int]]
"""For each trial, the indices of the pages that are reviewed."""


def has_picture(page: Page) -> bool:
    return any(region.kind == "picture" for region in page.regions)


def select_pages_without_pictures(book: Book) -> Trials:
    if not any(map(has_picture, book.pages)):
        return []
    return [[index] for index, page in enumerate(book.pages) if not has_picture(page)]


def select_least_certain_pages(book: Book) -> Trials:
    return [book.get_review_order()[:REVIEWED]] if len(book.pages) >= SHORTEST_BOOK else []


SCENARIOS: dict[str, Callable[[Book], Trials]] = {
    "One page without a picture is reviewed": select_pages_without_pictures,
    "The three least certain pages are reviewed": select_least_certain_pages,
}


def read_books(split: str) -> list[list[Page]]:
    """Return the pages of each book that some scenario can use."""
    books = defaultdict(list)
    for page in read_pages(split):
        books[page.book].append(page)
    return [
        pages
        for pages in books.values()
        if len(pages) >= SHORTEST_BOOK or len(set(map(has_picture, pages))) == 2
    ]


def measure_scenario(
    books: Sequence[Book], select_trials: Callable[[Book], Trials], *, guarded: bool
) -> list[str]:
    """Return one column of the table, summed over all trials."""
    trials = [(book, reviewed) for book in books for reviewed in select_trials(book)]
    counts: Counter[str] = Counter()
    for book, reviewed in trials:
        counts.update(simulate_review(book, reviewed, guarded=guarded))
    return [
        f"{len(trials)} in {len({id(book) for book, _ in trials})}",
        f"{counts['pictures_lost']} of {counts['pictures_found']}",
        f"{counts['initials_lost']} of {counts['initials_found']}",
        f"{counts['errors_before']} → {counts['errors_after']}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--split", choices=["train", "test"], default="test")
    cache = platformdirs.user_cache_path("drollery") / "training"
    parser.add_argument("--cache", type=Path, default=cache, help="for the network's outputs")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    describe = EmbeddingCache(arguments.cache, threads=1)
    labelled = [
        (pages, [PageInput(page.pixels, describe(page)) for page in pages])
        for pages in read_books(arguments.split)
    ]
    books = {
        name: [Book.segment(create_engine(), pages, scans) for pages, scans in labelled]
        for name, create_engine in ENGINES.items()
    }
    row_names = ["Trials, in books", "Correct pictures lost", "Correct initials lost", "Errors"]
    for title, select_trials in SCENARIOS.items():
        columns = {
            f"`{name}`{'' if guarded else ', unguarded'}": measure_scenario(
                books[name], select_trials, guarded=guarded
            )
            for name in ENGINES
            for guarded in (False, True)
        }
        report.print_table(title, ["", *columns], zip(row_names, *columns.values(), strict=True))


if __name__ == "__main__":
    main()
