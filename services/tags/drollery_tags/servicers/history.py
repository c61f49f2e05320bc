"""RPCs on the history of changes."""

from drollery_core.auth.permissions import is_curator_of
from drollery_core.stubs import changes_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.changes_pb2_grpc import ChangesServiceServicer
from drollery_tags.domain.undo import mark_undone
from drollery_tags.event_store import TagEventStore
from drollery_tags.repository import list_changes

PAGE_SIZE = 20


class HistoryServicer(ChangesServiceServicer):
    def __init__(self, event_store: TagEventStore) -> None:
        self._event_store = event_store

    async def ListChanges(
        self, request: pb.ListChangesRequest, caller: Caller
    ) -> pb.ListChangesResponse:
        member_ids: tuple[str, ...] = ()
        if request.place:
            await self._event_store.sync_hierarchy()
            member_ids = self._event_store.hierarchy.list_members(request.place)
        changes, token = await list_changes(
            self._event_store.changes,
            caller.museum,
            member_ids,
            request.page_size or PAGE_SIZE,
            request.page_token,
        )
        return pb.ListChangesResponse(changes=changes, next_page_token=token)

    async def UndoChange(self, request: pb.UndoChangeRequest, caller: Caller) -> pb.Change:
        event_store = self._event_store

        async def undo_change() -> pb.Change:
            change = await event_store.changes.get(request.change)
            if change.erased or not is_curator_of(caller, change.museum):
                raise event_store.changes.create_not_found_error(request.change)
            effect = pb.ChangeEffect()
            if change.undone:
                change.already_undone = True
            else:
                effect = mark_undone(event_store.projection, change)
                await event_store.save([change])
            change.undo_effect.CopyFrom(effect)
            return change

        await event_store.sync_hierarchy()
        return await event_store.commit(undo_change)
