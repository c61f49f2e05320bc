"""`python -m training fit` writes the shipped weights; `validate` measures the recipe."""

import argparse
import functools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import platformdirs
import torch
from safetensors.numpy import save

from drollery.evaluation.segmentation_metrics import compute_metrics, count_page_results
from drollery_core.numerics.types import FloatArray
from drollery_segmentation.algorithms.classic import engine as classic_engine
from drollery_segmentation.algorithms.engines import Engine
from drollery_segmentation.algorithms.learned import engine as learned_engine
from drollery_segmentation.algorithms.types import PageInput
from training import classic, learned
from training.corpus import EmbeddingCache, iterate_composed_pages, iterate_drawn_pages
from training.corrections import REVIEWED, SHORTEST_BOOK, Book, simulate_review
from training.dataset import FOLDS, Page, assign_folds, read_pages, read_vertical_pages

STEPS = 5000


@dataclass(frozen=True)
class Recipe:
    """`fit` takes the books to hold out."""

    fit: Callable[[set[str]], dict[str, FloatArray]]
    engine: Callable[[dict[str, FloatArray]], Engine]
    scan: Callable[[Page], PageInput]
    destination: Path


def create_learned_recipe(pages: Sequence[Page], cache: Path, threads: int) -> Recipe:
    describe, page_counts = EmbeddingCache(cache, threads), Counter(page.book for page in pages)
    # A real page weighs as much as several synthetic ones, and less in a long book.
    examples = [
        learned.create_example(p, describe(p), 6 / page_counts[p.book] ** 0.3) for p in pages
    ]
    vertical = read_vertical_pages()
    for synthetic in (iterate_drawn_pages(), vertical, iterate_composed_pages(pages, vertical)):
        examples += (learned.create_example(page, describe(page), 1) for page in synthetic)
    return Recipe(
        lambda held_out: learned.fit_weights(
            [e for e in examples if e.book not in held_out], STEPS
        ),
        learned_engine.LearnedEngine,
        lambda page: PageInput(page.pixels, describe(page)),
        learned_engine.WEIGHTS_PATH,
    )


def create_classic_recipe(pages: Sequence[Page]) -> Recipe:
    examples = [
        classic.create_example(page) for page in (*pages, *iterate_drawn_pages(seeds=[101]))
    ]
    return Recipe(
        lambda held_out: classic.fit_weights([e for e in examples if e.book not in held_out]),
        classic_engine.ClassicEngine,
        lambda page: PageInput(page.pixels),
        classic_engine.WEIGHTS_PATH,
    )


def validate_recipe(recipe: Recipe, pages: Sequence[Page]) -> None:
    fold_by_book = assign_folds(pages)
    by_book: dict[str, Counter[str]] = {page.book: Counter() for page in pages}
    before = after = 0
    for fold in range(FOLDS):
        held_out = {book for book in fold_by_book if fold_by_book[book] == fold}
        engine = recipe.engine(recipe.fit(held_out))
        for book in sorted(held_out):
            book_pages = [page for page in pages if page.book == book]
            segmented = Book.segment(engine, book_pages, [recipe.scan(page) for page in book_pages])
            for page, layout in zip(book_pages, segmented.layouts, strict=True):
                by_book[book].update(
                    count_page_results(layout.regions, page.regions, page.incomplete)
                )
            if len(book_pages) >= SHORTEST_BOOK:
                outcome = simulate_review(segmented, segmented.get_review_order()[:REVIEWED])
                before, after = before + outcome["errors_before"], after + outcome["errors_after"]
                print(f"{book}, {len(book_pages)} pages: {dict(outcome)}")
    worst = max(by_book, key=lambda book: by_book[book]["errors"])
    counts = sum(by_book.values(), Counter[str]())
    print(compute_metrics(counts))
    print(
        f"without {worst}, which has the most errors:\n{compute_metrics(counts - by_book[worst])}"
    )
    print(f"errors on the other pages of corrected books: {before} before, {after} after")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("task", choices=["fit", "validate"])
    parser.add_argument("--engine", choices=["learned", "classic"], help="default: both")
    cache = platformdirs.user_cache_path("drollery") / "training"
    parser.add_argument("--cache", type=Path, default=cache, help="for the network's outputs")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    cv2.setNumThreads(arguments.threads)
    pages = read_pages()
    recipes = {
        "classic": functools.partial(create_classic_recipe, pages),
        "learned": functools.partial(
            create_learned_recipe, pages, arguments.cache, arguments.threads
        ),
    }
    for name in [arguments.engine] if arguments.engine else recipes:
        recipe = recipes[name]()
        if arguments.task == "fit":
            recipe.destination.write_bytes(save(recipe.fit(set())))
            print(f"wrote {recipe.destination}")
        else:
            print(f"{name}, on books held out of training")
            validate_recipe(recipe, pages)


if __name__ == "__main__":
    main()
