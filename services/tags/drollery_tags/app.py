"""Wires the tags service."""

from datetime import UTC, datetime

from drollery_core.messaging.consumer import Subscription
from drollery_core.runtime.lifecycle import ServiceContext, ServiceDefinition
from drollery_core.storage.migrations import run_migrations
from drollery_core.stubs.events_pb2 import (
    DocumentChanged,
    DocumentErased,
    PageRemoved,
    PicturesChanged,
    PicturesDerived,
)
from drollery_tags.commentary_store import CommentaryStore
from drollery_tags.event_store import TagEventStore
from drollery_tags.handlers import ErasureHandler, SplitHandler
from drollery_tags.migrations import Format1Migrations
from drollery_tags.repository import get_note_collection
from drollery_tags.servicers.assignments import AssignmentServicer
from drollery_tags.servicers.bulk_read import BulkReadServicer
from drollery_tags.servicers.commentaries import CommentaryServicer
from drollery_tags.servicers.history import HistoryServicer
from drollery_tags.servicers.navigator import NavigatorServicer
from drollery_tags.servicers.notes import NoteServicer
from drollery_tags.servicers.piles import PileServicer
from drollery_tags.servicers.vocabulary import VocabularyServicer


async def start(context: ServiceContext) -> ServiceDefinition:
    since, clients = datetime.now(UTC), context.clients
    event_store = TagEventStore(context)
    await event_store.load_hierarchy()
    commentary_store = CommentaryStore(event_store, context.database)
    piles, notes = PileServicer(event_store, context), NoteServicer(event_store, context)
    for component in (commentary_store, piles, notes):
        await component.create_indexes()
    note_records = get_note_collection(context.database)
    migrations = Format1Migrations(event_store, commentary_store.records, note_records, clients)
    await run_migrations(context.database, migrations.list_migrations())
    await event_store.load_changes()
    splits = SplitHandler(event_store, context.database)
    erasure = ErasureHandler(event_store, commentary_store.records, note_records)
    return ServiceDefinition(
        [
            AssignmentServicer(event_store, clients),
            VocabularyServicer(event_store),
            HistoryServicer(event_store),
            NavigatorServicer(event_store, clients),
            CommentaryServicer(commentary_store, clients),
            BulkReadServicer(event_store, clients),
            piles,
            notes,
        ],
        [
            Subscription("inherit", PicturesDerived, splits.handle_pictures_derived),
            Subscription("erase", DocumentErased, erasure.handle_document_erased),
            # Every RPC syncs too, but an idle replica must sync before library events expire.
            Subscription(
                "documents", DocumentChanged, event_store.sync_hierarchy, broadcast_since=since
            ),
            Subscription(
                "pages", PicturesChanged, event_store.sync_hierarchy, broadcast_since=since
            ),
            Subscription(
                "removals", PageRemoved, event_store.sync_hierarchy, broadcast_since=since
            ),
        ],
    )
