"""The RPC for full-text search of titles and commentaries."""

import re
from collections.abc import Sequence
from functools import lru_cache

from drollery_core.errors import InvalidError
from drollery_core.stubs import commentaries_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.records_pb2 import Document
from drollery_core.stubs.tags_pb2 import LEVEL_DOCUMENT
from drollery_tags.commentary_store import CommentaryStore
from drollery_tags.domain.commentary.tokenizer import extract_terms, split_sentences, tokenize_words
from drollery_tags.repository import search_commentaries

PAGE_SIZE = 50
TITLES, COMMENTARIES = "a", "b"
"""Key prefixes: a key is a prefix and a record id. A page token is the last key returned."""
_PAGE_TOKEN = re.compile(f"([{TITLES}{COMMENTARIES}][0-9a-f]{{24}})?")

_extract_title_terms = lru_cache(maxsize=2**16)(extract_terms)


class TextSearchMixin:
    _commentary_store: CommentaryStore

    async def SearchTexts(
        self, request: pb.SearchTextsRequest, caller: Caller
    ) -> pb.SearchTextsResponse:
        term_sets = [extract_terms(word) for word in dict.fromkeys(tokenize_words(request.words))]
        if not term_sets:
            raise InvalidError("`words` must hold a letter or a digit.")
        if not _PAGE_TOKEN.fullmatch(request.page_token):
            raise InvalidError("`page_token` is not one that this search gave out.")
        await self._commentary_store.event_store.sync()
        documents = self._commentary_store.event_store.hierarchy.list_visible_documents(
            caller, request.documents
        )
        size, after = request.page_size or PAGE_SIZE, request.page_token
        passages = _search_titles(documents, term_sets, after)
        passages |= await self._search_commentaries(
            documents, term_sets, after, size + 1 - len(passages)
        )
        keys = sorted(passages)
        return pb.SearchTextsResponse(
            passages=[passages[key] for key in keys[:size]],
            next_page_token=keys[size - 1] if keys[size:] else "",
        )

    async def _search_commentaries(
        self, documents: Sequence[Document], term_sets: Sequence[set[str]], after: str, count: int
    ) -> dict[str, pb.Passage]:
        hierarchy = self._commentary_store.event_store.hierarchy
        titles = {document.id: document.title for document in documents}
        last = after[1:] if after.startswith(COMMENTARIES) else ""
        passages: dict[str, pb.Passage] = {}
        while len(passages) < count and (
            batch := await search_commentaries(
                self._commentary_store.records, term_sets, list(titles), last, count - len(passages)
            )
        ):
            last = batch[-1].id
            for record in filter(self._commentary_store.is_current, batch):
                if node := hierarchy.nodes.get(hierarchy.get_survivor(record.place)):
                    passages[COMMENTARIES + record.id] = pb.Passage(
                        level=node.level,
                        place=node.id,
                        document=record.document,
                        document_title=titles[record.document],
                        text=_find_best_sentence(record, term_sets),
                    )
        return passages


def _search_titles(
    documents: Sequence[Document], term_sets: Sequence[set[str]], after: str
) -> dict[str, pb.Passage]:
    return {
        TITLES + record.id: pb.Passage(
            level=LEVEL_DOCUMENT,
            place=record.id,
            document=record.id,
            document_title=record.title,
            text=record.title,
        )
        for record in documents
        if TITLES + record.id > after
        and all(forms & _extract_title_terms(record.title) for forms in term_sets)
    }


def _find_best_sentence(commentary: pb.Commentary, term_sets: Sequence[set[str]]) -> str:
    def count_matches(sentence: str) -> int:
        terms = extract_terms(sentence, [commentary.language])
        return sum(bool(forms & terms) for forms in term_sets)

    return max(split_sentences(commentary.text, commentary.language), key=count_matches)
