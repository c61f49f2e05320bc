"""Builds the steps of a change from a curator's request and the current projection."""

from collections.abc import Iterable, Sequence

from drollery_core.domain.ids import create_id
from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.stubs.changes_pb2 import ACTION_PROPAGATE, ACTION_TAG, Change, Step, TagEdit
from drollery_core.text.normalization import build_comparison_key, normalize_name
from drollery_tags.domain.projection import TagProjection, get_doubt
from drollery_tags.domain.tag_names import index_by_key
from drollery_tags.domain.vocabulary import Tag

MAX_ASSIGNMENTS = 100_000
"""The limit on nodes times tags in one change."""


class ChangeBuilder:
    def __init__(self, projection: TagProjection, change: Change) -> None:
        self.change = change
        self.vocabulary = projection.get_vocabulary(change.museum)
        self.targets: set[str] = set()
        """The ids that the request names, including those for which no step is needed."""
        self.removed_tags: list[Tag] = []
        self._projection = projection
        self._created_tags: dict[str, TagEdit] = {}

    def resolve_id(self, reference: str) -> str:
        """Return the id of the tag that `reference` resolves to. An unknown name creates one."""
        return self.vocabulary.resolve_id(reference) or self.create_tag(reference)

    def create_tag(self, name: str) -> str:
        if museum := self._projection.museum_by_tag_id.get(name):
            if museum == self.change.museum:
                self.vocabulary.check_not_deleted(name)
            raise InvalidError(f"{name!r} is the id of a tag, and cannot be a new tag's name.")
        key = build_comparison_key(name)
        if key not in self._created_tags:
            self._created_tags[key] = self.change.coined.add(
                tag=create_id(), name=normalize_name(name)
            )
            self.change.tag_ids.append(self._created_tags[key].tag)
        return self._created_tags[key].tag

    def record_tag_names(self, references: Iterable[str]) -> None:
        """Record the tags that the change is about, by their current names and their ids."""
        unique_references = index_by_key(references).values()
        self.change.tags.extend(dict.fromkeys(map(self._get_name, unique_references)))
        self.change.tag_ids.extend(tag.id for tag in self._find_tags(unique_references))

    def add_tags(self, names: Iterable[str], node_ids: Sequence[str], source: str = "") -> None:
        unique_references = index_by_key(names).values()
        if len(unique_references) * len(node_ids) > MAX_ASSIGNMENTS:
            raise TooLargeError(f"One change may give {MAX_ASSIGNMENTS} tags in all, at most.")
        self.targets.update(node_ids)
        if node_ids:
            ids = dict.fromkeys(map(self.resolve_id, unique_references))
            self.change.steps.add(tags=ids, places=node_ids, source=source)

    def reject_tags(self, names: Iterable[str], node_ids: Sequence[str]) -> None:
        """Mark the tags as absent on all of `node_ids`, whether or not they are assigned."""
        ids = [tag_id for tag in self._find_tags(names) for tag_id in tag.ids]
        _check_removal_size(len(ids) * len(node_ids))
        self.targets.update(node_ids)
        if ids and node_ids:
            self.change.steps.add(tags=ids, places=node_ids, absent=True)

    def remove_tags(self, references: Iterable[str], targets: Sequence[str]) -> list[str]:
        """Remove each tag from the `targets` that have it. Return the affected targets."""
        unique_references = index_by_key(references).values()
        self.removed_tags = self._find_tags(unique_references)
        _check_removal_size(len(self.removed_tags) * len(targets))
        self.targets.update(targets)
        unknown = (
            reference for reference in unique_references if not self.vocabulary.find(reference)
        )
        self.change.effect.unknown_tags.extend(map(self._get_name, unknown))
        tagged_ids: set[str] = set()
        for tag in self.removed_tags:
            tagged = [target for target in targets if self._has_tag(target, tag)]
            self.reject_tags([tag.id], tagged)
            tagged_ids.update(tagged)
        return [target for target in targets if target in tagged_ids]

    def dismiss_keywords(self, words: Iterable[str], page: str) -> list[str]:
        """Dismiss those of `words` that are keywords of `page`, and return them."""
        keys = index_by_key(words)
        matches = [
            word
            for word in self._projection.keywords.list_words(page)
            if build_comparison_key(word) in keys
        ]
        self.targets.add(page)
        if matches:
            self.change.dismissed_keywords.add(page=page, words=matches)
        return matches

    def remove_exclusive_tags(self, names: Iterable[str], pictures: Sequence[str]) -> None:
        """Remove from `pictures` the other tags in the exclusive groups of `names`.

        This includes tags that were removed earlier, so that no undo restores one.
        """
        tags = self._find_tags(names)
        pictures_by_tag_id: dict[str, list[str]] = {}
        for tag in tags:
            for other in self.vocabulary.list_exclusive_tags(tag):
                if other in tags:
                    raise InvalidError(
                        f"A picture has only one {tag.group!r}, "
                        f"so not both {tag.name!r} and {other.name!r}."
                    )
                pictures_by_tag_id |= {tag_id: [] for tag_id in other.ids}
        for picture in pictures if pictures_by_tag_id else ():
            for tag_id in {
                assertion.tag
                for assertion in self._projection.list_assertions(picture)
                if not assertion.absent
            }:
                pictures_by_tag_id.get(tag_id, []).append(picture)
        for other_id, node_ids in pictures_by_tag_id.items():
            if node_ids:
                self.change.steps.add(tags=[other_id], places=node_ids, absent=True)

    def find_overruled(
        self, references: Iterable[str], pictures: Sequence[str], source: str
    ) -> set[str]:
        """Return the `pictures` from which a curator removed a tag that `source` had spread.

        A tag that none of `pictures` has was withdrawn as a whole, so it overrules nothing.
        """
        overruled: set[str] = set()
        for tag in self._find_tags(references):
            untagged = [picture for picture in pictures if not self._has_tag(picture, tag)]
            if len(untagged) < len(pictures):
                overruled.update(
                    picture_id
                    for picture_id in untagged
                    if self._is_propagated_from(tag, picture_id, source)
                )
        return overruled

    def is_duplicate_of(self, original: Change) -> bool:
        """Return whether the effect of `original`, made by the same request, is still in place."""
        return (
            self.change.skipped == original.skipped
            and not self.change.dismissed_keywords
            and all(
                self._projection.get_commentary_change(node_id) == original.id
                for node_id in self.change.commented
            )
            and all(map(self._is_in_force, self.change.edits))
            and all(
                self._is_step_applied(step, node_id)
                for step in self.change.steps
                for node_id in step.places
            )
        )

    def _has_tag(self, target: str, tag: Tag) -> bool:
        return not self._projection.get_active_assertions(target).keys().isdisjoint(tag.ids)

    def _is_propagated_from(self, tag: Tag, picture: str, source: str) -> bool:
        return any(
            assertion.origin.action == ACTION_PROPAGATE
            and assertion.tag in tag.ids
            and assertion.source == source
            and not assertion.absent
            for assertion in self._projection.list_assertions(picture)
        )

    def _get_name(self, reference: str) -> str:
        tag = self.vocabulary.find(reference)
        if tag:
            return tag.name
        is_id = reference in self._projection.museum_by_tag_id
        return (is_id and self.vocabulary.get_deleted_name(reference)) or reference

    def _is_in_force(self, edit: TagEdit) -> bool:
        tag = self.vocabulary.by_id.get(edit.tag)
        fields = [(field.name, value) for field, value in edit.ListFields() if field.has_presence]
        return all(getattr(tag, name, None) == value for name, value in fields)

    def _is_step_applied(self, step: Step, node_id: str) -> bool:
        current, assertions = (
            self._projection.get_current_assertions(node_id),
            self._projection.get_active_assertions(node_id),
        )
        if step.absent:
            return all(tag in current and tag not in assertions for tag in step.tags)
        is_manual = self.change.action == ACTION_TAG
        return all(
            tag in assertions
            and not (is_manual and get_doubt(assertions[tag]) != self.change.doubt)
            for tag in step.tags
        )

    def _find_tags(self, names: Iterable[str]) -> list[Tag]:
        matches = (self.vocabulary.find(name) for name in index_by_key(names).values())
        return list(dict.fromkeys(tag for tag in matches if tag))


def _check_removal_size(assignment_count: int) -> None:
    if assignment_count > MAX_ASSIGNMENTS:
        raise TooLargeError(f"One change may take {MAX_ASSIGNMENTS} tags in all, at most.")
