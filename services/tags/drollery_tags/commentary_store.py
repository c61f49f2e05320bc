"""Stores every version of each commentary. The projection determines the current one."""

import asyncio
import unicodedata
from collections.abc import Awaitable, Callable, Mapping

from google.protobuf.message import Message

from drollery_core.auth.context import get_current_caller
from drollery_core.domain.ids import create_id
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.changes_pb2 import ACTION_COMMENT, Change
from drollery_core.stubs.commentaries_pb2 import Commentary, ImportCommentariesRequest
from drollery_core.stubs.tags_pb2 import LEVEL_PAGE
from drollery_tags.domain.change_builder import ChangeBuilder
from drollery_tags.domain.commentary.keywords import extract_keywords
from drollery_tags.domain.commentary.revisions import join_parts
from drollery_tags.domain.commentary.tokenizer import detect_language, extract_terms
from drollery_tags.event_store import TagEventStore

MODEL = "keywords/2"


class CommentaryStore:
    def __init__(self, event_store: TagEventStore, store: MongoDatabase) -> None:
        self.event_store = event_store
        self.records = store.get_collection("commentaries", Commentary)

    async def create_indexes(self) -> None:
        await self.records.create_index("document")
        await self.records.create_index("place", "change")
        await self.records.create_index("terms", "_id")

    def is_current(self, commentary: Commentary) -> bool:
        survivor_id = self.event_store.hierarchy.get_survivor(commentary.place)
        shown = self.event_store.projection.list_commentaries(survivor_id)
        return shown.get(commentary.place) == commentary.change

    async def list_parts(self, place_id: str) -> list[Commentary]:
        """Return the commentaries of `place_id` and of the pictures that are merged into it."""
        parts = [
            await self.records.find_one({"place": member_id, "change": change_id})
            for member_id, change_id in self.event_store.projection.list_commentaries(
                place_id
            ).items()
        ]
        return [part for part in parts if part]

    async def get_commentary(self, node_id: str) -> Commentary:
        return join_parts(node_id, await self.list_parts(node_id))

    async def get_page_commentaries(self, document: str) -> dict[str, Commentary]:
        stored = await self.records.find({"document": document})
        return {
            commentary.place: commentary
            for commentary in stored
            if self.is_current(commentary) and self._is_page(commentary)
        }

    async def write(
        self,
        request: Message,
        document: str,
        texts: Mapping[str, str],
        check_conflicts: Callable[[], Awaitable[None]],
    ) -> Change:
        """Replace the commentaries of some nodes of a document, and their pages' keywords.

        `check_conflicts` runs in the transaction, and raises to refuse the change.
        """
        caller = get_current_caller()
        commentaries = await asyncio.to_thread(_build_commentaries, document, texts)
        pages = {
            commentary.place: commentary for commentary in commentaries if self._is_page(commentary)
        }
        vocabulary = self.event_store.projection.get_vocabulary(caller.museum)
        document_commentaries = (
            (await self.get_page_commentaries(document) | pages).values() if pages else ()
        )
        tags = [tag.name for tag in vocabulary.tags.values()]
        words = await asyncio.to_thread(
            extract_keywords,
            [commentary for commentary in document_commentaries if commentary.text],
            tags,
        )

        def build_change(builder: ChangeBuilder) -> None:
            for page in pages:
                builder.change.keywords.add(page=page, words=words.get(page, ()))

        async def save_commentaries(change: Change) -> None:
            await check_conflicts()
            for commentary in commentaries:
                commentary.change, commentary.account = change.id, caller.account
                commentary.imported = isinstance(request, ImportCommentariesRequest)
            await self.records.insert_many(commentaries)

        initial_change = Change(
            action=ACTION_COMMENT,
            pages=pages,
            pictures=[node_id for node_id in texts if node_id not in pages],
            model=MODEL if pages else "",
            commented=texts,
        )
        return await self.event_store.append_change(
            request, initial_change, build_change, save_commentaries
        )

    def _is_page(self, commentary: Commentary) -> bool:
        hierarchy = self.event_store.hierarchy
        return hierarchy.get_row(commentary.place) in hierarchy.levels[LEVEL_PAGE]


def normalize_text(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def _build_commentaries(document: str, texts: Mapping[str, str]) -> list[Commentary]:
    default_language = detect_language(" ".join(text[:300] for text in texts.values()))
    languages = {
        node_id: detect_language(text, default_language) for node_id, text in texts.items()
    }
    return [
        Commentary(
            id=create_id(),
            place=node_id,
            document=document,
            text=text,
            language=languages[node_id],
            terms=extract_terms(text, [languages[node_id]]),
        )
        for node_id, text in texts.items()
    ]
