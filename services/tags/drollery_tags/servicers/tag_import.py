"""The RPC that adds the tags of an annotation file, as one change."""

from collections import defaultdict

from pyroaring import BitMap

from drollery_core.auth.permissions import is_curator_of
from drollery_core.rpc.clients import ServiceClients
from drollery_core.stubs import digest_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.changes_pb2 import ACTION_IMPORT, Change
from drollery_core.stubs.library_pb2 import KeepPicturesRequest
from drollery_core.stubs.tags_pb2 import LEVEL_PICTURE, Assignment
from drollery_core.text.normalization import build_comparison_key
from drollery_tags.domain.change_builder import ChangeBuilder
from drollery_tags.domain.hierarchy import Hierarchy
from drollery_tags.event_store import TagEventStore
from drollery_tags.presenters import get_node_tags
from drollery_tags.servicers.vocabulary import build_tag_edit


class TagImportMixin:
    _event_store: TagEventStore
    _hierarchy: Hierarchy
    _clients: ServiceClients

    async def ImportTags(
        self, request: pb.ImportTagsRequest, caller: Caller
    ) -> pb.ImportTagsResponse:
        await self._event_store.sync()
        pictures = self._hierarchy.filter_curated_pictures(
            (assignment.place for assignment in request.tags), caller
        )
        await self._clients.library.KeepPictures(KeepPicturesRequest(pictures=pictures))
        missing, problems = self._find_missing(request, caller)
        response = pb.ImportTagsResponse(given=len(missing), problems=problems)
        if missing:
            change = await self._event_store.append_change(
                request,
                Change(action=ACTION_IMPORT),
                lambda builder: self._fill(builder, self._find_missing(request, caller)[0]),
            )
            response.change.CopyFrom(change)
        return response

    def _find_missing(
        self, request: pb.ImportTagsRequest, caller: Caller
    ) -> tuple[list[Assignment], list[str]]:
        """Return the assignments to add, and why others are skipped. No group's tag is replaced."""
        projection, hierarchy = self._event_store.projection, self._hierarchy
        vocabulary = projection.get_vocabulary(caller.museum)
        new: dict[str, Assignment] = {}
        groups: dict[str, dict[str, str]] = {}
        """For each node, the group of each of its tags, by their keys."""
        denied: dict[str, BitMap] = {}
        missing, problems = [], []
        for requested in request.tags:
            node = hierarchy.nodes.get(requested.place)
            if not node or not is_curator_of(caller, hierarchy.get_museum(node)):
                continue
            if node.id not in groups:
                groups[node.id] = {
                    tag.key: build_comparison_key(tag.group)
                    for tag in get_node_tags(projection, node)
                }
            tag = vocabulary.find(requested.name) or new.setdefault(
                build_comparison_key(requested.name), requested
            )
            key, group, group_by_key = (
                build_comparison_key(tag.name),
                build_comparison_key(tag.group),
                groups[node.id],
            )
            if key in group_by_key:
                continue
            if group and node.level >= LEVEL_PICTURE and group in group_by_key.values():
                problems.append(
                    f"The picture {node.id!r} has a {tag.group!r} already, "
                    f"so it was not given {tag.name!r}."
                )
                continue
            existing = vocabulary.find(requested.name)
            if existing and existing.id not in denied:
                denied[existing.id] = projection.get_rejected_rows(existing)
            if existing and node.row in denied[existing.id]:
                problems.append(f"A curator removed {tag.name!r}, so it was not given again.")
                continue
            group_by_key[key] = group
            missing.append(requested)
        return missing, problems

    def _fill(self, builder: ChangeBuilder, missing: list[Assignment]) -> None:
        change = builder.change
        builder.record_tag_names(assignment.name for assignment in missing)
        steps: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for assignment in missing:
            coined = len(change.coined)
            tag = builder.resolve_id(assignment.name)
            if len(change.coined) > coined and (
                assignment.description or assignment.link or assignment.group
            ):
                change.edits.add(tag=tag).MergeFrom(build_tag_edit(assignment))
            steps[tag, assignment.doubt].append(assignment.place)
        for (tag, doubt), places in steps.items():
            change.steps.add(tags=[tag], places=places, doubt=doubt)
        lists = (change.documents, change.pages, change.pictures, change.pictures)
        for node_id in dict.fromkeys(assignment.place for assignment in missing):
            lists[len(self._hierarchy.nodes[node_id].ancestor_ids)].append(node_id)
