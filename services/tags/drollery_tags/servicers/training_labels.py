"""The RPCs that give the propagation service its training labels.

They cover only the caller's museum, so no museum's labels train another's suggestions.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest

from pyroaring import BitMap

from drollery_core.stubs import tags_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.text.normalization import build_comparison_key
from drollery_tags.domain.hierarchy import Hierarchy
from drollery_tags.domain.vocabulary import Tag, Vocabulary
from drollery_tags.event_store import TagEventStore

MAX_EXAMPLES, MAX_TAGS = 1500, 300
"""Up to these limits, all of a museum's tagged pictures are examples."""
SAMPLE_SIZE, SAMPLED_TAG_COUNT = 300, 100
"""Beyond those limits, the numbers of examples and tags that are sampled for each request."""
UNTAGGED_COUNT = 200
"""The number of untagged examples, which is halved when examples are sampled."""


class TrainingLabelMixin:
    _event_store: TagEventStore
    _hierarchy: Hierarchy

    async def GetVerdicts(self, request: pb.GetVerdictsRequest, caller: Caller) -> pb.Verdicts:
        await self._event_store.sync()
        vocabulary = self._event_store.projection.get_vocabulary(caller.museum)
        rows = list(
            map(
                self._hierarchy.get_row,
                self._hierarchy.filter_curated_pictures(request.pictures, caller),
            )
        )
        return self._build_labels(vocabulary, rows, map(vocabulary.find, request.tags))

    async def ListExamples(self, request: pb.ListExamplesRequest, caller: Caller) -> pb.Verdicts:
        await self._event_store.sync()
        projection, hierarchy = self._event_store.projection, self._hierarchy
        vocabulary = projection.get_vocabulary(caller.museum)
        requested = [vocabulary.require(request.tag)] if request.tag else []
        museum_rows = (
            hierarchy.get_rows_in_documents(hierarchy.list_museum_documents(caller))
            & hierarchy.pictures
        )
        labelled_rows = museum_rows & projection.get_labelled_rows(vocabulary.by_id)
        near = map(hierarchy.get_row, hierarchy.filter_curated_pictures(request.near, caller))
        latest = map(hierarchy.get_row, projection.iterate_labelled_ids(caller.museum))
        label_rows = [
            rows
            for tag in requested
            for rows in (projection.get_assigned_rows(tag), projection.get_rejected_rows(tag))
        ]
        of_tag = [_sample_evenly(rows & museum_rows, SAMPLE_SIZE // 3) for rows in label_rows]
        is_over_limit = len(labelled_rows) > MAX_EXAMPLES or len(vocabulary.tags) > MAX_TAGS
        rows = (
            _select_examples(labelled_rows, [*of_tag, near, latest])
            if is_over_limit
            else list(labelled_rows)
        )
        assigned = (
            vocabulary.by_id.get(tag)
            for row in rows
            for tag in projection.get_active_assertions(hierarchy.ids[row])
        )
        tags = list(dict.fromkeys(chain(requested, filter(None, assigned))))
        is_sampled = len(labelled_rows) > MAX_EXAMPLES
        examples = [
            *rows,
            *_sample_evenly(
                museum_rows - labelled_rows, UNTAGGED_COUNT // 2 if is_sampled else UNTAGGED_COUNT
            ),
        ]
        return self._build_labels(
            vocabulary, examples, tags[: SAMPLED_TAG_COUNT if is_sampled else MAX_TAGS]
        )

    def _build_labels(
        self, vocabulary: Vocabulary, rows: Sequence[int], tags: Iterable[Tag | None]
    ) -> pb.Verdicts:
        """A tag that does not exist gets an empty entry."""
        projection, requested_rows = self._event_store.projection, BitMap(rows)
        indexes = {row: index for index, row in enumerate(rows)}
        grouped = {
            key: BitMap.union(
                BitMap(), *(projection.get_assigned_rows(tag) & requested_rows for tag in group)
            )
            for key, group in vocabulary.groups.items()
        }
        labels = pb.Verdicts(pictures=[self._hierarchy.ids[row] for row in rows])
        for tag in tags:
            entry = labels.tags.add()
            if tag:
                assigned, group = (
                    projection.get_assigned_rows(tag) & requested_rows,
                    build_comparison_key(tag.group),
                )
                entry.id, entry.name, entry.group = tag.id, tag.name, group
                entry.given.extend(indexes[row] for row in assigned)
                entry.denied.extend(
                    indexes[row] for row in projection.get_rejected_rows(tag) & requested_rows
                )
                entry.barred.extend(indexes[row] for row in grouped.get(group, assigned) - assigned)
        return labels


def _sample_evenly(rows: BitMap, count: int) -> list[int]:
    """Return at most `count` evenly spaced rows."""
    count = min(count, len(rows))
    return [rows[index * len(rows) // count] for index in range(count)]


def _select_examples(labelled_rows: BitMap, preferences: Sequence[Iterable[int]]) -> list[int]:
    """Interleave up to a third of the capacity from each of `preferences`, then sample evenly."""
    capacity = SAMPLE_SIZE if len(labelled_rows) > MAX_EXAMPLES else MAX_EXAMPLES
    shares = [
        islice(filter(labelled_rows.__contains__, rows), capacity // 3) for rows in preferences
    ]
    interleaved = (row for rows in zip_longest(*shares) for row in rows if row is not None)
    return list(dict.fromkeys(chain(interleaved, _sample_evenly(labelled_rows, capacity))))[
        :capacity
    ]
