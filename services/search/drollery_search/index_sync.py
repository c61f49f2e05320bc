"""Loads and updates this replica's indexes from the features service."""

from collections.abc import AsyncIterator, Mapping

from drollery_core.index_replica.replica import PAGES_PER_REQUEST, IndexReplica
from drollery_core.rpc.pagination import iterate_responses
from drollery_core.stubs.events_pb2 import PageDescribed
from drollery_core.stubs.features_pb2 import ListDescriptionsRequest, ListModelsRequest
from drollery_core.stubs.library_pb2 import MarkSearchableRequest
from drollery_core.stubs.records_pb2 import Likeness
from drollery_search.index_state import LIKENESS_NAMES, Models, SearchIndexState
from drollery_search.indexes.picture_index import PictureIndex
from drollery_search.indexes.registry import INDEXES


class PictureReplica(IndexReplica[SearchIndexState]):
    @property
    def picture_indexes(self) -> Mapping[Likeness.ValueType, PictureIndex]:
        return self.state.picture_indexes

    @property
    def models(self) -> Models:
        return self.state.models

    @property
    def default_likeness(self) -> Likeness.ValueType:
        return next(iter(self.picture_indexes))

    def select_index(self, likeness: Likeness.ValueType, picture_id: str) -> PictureIndex:
        """Return the index to search. During a model change it may be the previous model's."""
        return (
            self.state.select_largest_index(likeness, picture_id)
            if picture_id
            else self.picture_indexes[likeness]
        )

    async def handle_page_described(self, event: PageDescribed) -> None:
        """Mark the page searchable in the library, once this replica has indexed it."""
        await self.sync_index()
        await self.clients.library.MarkSearchable(
            MarkSearchableRequest(page=event.page, revision=event.page_revision)
        )

    async def create_empty_state(self) -> SearchIndexState:
        listed = (await self.clients.features.ListModels(ListModelsRequest())).models
        return SearchIndexState(
            {m.likeness: m.model for m in listed if LIKENESS_NAMES.get(m.likeness) in INDEXES}
        )

    async def load_all_pages(self, state: SearchIndexState) -> AsyncIterator[int]:
        request = ListDescriptionsRequest(page_size=PAGES_PER_REQUEST, likenesses=state.models)
        async for response in iterate_responses(self.clients.features.ListDescriptions, request):
            state.apply(response.descriptions, loading=True)
            yield response.position

    async def apply_changes(self, state: SearchIndexState) -> None:
        request = ListDescriptionsRequest(
            page_size=PAGES_PER_REQUEST,
            likenesses=state.models,
            changed_after=state.last_event_number,
        )
        async for response in iterate_responses(self.clients.features.ListDescriptions, request):
            state.apply(response.descriptions)
            state.last_event_number = response.position
