"""The keywords of each page's current commentary, in memory. They are separate from tags."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from pyroaring import BitMap

from drollery_core.stubs.changes_pb2 import Change
from drollery_core.text.normalization import build_comparison_key
from drollery_tags.domain.hierarchy import Hierarchy

KEYWORD_PREFIX = "keyword:"


def format_keyword_id(word: str) -> str:
    return KEYWORD_PREFIX + build_comparison_key(word)


@dataclass(eq=False)
class KeywordEntry:
    """One keyword in one museum."""

    name: str
    page_rows: BitMap = field(default_factory=BitMap)
    cached_picture_rows: BitMap | None = None


@dataclass
class _PageState:
    museum: str
    derived: dict[str, Sequence[str]] = field(default_factory=dict)
    """By the id of the change that wrote the commentary."""
    dismissed: dict[str, Sequence[str]] = field(default_factory=dict)
    """By the id of the change that dismissed them."""
    current_words: Sequence[str] = ()


class KeywordIndex:
    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._pages: dict[str, _PageState] = {}
        self._pages_by_change: dict[str, list[str]] = {}
        self._entries: defaultdict[str, dict[str, KeywordEntry]] = defaultdict(dict)
        self._dirty_pages: set[str] = set()

    def apply(self, change: Change) -> None:
        """Replace what an earlier revision of `change` contributed. Then call `update_bitmaps`."""
        for page in self._pages_by_change.pop(change.id, ()):
            self._pages[page].derived.pop(change.id, None)
            self._pages[page].dismissed.pop(change.id, None)
            self._dirty_pages.add(page)
        self._dirty_pages.update(page for page in change.commented if page in self._pages)
        if change.undone:
            return
        for entry in change.keywords:
            self._register_page(entry.page, change).derived[change.id] = entry.words[:]
        for entry in change.dismissed_keywords:
            self._register_page(entry.page, change).dismissed[change.id] = entry.words[:]

    def update_bitmaps(self, get_commentary_change: Callable[[str], str | None]) -> None:
        """Re-index the pages whose commentary, dismissals or pictures have changed."""
        for page in self._dirty_pages | (self._hierarchy.dirty_parent_ids & self._pages.keys()):
            state, row = self._pages[page], self._hierarchy.get_row(page)
            entries = self._entries[state.museum]
            for key in map(build_comparison_key, state.current_words):
                entries[key].page_rows.discard(row)
                entries[key].cached_picture_rows = None
                if not entries[key].page_rows:
                    del entries[key]
            words = {
                build_comparison_key(w): w
                for w in state.derived.get(get_commentary_change(page) or "", ())
            }
            for dismissed_word in (
                word for dismissal in state.dismissed.values() for word in dismissal
            ):
                words.pop(build_comparison_key(dismissed_word), None)
            state.current_words = list(words.values())
            for key, word in words.items():
                entry = entries.setdefault(key, KeywordEntry(word))
                entry.page_rows.add(row)
                entry.cached_picture_rows = None
        self._dirty_pages.clear()

    def list_words(self, page: str) -> Sequence[str]:
        """Return the keywords of `page` that are not dismissed, best first."""
        return self._pages[page].current_words if page in self._pages else ()

    def list_museums(self) -> set[str]:
        return set(self._entries)

    def get_entries(self, museum: str) -> Mapping[str, KeywordEntry]:
        """Return the keywords of `museum` by key."""
        return self._entries[museum]

    def get_picture_rows(self, entry: KeywordEntry) -> BitMap:
        """Return the pictures and objects on the pages of `entry`. Do not modify the result."""
        if entry.cached_picture_rows is None:
            hierarchy = self._hierarchy
            contents = (
                hierarchy.get_descendant_rows(hierarchy.ids[row]) for row in entry.page_rows
            )
            entry.cached_picture_rows = BitMap(row for rows in contents for row in rows)
        return entry.cached_picture_rows

    def _register_page(self, page: str, change: Change) -> _PageState:
        self._pages_by_change.setdefault(change.id, []).append(page)
        self._dirty_pages.add(page)
        return self._pages.setdefault(page, _PageState(change.museum))
