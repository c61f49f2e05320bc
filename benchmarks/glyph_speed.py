"""Glyph search at a million glyphs, beside an exhaustive FAISS scan; and the rate of indexing.

    python -m benchmarks.glyph_speed [search | indexing]

The million are made from the glyphs of the three woodblock books, in their true boxes. The text is
runs of 1 to 12 real glyphs, spliced at random, so that common characters and phrases stay common.
Each copy's descriptor is moved by the difference between two real prints of some character, over
the root of 2: as far as a print lies from its character's mean. The queries are real, unmoved runs.
"""

import argparse
import asyncio
import ctypes
import gc
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby, islice
from pathlib import Path
from time import perf_counter, sleep

import faiss
import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from benchmarks.installations import open_empty_installation
from benchmarks.report import measure_mean_ms, print_plot_point, print_table
from drollery.evaluation.glyph_ground_truth import read_books
from drollery_core.numerics.types import FloatArray
from drollery_core.stubs.api_pb2 import ROLE_SERVICE, Caller
from drollery_core.stubs.glyphs_pb2 import GLYPH_DESCRIPTOR_LEARNED, CutPage, CutTerms
from drollery_core.stubs.records_pb2 import WRITING_VERTICAL_RL
from drollery_glyphs.algorithms import segmentation, sequence_search
from drollery_glyphs.domain.serialization import DESCRIPTORS, MODEL, quantize_descriptors
from drollery_glyphs.index_state import GlyphIndexState
from drollery_glyphs.servicers.search import MATCH_RADII
from training.dataset import DATASETS, read_image

GLYPH_COUNT, GLYPHS_PER_PAGE, PAGES_PER_BOOK = 1_000_000, 85, 200
QUERY_COUNT, QUERY_LENGTH, TOP = 100, 4, 50
KIND, WRITING = GLYPH_DESCRIPTOR_LEARNED, WRITING_VERTICAL_RL
BOOKS = [book for book in read_books(DATASETS / "glyphs") if book.name.startswith("yongle")]


class RealGlyphs:
    """The labelled glyphs of the real books, from which the synthetic corpus is sampled."""

    def __init__(self) -> None:
        glyphs = [glyph for book in BOOKS for glyph in book.glyphs]
        described = defaultdict(list)
        for file, on_page in groupby(glyphs, lambda glyph: glyph.page):
            page = segmentation.preprocess_page(read_image(Path(file)), "vertical-rl")
            boxes = [glyph.box for glyph in on_page]
            for kind, descriptor in DESCRIPTORS.items():
                described[kind].append(descriptor.describe(page, boxes))
        self.descriptors = {kind: np.vstack(rows) for kind, rows in described.items()}
        self.boxes = np.array([glyph.box for glyph in glyphs], "<i4")
        self._random = np.random.default_rng(0)
        texts = np.array([glyph.text for glyph in glyphs])
        self._prints = np.lexsort((self._random.random(len(texts)), texts))
        self._pairs = np.flatnonzero(texts[self._prints[1:]] == texts[self._prints[:-1]])

    def sample_text(self) -> np.ndarray:
        starts = self._random.integers(len(self.boxes) - 12, size=GLYPH_COUNT // 6)
        runs = [np.arange(start, start + self._random.integers(1, 13)) for start in starts]
        return np.concatenate(runs)[:GLYPH_COUNT]

    def sample_copies(self, kind: int, rows: np.ndarray) -> FloatArray:
        real, pairs = self.descriptors[kind], self._random.choice(self._pairs, len(rows))
        signs = self._random.choice(np.float32([-(0.5**0.5), 0.5**0.5]), (len(rows), 1))
        moved = real[rows] + signs * (real[self._prints[pairs]] - real[self._prints[pairs + 1]])
        return moved / np.maximum(np.linalg.norm(moved, axis=1, keepdims=True), 1e-9)

    def sample_queries(self) -> Iterator[sequence_search.PhraseQuery]:
        for start in self._random.integers(len(self.boxes) - QUERY_LENGTH, size=QUERY_COUNT):
            run = slice(start, start + QUERY_LENGTH)
            yield sequence_search.PhraseQuery(
                self.descriptors[KIND][run], self.boxes[run], MATCH_RADII[KIND, WRITING]
            )


def get_resident_bytes() -> int:
    """Return the resident bytes, after the allocator has released its free memory."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    return psutil.Process().memory_info().rss


def build_replica(real: RealGlyphs, exact: FloatArray) -> GlyphIndexState:
    replica, books, text = GlyphIndexState(), defaultdict(list), real.sample_text()
    for number, start in enumerate(range(0, GLYPH_COUNT, GLYPHS_PER_PAGE)):
        rows = text[start : start + GLYPHS_PER_PAGE]
        copies = {kind: real.sample_copies(kind, rows) for kind in DESCRIPTORS}
        exact[1 + start : 1 + start + len(rows)] = copies[KIND]
        page = CutPage(
            id=f"{number:024x}",
            document=f"{number // PAGES_PER_BOOK:024x}",
            version=1,
            terms=CutTerms(writing=WRITING, model=MODEL),
            boxes=real.boxes[rows].tobytes(),
            descriptors=[quantize_descriptors(values).tobytes() for values in copies.values()],
        )
        replica.apply([page])
        books[page.document].append(page.id)
    for pages in books.values():
        replica.books.bind(pages)
    asyncio.run(replica.train())
    return replica


def measure_search() -> None:
    real = RealGlyphs()
    exact = np.full((1 + GLYPH_COUNT, DESCRIPTORS[KIND].size), 1e-9, np.float32)
    before = get_resident_bytes()
    replica = build_replica(real, exact)
    size = (get_resident_bytes() - before) / GLYPH_COUNT
    books, flat = replica.books, faiss.IndexFlatIP(exact.shape[1])
    flat.add(exact)
    starts = np.arange(1, 1 + GLYPH_COUNT)
    runs = books.runs(starts, QUERY_LENGTH + 1)

    def search_index(query: sequence_search.PhraseQuery) -> set[int]:
        allowed = replica.allowed(Caller(role=ROLE_SERVICE), (), WRITING)
        hits = sequence_search.find_matches(books, replica.indexes[KIND], query, allowed, TOP, 10)
        return {hit.rows[0] for hit in islice(hits, TOP)}

    def search_exhaustively(query: sequence_search.PhraseQuery) -> set[int]:
        """Score every run exhaustively, with unquantized descriptors."""
        squares = sequence_search.compute_squared_distances(query.descriptors @ exact.T, query)
        weighed = sequence_search.compute_costs(
            books, query, runs, lambda glyph, step: squares[glyph][runs[step]]
        )
        hits = sequence_search.remove_overlaps(books, query, starts, *weighed, 10)
        return {hit.rows[0] for hit in islice(hits, TOP)}

    queries = list(real.sample_queries())
    recall = np.mean(
        [len(search_index(query) & search_exhaustively(query)) / TOP for query in queries]
    )
    ours = measure_mean_ms(search_index, queries)
    scan = measure_mean_ms(lambda query: flat.search(query.descriptors, TOP), queries[:10])
    rows = [
        ("A query of four glyphs, ms", ours),
        ("`IndexFlatIP` for its four glyphs, before any check of order, ms", scan),
        ("Times faster", scan / ours),
        (f"Share of the scan's top {TOP} that is kept", float(recall)),
        ("Resident bytes a glyph, with both descriptors, boxes and order", size),
    ]
    print_table(f"{GLYPH_COUNT:,} glyphs, on one thread", ["Measure", "Value"], rows)
    print_plot_point(
        "speed", "A phrase among a million glyphs, against a FAISS scan", 1 / ours, 1 / scan
    )


def measure_indexing() -> None:
    """Time indexing through the API. Four untimed pages start the workers."""
    files = BOOKS[1].files
    with open_empty_installation() as installation:
        admin = installation.admin

        def measure_rate(start_work: Callable[[], object], is_done: Callable[[], object]) -> float:
            start = perf_counter()
            start_work()
            while not is_done():
                sleep(0.1)
            return len(files) / (perf_counter() - start)

        def upload_files(document: str, scans: list[Path]) -> None:
            for file in scans:
                admin.add_pages(document, file.name, file.read_bytes())

        def set_writing(writing: str) -> None:
            admin.request_json("PATCH", f"/documents/{book}", writing=writing)

        def is_ready() -> bool:
            return not admin.get_document(book).progress.pending

        first, book = (admin.create_document(t, writing="vertical-rl").id for t in "AB")
        upload_files(first, files[:4])
        admin.wait_until_processed(first)
        import_rate = measure_rate(lambda: upload_files(book, files), is_ready)
        set_writing("unspecified")
        admin.wait_until_processed(book)
        glyph_rate = measure_rate(lambda: set_writing("vertical-rl"), is_ready)
    rows = [
        ("Glyphs alone: from setting `writing` until every page is ready", glyph_rate),
        ("The whole import: upload, pyramids, pictures and glyphs", import_rate),
    ]
    print_table(f"Indexing {len(files)} woodblock pages", ["Work", "Pages a second"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["search", "indexing"])
    part = parser.parse_args().part
    if part != "indexing":
        with threadpool_limits(1):
            measure_search()
    if part != "search":
        measure_indexing()
