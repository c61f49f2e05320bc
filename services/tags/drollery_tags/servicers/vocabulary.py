"""RPCs that create, describe, rename, merge and delete tags."""

import re
from collections.abc import Callable, Iterable

from google.protobuf.message import Message

from drollery_core.errors import ConflictError, InvalidError, NotFoundError
from drollery_core.stubs import changes_pb2 as changes
from drollery_core.stubs import vocabulary_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.changes_pb2 import Change, TagEdit
from drollery_core.stubs.vocabulary_pb2_grpc import VocabularyServiceServicer
from drollery_core.text.normalization import build_comparison_key, normalize_name
from drollery_tags.domain.change_builder import ChangeBuilder
from drollery_tags.domain.tag_names import index_by_key
from drollery_tags.domain.vocabulary import Tag, Vocabulary
from drollery_tags.event_store import TagEventStore


class VocabularyServicer(VocabularyServiceServicer):
    def __init__(self, event_store: TagEventStore) -> None:
        self._event_store = event_store

    async def CreateTag(self, request: pb.CreateTagRequest, _caller: Caller) -> Change:
        def build_change(builder: ChangeBuilder) -> None:
            if existing := builder.vocabulary.find_by_current_name(request.name):
                raise ConflictError(f"There is a tag {existing.name!r} already.")
            builder.change.tags.extend(index_by_key([request.name]).values())
            _add_edits(builder, [builder.create_tag(request.name)], build_tag_edit(request))

        return await self._event_store.append_change(
            request, Change(action=changes.ACTION_CREATE_TAG), build_change
        )

    async def UpdateTag(self, request: pb.UpdateTagRequest, _caller: Caller) -> Change:
        def build_change(builder: ChangeBuilder) -> None:
            tag = builder.vocabulary.require(request.tag)
            existing = builder.vocabulary.find_by_current_name(request.name)
            if existing and existing is not tag:
                raise ConflictError(
                    f"That name belongs to the tag {existing.name!r}. To join the two, merge them."
                )
            builder.change.tags.extend(
                dict.fromkeys([tag.name, normalize_name(request.name) or tag.name])
            )
            builder.change.tag_ids.append(tag.id)
            _add_edits(builder, tag.heads, build_tag_edit(request))

        await self._event_store.sync_hierarchy()
        return await self._event_store.append_change(
            request, Change(action=changes.ACTION_UPDATE_TAG), build_change
        )

    async def MergeTags(self, request: pb.MergeTagsRequest, _caller: Caller) -> Change:
        def build_change(builder: ChangeBuilder) -> None:
            builder.record_tag_names([*request.tags, request.into])
            target = builder.vocabulary.require(request.into)
            for tag in {builder.vocabulary.require(name) for name in request.tags} - {target}:
                _add_edits(builder, tag.heads, TagEdit(merged_into=target.heads[0]))

        await self._event_store.sync_hierarchy()
        return await self._event_store.append_change(
            request, Change(action=changes.ACTION_MERGE_TAGS), build_change
        )

    async def DeleteTag(self, request: pb.DeleteTagRequest, caller: Caller) -> Change:
        def build_change(builder: ChangeBuilder) -> None:
            vocabulary = builder.vocabulary
            keywords = self._event_store.projection.keywords.get_entries(caller.museum)
            vocabulary.check_not_deleted(request.tag)
            builder.record_tag_names([request.tag])
            if build_comparison_key(request.tag) in keywords and not vocabulary.find(request.tag):
                ids = [builder.create_tag(request.tag)]  # A deleted tag hides its keyword.
            else:
                ids = _require_for_removal(vocabulary, request.tag).heads
            _add_edits(builder, ids, TagEdit(deleted=True))

        return await self._event_store.append_change(
            request, Change(action=changes.ACTION_DELETE_TAG), build_change
        )


def build_tag_edit(request: Message) -> TagEdit:
    """Return a `TagEdit` with the normalised values of the tag fields that `request` sets."""
    cleaners: dict[str, Callable[[str], str]]
    cleaners = {
        "name": normalize_name,
        "description": str.strip,
        "link": _clean_link,
        "group": normalize_name,
    }
    set_fields = {field.name: value for field, value in request.ListFields()}
    edit = TagEdit()
    for name in cleaners.keys() & set_fields.keys():
        setattr(edit, name, cleaners[name](set_fields[name]))
    return edit


def _require_for_removal(vocabulary: Vocabulary, reference: str) -> Tag:
    """Resolve `reference`, but not by a former name: the renamed tag may still be in use."""
    tag = vocabulary.require(reference)
    if reference not in tag.ids and not vocabulary.find_by_current_name(reference):
        raise NotFoundError(
            f"There is no tag {reference!r}: it was renamed to {tag.name!r}. Nothing was deleted."
        )
    return tag


def _clean_link(text: str) -> str:
    """Strip `text` and require an HTTP(S) URL, because browsers follow the link."""
    link = text.strip()
    if link and not re.fullmatch(r"https?://[^\s/]\S*", link, re.IGNORECASE):
        raise InvalidError("`link` must be a web address, such as https://iconclass.org/11G.")
    return link


def _add_edits(builder: ChangeBuilder, ids: Iterable[str], fields: TagEdit) -> None:
    for tag_id in ids:
        builder.change.edits.add(tag=tag_id).MergeFrom(fields)
