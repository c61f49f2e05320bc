"""In-memory projection of the change log.

Each change asserts that a node has, or lacks, a tag. The latest assertion that is not undone
applies, so an undo drops only its own assertions and leaves later changes intact.

Merging pictures writes no change. The survivor shows the tags and commentaries of the pictures
that the hierarchy lists as absorbed, so undoing a merge restores each picture exactly.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pyroaring import BitMap

from drollery_core.stubs.changes_pb2 import (
    ACTION_IMPORT,
    ACTION_TAG,
    Action,
    Change,
    TagEdit,
)
from drollery_tags.domain.hierarchy import Hierarchy
from drollery_tags.domain.keyword_index import KeywordIndex
from drollery_tags.domain.vocabulary import Tag, Vocabulary


@dataclass(frozen=True, slots=True)
class Provenance:
    """The metadata that all assertions of one change share."""

    change: str
    number: int
    action: Action.ValueType
    account: str
    model: str
    doubt: str
    seconds: int
    museum: str
    absorbed: frozenset[str]
    """The merged pictures whose earlier statements and commentaries the change overrides."""


@dataclass(frozen=True, slots=True)
class TagAssertion:
    tag: str
    absent: bool
    source: str
    origin: Provenance


class TagProjection:
    def __init__(self, hierarchy: Hierarchy) -> None:
        self.hierarchy = hierarchy
        self.revision = 0
        self.keywords = KeywordIndex(hierarchy)
        self.museum_by_tag_id: dict[str, str] = {}
        self._vocabularies: defaultdict[str, Vocabulary] = defaultdict(Vocabulary)
        self._histories: dict[str, list[TagAssertion]] = {}
        self._commentaries: dict[str, dict[int, Provenance]] = {}
        self._labelled_ids: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._assigned_rows: defaultdict[str, BitMap] = defaultdict(BitMap)
        self._rejected_rows: defaultdict[str, BitMap] = defaultdict(BitMap)
        self._inherited_rows: dict[str, BitMap] = {}
        self._dirty_ids: set[str] = set()
        self._edits: defaultdict[str, dict[int, Sequence[TagEdit]]] = defaultdict(dict)

    def apply(self, change: Change) -> None:
        """Apply a change or its new revision. Call `rebuild_dirty_entries` before reading."""
        if change.revision <= self.revision:
            return
        self.revision = change.revision
        for created in change.coined:
            self._vocabularies[change.museum].create_tag(created)
            self.museum_by_tag_id[created.tag] = change.museum
        self.keywords.apply(change)
        if any(
            created.deleted for created in change.coined
        ):  # Erased, or their creation was undone.
            self._edits.setdefault(change.museum, {})
        if change.edits:
            self._edits[change.museum][change.number] = () if change.undone else change.edits
        if change.revision != change.number:
            self._remove_assertions(change)
        if not change.undone:
            self._register(change)

    def rebuild_dirty_entries(self) -> None:
        """Update the vocabularies and bitmaps after `apply` or a change of the hierarchy."""
        for museum, edits in self._edits.items():
            self._vocabularies[museum] = self._vocabularies[museum].apply_edits(edits)
        if self._edits:  # A tag's group decides whether a survivor takes it over.
            self._dirty_ids.update(self.hierarchy.absorbed)
        self._edits.clear()
        self.keywords.update_bitmaps(self.get_commentary_change)
        for survivor_id, former_ids in self.hierarchy.changed_merges.items():
            self._dirty_ids.add(survivor_id)
            for tag in {
                assertion.tag
                for former_id in former_ids
                for assertion in self.list_assertions(former_id)
            }:
                self._update_bitmaps(tag, self.hierarchy.get_row(survivor_id), None)
        self.hierarchy.changed_merges.clear()
        for node_id in self._dirty_ids | set(map(self.hierarchy.get_survivor, self._dirty_ids)):
            row, current = self.hierarchy.get_row(node_id), self.get_current_assertions(node_id)
            for tag in {assertion.tag for assertion in self.list_assertions(node_id)}:
                self._update_bitmaps(tag, row, current.get(tag))
        for node_id in self.hierarchy.dirty_parent_ids:
            for assertion in self.list_assertions(node_id):
                self._inherited_rows.pop(assertion.tag, None)
        self._dirty_ids.clear()
        self.hierarchy.dirty_parent_ids.clear()

    def get_vocabulary(self, museum: str) -> Vocabulary:
        return self._vocabularies[museum]

    def list_museums(self) -> list[str]:
        return sorted(self._vocabularies.keys() | self.keywords.list_museums())

    def list_assertions(self, node_id: str) -> list[TagAssertion]:
        """Return all assertions about `node_id` and the pictures that are merged into it."""
        members = self.hierarchy.list_members(node_id)
        return [assertion for member in members for assertion in self._histories.get(member, ())]

    def get_commentary_change(self, node_id: str) -> str | None:
        """Return the id of the change that wrote the current commentary of `node_id`."""
        versions = self._commentaries.get(node_id)
        return versions[max(versions)].change if versions else None

    def list_commentaries(self, place_id: str) -> dict[str, str]:
        """Map each member of `place_id` whose commentary is shown to the change that wrote it."""
        latest = {
            member_id: versions[max(versions)]
            for member_id in self.hierarchy.list_members(place_id)
            if (versions := self._commentaries.get(member_id))
        }
        return {
            member_id: origin.change
            for member_id, origin in latest.items()
            if not any(_is_override(other, member_id, origin) for other in latest.values())
        }

    def iterate_labelled_ids(self, museum: str) -> Iterator[str]:
        """Yield the ids of the nodes that ever had an assertion, most recent first."""
        return reversed(self._labelled_ids[museum])

    def get_current_assertions(self, node_id: str, *, without: str = "") -> dict[str, TagAssertion]:
        """Map each tag id to the assertion that applies, ignoring the change `without`."""
        return {
            assertion.tag: assertion
            for assertion in self._combine(self.hierarchy.list_members(node_id), [without])
        }

    def get_active_assertions(
        self, node_id: str, *, without: str = ""
    ) -> dict[str, list[TagAssertion]]:
        """Map each assigned tag id to the assertions that added it since its last removal."""
        return self.combine_active_assertions(self.hierarchy.list_members(node_id), [without])

    def combine_active_assertions(
        self, member_ids: Sequence[str], excluded_changes: Container[str] = ()
    ) -> dict[str, list[TagAssertion]]:
        """Like `get_active_assertions` for `member_ids[0]`, with the others merged into it."""
        return _group_active_assertions(self._combine(member_ids, excluded_changes))

    def get_rows_by_tag_id(self, tag_id: str) -> BitMap:
        """Return the rows that have `tag_id` itself, even if that tag is merged or deleted."""
        return self._assigned_rows[tag_id]

    def get_labelled_rows(self, tag_ids: Iterable[str]) -> BitMap:
        """Return the rows for which any of `tag_ids` is assigned or rejected."""
        bitmaps = (
            rows[tag_id]
            for tag_id in tag_ids
            for rows in (self._assigned_rows, self._rejected_rows)
        )
        return BitMap.union(BitMap(), *bitmaps)

    def get_assigned_rows(self, tag: Tag) -> BitMap:
        """Return the rows that have `tag` directly. Do not modify the result."""
        return _merge_bitmaps([self._assigned_rows[tag_id] for tag_id in tag.ids])

    def get_rejected_rows(self, tag: Tag) -> BitMap:
        return _merge_bitmaps(
            [self._rejected_rows[tag_id] for tag_id in tag.ids]
        ) - self.get_assigned_rows(tag)

    def get_inherited_rows(self, tag: Tag) -> BitMap:
        """Return the rows that have `tag`, and their descendants. Do not modify the result."""
        return _merge_bitmaps([self._get_inherited_rows(tag_id) for tag_id in tag.ids])

    def _get_inherited_rows(self, tag_id: str) -> BitMap:
        if tag_id not in self._inherited_rows:
            assigned_rows, hierarchy = self._assigned_rows[tag_id], self.hierarchy
            contents = [
                hierarchy.get_descendant_rows(hierarchy.ids[row])
                for row in assigned_rows & hierarchy.parent_rows
            ]
            self._inherited_rows[tag_id] = rows = assigned_rows.copy()
            rows.update(*contents)
        return self._inherited_rows[tag_id]

    def _combine(
        self, member_ids: Sequence[str], excluded_changes: Container[str]
    ) -> list[TagAssertion]:
        """Return the first member's assertions, then the active assertions of the others.

        A tag is omitted if it was removed from the merged picture, or if an earlier member has
        another tag of its group.
        """
        combined, *absorbed = (
            [
                assertion
                for assertion in self._list_own_assertions(member_id)
                if assertion.origin.change not in excluded_changes
            ]
            for member_id in member_ids
        )
        if not absorbed:
            return combined
        removals = [
            assertion
            for assertions in (combined, *absorbed)
            for assertion in assertions
            if assertion.absent
        ]
        for member_id, assertions in zip(member_ids[1:], absorbed, strict=True):
            for tag_id, active in _group_active_assertions(assertions).items():
                vocabulary = self._vocabularies[active[0].origin.museum]
                tag = vocabulary.by_id.get(tag_id)
                exclusive_ids = (
                    {i for other in vocabulary.list_exclusive_tags(tag) for i in other.ids}
                    if tag
                    else ()
                )
                if exclusive_ids and not _group_active_assertions(combined).keys().isdisjoint(
                    exclusive_ids
                ):
                    continue
                origins = [removal.origin for removal in removals if removal.tag == tag_id]
                combined += [
                    assertion
                    for assertion in active
                    if not any(_is_override(o, member_id, assertion.origin) for o in origins)
                ]
        return combined

    def _list_own_assertions(self, node_id: str) -> list[TagAssertion]:
        return sorted(
            self._histories.get(node_id, ()), key=lambda assertion: assertion.origin.number
        )

    def _register(self, change: Change) -> None:
        origin = Provenance(
            change.id,
            change.number,
            change.action,
            change.account,
            change.model,
            change.doubt,
            change.create_time.seconds,
            change.museum,
            frozenset(change.absorbed),
        )
        labelled_ids = self._labelled_ids[change.museum]
        for step in change.steps:
            step_origin = replace(origin, doubt=step.doubt) if step.doubt else origin
            assertions = [
                TagAssertion(tag, step.absent, step.source, step_origin) for tag in step.tags
            ]
            for node_id in step.places:
                self._histories.setdefault(node_id, []).extend(assertions)
                labelled_ids[node_id] = labelled_ids.pop(node_id, None)
                self._dirty_ids.add(node_id)
        for node_id in change.commented:
            self._commentaries.setdefault(node_id, {})[change.number] = origin
            self._dirty_ids.add(node_id)

    def _remove_assertions(self, change: Change) -> None:
        for node_id in {*list_target_ids(change), *change.commented}:
            history = self._histories.get(node_id, [])
            for assertion in history:
                if assertion.origin.change == change.id:
                    for holder_id in {node_id, self.hierarchy.get_survivor(node_id)}:
                        self._update_bitmaps(assertion.tag, self.hierarchy.get_row(holder_id), None)
            history[:] = [other for other in history if other.origin.change != change.id]
            self._commentaries.get(node_id, {}).pop(change.number, None)
            self._dirty_ids.add(node_id)

    def _update_bitmaps(self, tag_id: str, row: int, assertion: TagAssertion | None) -> None:
        was_assigned = row in self._assigned_rows[tag_id]
        self._assigned_rows[tag_id].discard(row)
        self._rejected_rows[tag_id].discard(row)
        if assertion:
            (self._rejected_rows if assertion.absent else self._assigned_rows)[tag_id].add(row)
        if tag_id in self._inherited_rows and was_assigned != (row in self._assigned_rows[tag_id]):
            if was_assigned:  # Descendants may still inherit the tag from another ancestor.
                del self._inherited_rows[tag_id]
            else:
                self._inherited_rows[tag_id].update(
                    [row], self.hierarchy.get_descendant_rows(self.hierarchy.ids[row])
                )


def list_target_ids(change: Change) -> set[str]:
    return {node_id for step in change.steps for node_id in step.places}


def get_doubt(assertions: Iterable[TagAssertion]) -> str:
    """Return the reason for uncertainty. Only manual tagging or an import sets or clears it."""
    manual_origins = [
        assertion.origin
        for assertion in assertions
        if assertion.origin.action in (ACTION_TAG, ACTION_IMPORT)
    ]
    return max(manual_origins, key=lambda origin: origin.number).doubt if manual_origins else ""


def _group_active_assertions(assertions: Iterable[TagAssertion]) -> dict[str, list[TagAssertion]]:
    active: dict[str, list[TagAssertion]] = {}
    for assertion in assertions:
        if assertion.absent:
            active.pop(assertion.tag, None)
        else:
            active.setdefault(assertion.tag, []).append(assertion)
    return active


def _is_override(later: Provenance, absorbed_id: str, earlier: Provenance) -> bool:
    """Return whether `later`, on a merge survivor, overrides `earlier` on `absorbed_id`."""
    return absorbed_id in later.absorbed and later.number > earlier.number


def _merge_bitmaps(bitmaps: list[BitMap]) -> BitMap:
    return bitmaps[0] if len(bitmaps) == 1 else BitMap.union(*bitmaps)
