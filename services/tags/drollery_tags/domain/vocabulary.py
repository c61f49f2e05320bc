"""One museum's tag definitions.

An assignment refers to a tag by an immutable id. Renaming, merging and deleting only alter what
the id resolves to, so they modify no assignment, and undoing them loses none.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field

from drollery_core.errors import NotFoundError
from drollery_core.stubs.changes_pb2 import TagEdit
from drollery_core.text.normalization import build_comparison_key, normalize_name


@dataclass(eq=False)
class Tag:
    key: str
    name: str
    description: str
    link: str
    group: str
    heads: list[str] = field(default_factory=list)
    """The ids that have this name: one, unless an undo restored another tag of the same name."""
    ids: list[str] = field(default_factory=list)
    """`heads`, and the ids of the tags that were merged into this one."""

    @property
    def id(self) -> str:
        return self.heads[0]


class Vocabulary:
    def __init__(
        self, coined: Iterable[TagEdit] = (), edits: Mapping[int, Sequence[TagEdit]] | None = None
    ) -> None:
        """`coined` holds each tag's initial fields. `edits` is keyed by change number."""
        self.tags: dict[str, Tag] = {}
        """Keyed by the comparison key of the tag's name."""
        self.by_id: dict[str, Tag] = {}
        self.groups: dict[str, list[Tag]] = {}
        """Keyed by the comparison key of the group's name."""
        self.deleted: set[str] = set()
        """The comparison keys of deleted tags' names."""
        self._id_by_key: dict[str, str] = {}
        self._id_by_former_key: dict[str, str] = {}
        self._deleted_names: dict[str, str] = {}
        """Keyed by tag id."""
        self._created_tags = {created.tag: created for created in coined}
        self._edits = dict(edits or {})

        records = {
            tag: copy(created) for tag, created in self._created_tags.items() if not created.deleted
        }
        for number in sorted(self._edits):
            for edit in self._edits[number]:
                if edit.tag in records:  # An import's edit may refer to an erased tag.
                    self._apply_edit(records[edit.tag], edit)
        for record in sorted(records.values(), key=lambda edit: (bool(edit.merged_into), edit.tag)):
            root = record
            while root.merged_into:
                root = records[root.merged_into]
            self._register(record, root)

    def create_tag(self, created: TagEdit) -> None:
        """Add a tag. If `created` is known or `deleted`, it takes effect in `apply_edits`."""
        is_new = created.tag not in self._created_tags
        self._created_tags[created.tag] = created
        if is_new and not created.deleted:
            self._register(created, created)

    def apply_edits(
        self, edits: Mapping[int, Sequence[TagEdit]], coined: Iterable[TagEdit] = ()
    ) -> Vocabulary:
        """Return a new vocabulary in which `edits` replace those of the same change numbers."""
        return Vocabulary([*self._created_tags.values(), *coined], {**self._edits, **edits})

    def resolve_id(self, reference: str) -> str | None:
        """Resolve `reference` as an id, else as a current name, else as a former name."""
        if reference in self._created_tags:
            return reference if reference in self.by_id else None
        key = build_comparison_key(reference)
        tag_id = self._id_by_key.get(key) or self._id_by_former_key.get(key)
        return tag_id if tag_id in self.by_id else None

    def find(self, reference: str) -> Tag | None:
        return self.by_id.get(self.resolve_id(reference) or "")

    def find_by_current_name(self, name: str) -> Tag | None:
        """Ignore former names, which another tag may take. A merged tag's name is current."""
        return self.by_id.get(self._id_by_key.get(build_comparison_key(name), ""))

    def get_deleted_name(self, reference: str) -> str | None:
        """Return the last name of the deleted tag that `reference` resolves to, if it does."""
        if self.find(reference):
            return None
        if created := self._created_tags.get(reference):
            return self._deleted_names.get(reference, created.name)
        key = build_comparison_key(reference)
        if key in self.deleted:
            return normalize_name(reference)
        return self._deleted_names.get(self._id_by_former_key.get(key, ""))

    def is_deleted_key(self, key: str) -> bool:
        return key in self.deleted and not self.find(key)

    def check_not_deleted(self, reference: str) -> None:
        if name := self.get_deleted_name(reference):
            raise NotFoundError(f"The tag {name!r} has been deleted. Nothing was changed.")

    def require(self, reference: str) -> Tag:
        if tag := self.find(reference):
            return tag
        self.check_not_deleted(reference)
        raise NotFoundError(f"There is no tag {reference!r}.")

    def is_edited(self, tag_id: str, *, excluded_number: int) -> bool:
        """Return whether a change other than `excluded_number` edits, or merges into, `tag_id`."""
        return any(
            tag_id in (edit.tag, edit.merged_into)
            for number, edits in self._edits.items()
            for edit in edits
            if number != excluded_number
        )

    def list_exclusive_tags(self, tag: Tag) -> list[Tag]:
        return [
            other
            for other in self.groups.get(build_comparison_key(tag.group), ())
            if other is not tag
        ]

    def expand_merged_ids(self, ids: set[str]) -> set[str]:
        """Return `ids` and the ids that were merged into them, including deleted ones."""
        merges = (
            [e for edits in self._edits.values() for e in edits if e.merged_into] if ids else []
        )
        while merged := {edit.tag for edit in merges if edit.merged_into in ids} - ids:
            ids = ids | merged
        return ids

    def _apply_edit(self, record: TagEdit, edit: TagEdit) -> None:
        """A former name belongs to the last tag that had it. Deleting that tag frees it."""
        if edit.deleted:
            self._id_by_former_key.pop(build_comparison_key(record.name), None)
        elif edit.name:
            self._id_by_former_key[build_comparison_key(record.name)] = record.tag
        record.MergeFrom(edit)

    def _register(self, record: TagEdit, root: TagEdit) -> None:
        if root.deleted:
            self._deleted_names[record.tag] = root.name
            self.deleted.add(build_comparison_key(record.name))
            return
        key = build_comparison_key(root.name)
        if key not in self.tags:
            self.tags[key] = Tag(key, root.name, root.description, root.link, root.group)
            if root.group:
                self.groups.setdefault(build_comparison_key(root.group), []).append(self.tags[key])
        tag = self.by_id[record.tag] = self.tags[key]
        tag.ids.append(record.tag)
        if record is root:
            tag.heads.append(record.tag)
        self._id_by_key.setdefault(build_comparison_key(record.name), record.tag)
