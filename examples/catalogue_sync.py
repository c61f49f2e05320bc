"""Synchronises a catalogue with Drollery: uploads its objects, and downloads their tags.

    DROLLERY_URL=... DROLLERY_TOKEN=... python examples/catalogue_sync.py catalogue.sqlite

The catalogue is a SQLite file with a table `objects (number, title, maker, image)`, where `image`
is a path relative to that file. The script is idempotent, and prints the fields in which a
curator's value was kept.
"""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from drollery.client import Client
from drollery_core.errors import GoneError
from drollery_core.stubs.feed_pb2 import FeedEntry, ReadFeedRequest
from drollery_core.stubs.feed_pb2_grpc import FeedServiceStub
from drollery_core.stubs.library_pb2 import AddPagesRequest, PutDocumentRequest
from drollery_core.stubs.library_pb2_grpc import LibraryServiceStub
from drollery_core.stubs.records_pb2 import DOCUMENT_KIND_PICTURES, Details

SCHEMA = """
CREATE TABLE IF NOT EXISTS subjects (number, tag, url, document, page);
CREATE INDEX IF NOT EXISTS subjects_by_page ON subjects (document, page);
CREATE TABLE IF NOT EXISTS feed (id PRIMARY KEY, cursor);
INSERT OR IGNORE INTO feed VALUES (1, '');
"""


def send_objects(client: Client, catalogue: sqlite3.Connection, directory: Path) -> None:
    library = client.service(LibraryServiceStub)
    rows = catalogue.execute("SELECT number, title, maker, image FROM objects").fetchall()
    for number, title, maker, image in rows:
        document = library.PutDocument(
            PutDocumentRequest(
                external_id=number,
                title=title,
                kind=DOCUMENT_KIND_PICTURES,
                details=Details(maker=maker),
            )
        )
        for conflict in document.conflicts:
            print(f"{number}: a curator set the {conflict.field} to {conflict.value!r}")
        request = AddPagesRequest(document=document.id, skip_removed=True)
        client.send(library.AddPages, request, Path(image).name, (directory / image).read_bytes())


def fetch_tags(client: Client, catalogue: sqlite3.Connection) -> None:
    service, has_more = client.service(FeedServiceStub), True
    while has_more:
        with catalogue:  # The entries and their cursor commit together.
            (cursor,) = catalogue.execute("SELECT cursor FROM feed").fetchone()
            try:
                feed = service.ReadFeed(ReadFeedRequest(cursor=cursor))
            except GoneError:
                catalogue.execute("DELETE FROM subjects")
                feed = service.ReadFeed(ReadFeedRequest())
            for entry in feed.entries:
                apply_feed_entry(catalogue, entry)
            catalogue.execute("UPDATE feed SET cursor = ?", [feed.cursor])
        has_more = feed.more


def apply_feed_entry(catalogue: sqlite3.Connection, entry: FeedEntry) -> None:
    page_key = (entry.document, entry.page)
    if entry.withdrawn and not entry.page:
        catalogue.execute("DELETE FROM subjects WHERE document = ?", [entry.document])
    catalogue.execute("DELETE FROM subjects WHERE document = ? AND page = ?", page_key)
    rows = [
        (entry.external_id, tag.name, node.url, *page_key)
        for node in (entry, *entry.pictures)
        for tag in node.tags
    ]
    catalogue.executemany("INSERT INTO subjects VALUES (?, ?, ?, ?, ?)", rows)


def main(path: Path) -> None:
    with (
        Client(os.environ["DROLLERY_URL"], os.environ["DROLLERY_TOKEN"]) as client,
        closing(sqlite3.connect(path)) as catalogue,
    ):
        catalogue.executescript(SCHEMA)
        send_objects(client, catalogue, path.parent)
        fetch_tags(client, catalogue)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
