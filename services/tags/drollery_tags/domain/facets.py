"""Faceted selection by tags (Borghesani, Grana and Cucchiara, 2010, section 8)."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence

from pyroaring import BitMap

from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.navigator_pb2 import DocumentCount, KeywordCount, TagCount
from drollery_core.stubs.records_pb2 import Document
from drollery_tags.domain.filter_resolver import FilterResolver
from drollery_tags.domain.keyword_index import KeywordEntry, format_keyword_id
from drollery_tags.domain.projection import TagProjection
from drollery_tags.domain.tag_names import build_prefix_key, index_by_key
from drollery_tags.domain.vocabulary import Tag, Vocabulary


class FacetQuery:
    """The pictures and objects of `documents` that have or inherit all tags in `references`.

    Tags of the same name in different museums count as one. Counts cover only `documents`.
    An instance is valid until the next `await`.
    """

    def __init__(
        self,
        projection: TagProjection,
        documents: Sequence[Document],
        references: Iterable[str],
        caller: Caller,
    ) -> None:
        self._projection = projection
        self._documents = documents
        self._museums = sorted({document.museum for document in documents})
        self._vocabularies = [projection.get_vocabulary(museum) for museum in self._museums]
        self._rows = projection.hierarchy.get_rows_in_documents(documents)
        self._selected: set[Tag | KeywordEntry] = set()
        self.pictures = self._rows & projection.hierarchy.pictures
        resolver = FilterResolver(projection, caller)
        for reference in index_by_key(references).values():
            tags, keywords = resolver.resolve_reference(reference)
            rows = [
                *map(projection.get_inherited_rows, tags),
                *map(projection.keywords.get_picture_rows, keywords),
            ]
            self.pictures &= BitMap.union(BitMap(), *rows)
            self._selected.update(tags, keywords)

    def count_tags(self, prefix: str, limit: int) -> list[TagCount]:
        """Return the `limit` unselected tags that match the most selected pictures."""
        counts: Counter[str] = Counter()
        tags_by_key: dict[str, list[Tag]] = {}
        get_rows, count_matches = (
            self._projection.get_inherited_rows,
            self.pictures.intersection_cardinality,
        )
        for tag in list_completions(self._vocabularies, prefix):
            if tag not in self._selected and (count := count_matches(get_rows(tag))):
                counts[tag.key] += count
                tags_by_key.setdefault(tag.key, []).append(tag)
        top_keys = sorted(sorted(counts), key=counts.__getitem__, reverse=True)[:limit]
        return [self.count(tags_by_key[key]) for key in top_keys]

    def count_keywords(self, prefix: str, limit: int) -> list[KeywordCount]:
        """Return the `limit` keywords that would leave the most pictures."""
        counts: Counter[str] = Counter()
        names: dict[str, str] = {}
        index, prefix_key = self._projection.keywords, build_prefix_key(prefix)
        for museum, vocabulary in zip(self._museums, self._vocabularies, strict=True):
            for key, entry in index.get_entries(museum).items():
                if entry in self._selected or prefix_key not in build_prefix_key(entry.name):
                    continue
                count = self.pictures.intersection_cardinality(index.get_picture_rows(entry))
                if count and not vocabulary.is_deleted_key(key):
                    counts[key] += count
                    names.setdefault(key, entry.name)
        return [
            KeywordCount(id=format_keyword_id(key), name=names[key], pictures=counts[key])
            for key in heapq.nsmallest(limit, counts, key=lambda key: (-counts[key], key))
        ]

    def count_documents(self, prefix: str, limit: int) -> list[DocumentCount]:
        prefix_key, get_rows = (
            build_prefix_key(prefix),
            self._projection.hierarchy.get_document_rows,
        )
        counts = [
            (count, document)
            for document in self._documents
            if prefix_key in build_prefix_key(document.title)
            and (count := self.pictures.intersection_cardinality(get_rows(document.id)))
        ]
        counts.sort(key=lambda pair: (-pair[0], pair[1].id))
        return [DocumentCount(id=d.id, title=d.title, pictures=n) for n, d in counts[:limit]]

    def count(self, tags: Sequence[Tag]) -> TagCount:
        projection, first = self._projection, tags[0]
        assigned_rows = (
            BitMap.union(BitMap(), *map(projection.get_assigned_rows, tags)) & self._rows
        )
        return TagCount(
            id=first.id,
            name=first.name,
            pictures=sum(
                self.pictures.intersection_cardinality(projection.get_inherited_rows(tag))
                for tag in tags
            ),
            levels=[
                level
                for level, rows in projection.hierarchy.levels.items()
                if assigned_rows.intersect(rows)
            ],
            description=first.description,
            link=first.link,
            group=first.group,
        )


def list_completions(vocabularies: Iterable[Vocabulary], prefix: str) -> list[Tag]:
    tags = [tag for vocabulary in vocabularies for tag in vocabulary.tags.values()]
    prefix_key = build_prefix_key(prefix)
    return [tag for tag in tags if prefix_key in build_prefix_key(tag.name)] if prefix else tags
