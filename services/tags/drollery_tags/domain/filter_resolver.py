"""Resolves the values of a `tags` filter to tags or keywords, in all museums."""

from typing import NamedTuple

from pyroaring import BitMap

from drollery_core.auth.permissions import can_view, is_curator_of
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.navigator_pb2 import ResolvedTag
from drollery_core.text.normalization import build_comparison_key
from drollery_tags.domain.keyword_index import KEYWORD_PREFIX, KeywordEntry, format_keyword_id
from drollery_tags.domain.projection import TagProjection
from drollery_tags.domain.vocabulary import Tag


class Resolution(NamedTuple):
    """At most one list is non-empty, so a keyword never adds pictures to a tag."""

    tags: list[Tag]
    keywords: list[KeywordEntry]


class FilterResolver:
    """Returns only what `caller` curates, or what occurs in a document that `caller` may see."""

    def __init__(self, projection: TagProjection, caller: Caller) -> None:
        self._projection = projection
        self._caller = caller
        self._museums = sorted(
            projection.list_museums(), key=lambda museum: museum != caller.museum
        )

    def resolve_reference(self, reference: str) -> Resolution:
        """An id selects its tag and other museums' tags of that name. A name selects the tags that
        have or had it, or the keyword if there is no such tag.
        """
        if owner := self._projection.museum_by_tag_id.get(reference):
            tag = self._find_tag(owner, reference)
            others = [museum for museum in self._museums if museum != owner]
            return Resolution([tag, *self._find_tags(others, tag.name)] if tag else [], [])
        if tags := self._find_tags(self._museums, reference):
            return Resolution(tags, [])
        key = build_comparison_key(reference.removeprefix(KEYWORD_PREFIX))
        entries = (self._find_keyword(museum, key) for museum in self._museums)
        return Resolution([], [entry for entry in entries if entry])

    def describe_reference(self, reference: str) -> ResolvedTag:
        tags, keywords = self.resolve_reference(reference)
        if tags:
            return ResolvedTag(id=tags[0].id, name=tags[0].name)
        if keywords:
            name = keywords[0].name
            return ResolvedTag(id=format_keyword_id(name), name=name, keyword=True)
        return ResolvedTag()

    def _find_tags(self, museums: list[str], name: str) -> list[Tag]:
        return [tag for museum in museums if (tag := self._find_tag(museum, name))]

    def _find_tag(self, museum: str, reference: str) -> Tag | None:
        tag = self._projection.get_vocabulary(museum).find(reference)
        if tag and (
            is_curator_of(self._caller, museum)
            or self._is_any_visible(self._projection.get_assigned_rows(tag))
        ):
            return tag
        return None

    def _find_keyword(self, museum: str, key: str) -> KeywordEntry | None:
        entry = self._projection.keywords.get_entries(museum).get(key)
        if entry and not self._projection.get_vocabulary(museum).is_deleted_key(key):
            return entry if self._is_any_visible(entry.page_rows) else None
        return None

    def _is_any_visible(self, rows: BitMap) -> bool:
        hierarchy = self._projection.hierarchy
        targets = filter(None, (hierarchy.nodes.get(hierarchy.ids[row]) for row in rows))
        documents = filter(None, (hierarchy.documents.get(target.document) for target in targets))
        return any(can_view(self._caller, document) for document in documents)
