"""Computes the effect of a change or its undo. Call these before the projection applies it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from drollery_core.stubs.changes_pb2 import ACTION_IMPORT, ACTION_TAG, Change, ChangeEffect, Step
from drollery_tags.domain.change_builder import ChangeBuilder
from drollery_tags.domain.projection import TagAssertion, TagProjection, get_doubt, list_target_ids
from drollery_tags.domain.vocabulary import Vocabulary


@dataclass
class _TagState:
    """The tags of one target, by name."""

    doubts: dict[str, str]
    """Has a key for each tag that the target has."""
    denied: set[str]


def compute_effect(projection: TagProjection, builder: ChangeBuilder) -> ChangeEffect:
    change, vocabulary = builder.change, builder.vocabulary
    steps_by_target: defaultdict[str, list[Step]] = defaultdict(list)
    for step in change.steps:
        for target in step.places:
            steps_by_target[target].append(step)
    new_names = {created.tag: created.name for created in change.coined}
    transitions = []
    for target in builder.targets | steps_by_target.keys():
        before = _read_state(projection, vocabulary, target)
        after = _TagState(dict(before.doubts), set(before.denied))
        for step in steps_by_target[target]:
            names = [new_names.get(tag) or vocabulary.by_id[tag].name for tag in step.tags]
            _apply_step(after, change, step, names)
        transitions.append((before, after))
    effect = _count_transitions(transitions, change)
    effect.inherited_count = sum(
        _is_removed_tag_inherited(projection, builder, t) for t in builder.targets
    )
    if change.edits:
        edited = vocabulary.apply_edits({change.number: change.edits}, change.coined)
        effect.changed |= _describe_tags(vocabulary, change) != _describe_tags(edited, change)
    effect.changed |= bool(change.commented)
    return effect


def compute_undo_effect(projection: TagProjection, change: Change) -> ChangeEffect:
    vocabulary = projection.get_vocabulary(change.museum)
    transitions = (
        (
            _read_state(projection, vocabulary, target_id),
            _read_state(projection, vocabulary, target_id, change.id),
        )
        for target_id in list_target_ids(change)
    )
    effect = _count_transitions(transitions, change)
    if change.edits:
        edited = vocabulary.apply_edits({change.number: ()}, change.coined)
        effect.changed |= _describe_tags(vocabulary, change) != _describe_tags(edited, change)
    effect.changed |= any(
        projection.get_commentary_change(target) == change.id for target in change.commented
    )
    return effect


def _read_state(
    projection: TagProjection, vocabulary: Vocabulary, target: str, excluded_change: str = ""
) -> _TagState:
    tags = vocabulary.by_id
    assertions_by_name: defaultdict[str, list[TagAssertion]] = defaultdict(list)
    for tag_id, assertions in projection.get_active_assertions(
        target, without=excluded_change
    ).items():
        if tag_id in tags:
            assertions_by_name[tags[tag_id].name].extend(assertions)
    labelled_names = {
        tags[tag_id].name
        for tag_id in projection.get_current_assertions(target, without=excluded_change)
        if tag_id in tags
    }
    doubts = {name: get_doubt(assertions) for name, assertions in assertions_by_name.items()}
    return _TagState(doubts, labelled_names - doubts.keys())


def _apply_step(state: _TagState, change: Change, step: Step, names: Iterable[str]) -> None:
    for name in names:
        if step.absent:
            state.doubts.pop(name, None)
            state.denied.add(name)
            continue
        state.denied.discard(name)
        if change.action in (ACTION_TAG, ACTION_IMPORT):
            state.doubts[name] = step.doubt or change.doubt
        state.doubts.setdefault(name, "")


def _count_transitions(
    transitions: Iterable[tuple[_TagState, _TagState]], change: Change
) -> ChangeEffect:
    """Each transition is one target's state before and after."""
    effect = ChangeEffect(
        keyword_count=sum(len(dismissal.words) for dismissal in change.dismissed_keywords)
    )
    added_names: set[str] = set()
    removed_names: set[str] = set()
    for before, after in transitions:
        old, new = before.doubts, after.doubts
        added, removed = new.keys() - old.keys(), old.keys() - new.keys()
        added_names |= added
        removed_names |= removed
        effect.added_count += bool(added)
        effect.removed_count += bool(removed)
        effect.doubt_count += any(old[name] != new[name] for name in old.keys() & new.keys())
        effect.rejected_count += bool((before.denied ^ after.denied) - added - removed)
        effect.unchanged_count += before == after
        effect.changed |= before != after
    effect.added_tags.extend(sorted(added_names))
    effect.removed_tags.extend(sorted(removed_names))
    effect.changed |= bool(effect.keyword_count)
    return effect


def _is_removed_tag_inherited(
    projection: TagProjection, builder: ChangeBuilder, target: str
) -> bool:
    node = projection.hierarchy.nodes.get(target)
    return any(
        projection.hierarchy.get_row(ancestor) in projection.get_rows_by_tag_id(tag_id)
        for tag in builder.removed_tags
        for tag_id in tag.ids
        for ancestor in (node.ancestor_ids if node else ())
        if ancestor not in builder.targets
    )


def _describe_tags(vocabulary: Vocabulary, change: Change) -> Mapping[str, object]:
    """Return the visible state of each tag that `change` edits."""
    return {
        edit.tag: (tag.name, tag.description, tag.link, tag.group)
        if (tag := vocabulary.by_id.get(edit.tag))
        else vocabulary.get_deleted_name(edit.tag)
        for edit in change.edits
    }
