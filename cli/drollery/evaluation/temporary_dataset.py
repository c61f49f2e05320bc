"""Imports a labelled dataset for an evaluation, and deletes it afterwards."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from drollery.client import Client
from drollery.importing.discovery import ImportSource, create_file_scan
from drollery.importing.uploader import ScanUploader
from drollery_core.errors import InvalidError
from drollery_core.stubs.records_pb2 import Page


@dataclass(frozen=True)
class TemporaryDataset:
    document_ids: list[str]
    pages: dict[Path, Page]


@contextmanager
def import_temporarily(
    client: Client, books: Mapping[str, Sequence[Path]], kind: str, keep: bool, writing: str = ""
) -> Iterator[TemporaryDataset]:
    """`books` maps each title to its scans, all of which must be readable."""
    for path in (path for paths in books.values() for path in paths):
        if not path.is_file():
            raise InvalidError(f"The dataset lists {path}, which does not exist.")
    sources = [
        ImportSource(f"Evaluation: {title}", secrets.token_hex(16), [*map(create_file_scan, paths)])
        for title, paths in books.items()
    ]
    uploader = ScanUploader()
    try:
        uploader.upload_sources(client, sources, kind, writing)
        uploader.wait_until_processed(client)
        if uploader.failures:
            raise InvalidError("The dataset cannot be scored without the files listed above.")
        document_ids = uploader.document_ids
        pages = {page.id: page for pages in map(client.list_pages, document_ids) for page in pages}
        pages_by_path = {Path(path): pages[ids[0]] for path, ids in uploader.page_ids.items()}
        yield TemporaryDataset(document_ids, pages_by_path)
    finally:
        for document_id in () if keep else uploader.document_ids:
            client.delete_document(document_id)
