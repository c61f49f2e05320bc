"""A synthetic collection: a search replica's state, and an installation that serves it."""

import asyncio
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from itertools import count

import numpy as np
from pymongo.database import Database

from benchmarks.labelled import SETS
from benchmarks.search import data
from drollery_core.auth.context import use_service_caller
from drollery_core.index_replica import snapshots
from drollery_core.index_replica.npz import read_npz, write_npz
from drollery_core.numerics.types import FloatArray
from drollery_core.numerics.vector_encoding import encode_vector
from drollery_core.proto.serialization import message_to_dict
from drollery_core.rpc.clients import ServiceClients
from drollery_core.runtime.settings import Settings
from drollery_core.storage.blob_store import BlobStore
from drollery_core.storage.mongo import MongoDatabase, Row
from drollery_core.stubs import records_pb2 as records
from drollery_core.stubs.features_pb2 import (
    DescribedPicture,
    Description,
    ListModelsRequest,
    PictureDescriptor,
)
from drollery_search.index_state import LIKENESS_NAMES, SNAPSHOT_FORMAT, SearchIndexState
from drollery_search.indexes.registry import INDEXES
from tests.installation import Installation
from tests.search.replicas import read_service_settings

MODELS = {records.LIKENESS_SUBJECT: "subject", records.LIKENESS_STYLE: "style"}
PICTURES_PER_PAGE, PICTURES_PER_DOCUMENT = 4, 200
MUSEUM = "0" * 24
"""The documents are published, so their owner does not matter."""


def format_picture_id(row: int) -> str:
    return f"a{row:023x}"


def format_page_id(row: int) -> str:
    return f"b{row // PICTURES_PER_PAGE:023x}"


def format_document_id(row: int) -> str:
    return f"c{row // PICTURES_PER_DOCUMENT:023x}"


def create_details(row: int) -> records.Details:
    """Every tenth picture has details of its own, and no two have the same."""
    if row % 10:
        return records.Details()
    return records.Details(shelfmark=f"Inv. {row}", earliest=1100 + row % 599)


class Collection:
    """Synthetic pictures, preceded by those of the labelled sets if `labelled`."""

    def __init__(self, mixed: int, *, labelled: bool = False) -> None:
        self._mixed, self._sets = mixed, SETS if labelled else ()
        self.size = mixed + sum(
            len(data.load_real_descriptors("style", name)) for name in self._sets
        )
        kind = "labelled" if labelled else "mixed"
        self._directory = data.CACHE / f"{kind}-{mixed}-format-{SNAPSHOT_FORMAT}"

    def load_replica(self) -> SearchIndexState:
        archive = self._directory / "holdings.npz"
        if not archive.exists():
            self._directory.mkdir(exist_ok=True)
            write_npz(archive, asyncio.run(self._build_replica()).to_arrays())
        replica = SearchIndexState(MODELS)
        replica.restore(read_npz(archive))
        return replica

    @contextmanager
    def serve(self) -> Iterator[Installation]:
        """Fill the library with every picture's record, and start search from a snapshot."""
        directory, marker = self._directory / "data", self._directory / "filled"
        if not marker.exists():
            shutil.rmtree(directory, ignore_errors=True)
        with Installation(directory) as installation:
            with installation.open_database() as database:
                if not marker.exists():
                    self._fill_library(database)
                    marker.touch()
                database["search.snapshots"].delete_many({})
            asyncio.run(self._write_snapshot(read_service_settings(installation)))
            installation.stop()
            installation.start()
            yield installation

    def _iterate_descriptors(self, likeness: str) -> Iterator[FloatArray]:
        for name in self._sets:
            yield from data.load_real_descriptors(likeness, name)
        sources = data.UNRELATED if self._sets else data.EVERYTHING
        for block in data.generate_mixtures(likeness, self._mixed, sources):
            yield from block

    async def _build_replica(self) -> SearchIndexState:
        """Apply descriptions in batches and retrain when due, as a replica does."""
        replica = SearchIndexState(MODELS)
        pictures = map(
            _create_described_picture, count(), *map(self._iterate_descriptors, MODELS.values())
        )
        for rows in _iterate_batches(self.size, 2000):
            replica.apply(
                [
                    Description(
                        id=format_page_id(row),
                        document=format_document_id(row),
                        pictures=[next(pictures) for _ in _get_page_rows(row, self.size)],
                    )
                    for row in rows[::PICTURES_PER_PAGE]
                ]
            )
            await replica.train()
        return replica

    def _fill_library(self, database: Database[Row]) -> None:
        documents = map(_create_document, range(0, self.size, PICTURES_PER_DOCUMENT))
        database["library.documents"].insert_many(_convert_to_rows(documents))
        for rows in _iterate_batches(self.size, 20_000):
            pages = (
                _create_page(_get_page_rows(row, self.size)) for row in rows[::PICTURES_PER_PAGE]
            )
            database["library.pages"].insert_many(_convert_to_rows(pages))

    async def _write_snapshot(self, settings: Settings) -> None:
        """The indexes of the other likenesses are empty."""
        replica = await asyncio.to_thread(self.load_replica)
        clients = ServiceClients(settings)
        with use_service_caller():
            models = (await clients.features.ListModels(ListModelsRequest())).models
        await clients.close()
        replica.models = {
            m.likeness: m.model for m in models if LIKENESS_NAMES[m.likeness] in INDEXES
        }
        replica.picture_indexes = (
            SearchIndexState(replica.models).picture_indexes | replica.picture_indexes
        )
        with closing(MongoDatabase(settings, "search")) as store, redirect_stdout(sys.stderr):
            await snapshots.SnapshotStore(
                store, BlobStore(settings.blobs_url), "search"
            ).write_if_stale(replica)


def _iterate_batches(size: int, step: int) -> Iterator[range]:
    return (range(start, min(start + step, size)) for start in range(0, size, step))


def _get_page_rows(first: int, size: int) -> range:
    return range(first, min(first + PICTURES_PER_PAGE, size))


def _create_described_picture(row: int, *descriptors: np.ndarray) -> DescribedPicture:
    return DescribedPicture(
        id=format_picture_id(row),
        kind=records.REGION_KIND_PICTURE,
        own_details=create_details(row),
        descriptors=[
            PictureDescriptor(likeness=likeness, model=model, values=encode_vector(values))
            for (likeness, model), values in zip(MODELS.items(), descriptors, strict=True)
        ],
    )


def _create_document(row: int) -> records.Document:
    return records.Document(
        id=format_document_id(row),
        museum=MUSEUM,
        title=f"Book {row // PICTURES_PER_DOCUMENT}",
        kind=records.DOCUMENT_KIND_BOOK,
        published=True,
        details=records.Details(shelfmark=f"MS {row}", place="Ghent", earliest=1100 + row % 601),
    )


def _create_page(rows: range) -> records.Page:
    pictures = [
        records.Picture(
            id=format_picture_id(row),
            kind=records.REGION_KIND_PICTURE,
            box=records.Box(x=10, y=10, width=500, height=400),
            own_details=create_details(row),
        )
        for row in rows
    ]
    return records.Page(
        id=format_page_id(rows[0]),
        museum=MUSEUM,
        document=format_document_id(rows[0]),
        state=records.PAGE_STATE_READY,
        pictures=pictures,
    )


def _convert_to_rows(messages: Iterable[records.Page | records.Document]) -> Iterator[Row]:
    for message in messages:
        row = message_to_dict(message, internal=True)
        row["_id"] = row.pop("id")
        yield row
