"""The note RPCs. Only its author can read a note until it is shared."""

from collections.abc import Sequence

from google.protobuf.empty_pb2 import Empty

from drollery_core.auth.permissions import is_administrator_of, is_curator_of
from drollery_core.domain.ids import create_id
from drollery_core.errors import ConflictError, ForbiddenError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.rpc.search_results import fetch_visible_pictures
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs import notes_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.library_pb2 import (
    GetPictureRequest,
    KeepPicturesRequest,
)
from drollery_core.stubs.members_pb2 import Owner
from drollery_core.stubs.notes_pb2_grpc import NotesServiceServicer
from drollery_core.stubs.records_pb2 import Picture
from drollery_tags.event_store import TagEventStore
from drollery_tags.owners import get_owner, get_owners
from drollery_tags.repository import NoteRepository

MAX_NOTES = 20_000
"""Of one account."""


class NoteServicer(NotesServiceServicer):
    def __init__(self, event_store: TagEventStore, context: ServiceContext) -> None:
        self._event_store = event_store
        self._notes = NoteRepository(context.database, MAX_NOTES)
        self._run_transaction = context.database.run_transaction
        self._clients = context.clients

    async def create_indexes(self) -> None:
        await self._notes.create_indexes()

    async def CreateNote(self, request: pb.CreateNoteRequest, caller: Caller) -> pb.Note:
        picture = await self._clients.library.GetPicture(GetPictureRequest(picture=request.picture))
        await self._notes.check_quota(caller.account)
        await self._clients.library.KeepPictures(KeepPicturesRequest(pictures=[request.picture]))
        note = pb.Note(
            id=create_id(),
            picture=request.picture,
            document=picture.document,
            text=request.text,
            shared=request.shared,
            account=caller.account,
            create_time=create_timestamp(),
        )
        await self._notes.insert(note)
        return self._format_note(note, caller)

    async def ListPictureNotes(
        self, request: pb.ListPictureNotesRequest, caller: Caller
    ) -> pb.Notes:
        picture = await self._clients.library.GetPicture(GetPictureRequest(picture=request.picture))
        await self._event_store.sync_hierarchy()
        picture_ids = self._event_store.hierarchy.list_members(request.picture)
        owners = await get_owners(
            self._clients, await self._notes.list_sharing_accounts(picture_ids)
        )
        active_ids = [owner.id for owner in owners.values() if not owner.withdrawn]
        response = await self._list(request, caller, picture_ids, active_ids)
        for note in response.notes:
            note.deletable = note.own or _can_moderate(caller, owners[note.account], picture)
        return response

    async def ListNotes(self, request: pb.ListNotesRequest, caller: Caller) -> pb.Notes:
        await self._event_store.sync_hierarchy()
        return await self._list(request, caller)

    async def GetNote(self, request: pb.GetNoteRequest, caller: Caller) -> pb.Note:
        note, _ = await self._get_readable_note(request.note, caller)
        return note

    async def UpdateNote(self, request: pb.UpdateNoteRequest, caller: Caller) -> pb.Note:
        note, may_unshare = await self._get_readable_note(request.note, caller)
        fields = {
            name: getattr(request, name) for name in ("text", "shared") if request.HasField(name)
        }
        if not (note.own or (may_unshare and fields == {"shared": False})):
            raise ForbiddenError("Only its writer can change a note.")

        async def update_note() -> pb.Note:
            stored = await self._notes.get_undeleted(note.id)
            if all(getattr(stored, name) == value for name, value in fields.items()):
                return stored
            if request.HasField("revision") and request.revision != stored.revision:
                raise ConflictError(
                    f"The note has changed since `revision` {request.revision}, and is now at "
                    f"{stored.revision}. Nothing was saved."
                )
            return await self._notes.update_fields(note.id, fields)

        return self._format_note(await self._run_transaction(update_note), caller)

    async def DeleteNote(self, request: pb.DeleteNoteRequest, caller: Caller) -> Empty:
        note, _ = await self._get_readable_note(request.note, caller)
        if not note.deletable:
            raise ForbiddenError("Only its writer or an administrator can delete a note.")
        await self._notes.delete_record(note, caller)
        return Empty()

    async def RestoreNote(self, request: pb.RestoreNoteRequest, caller: Caller) -> pb.Note:
        await self._event_store.sync_hierarchy()
        note = await self._run_transaction(lambda: self._notes.restore_record(request.note, caller))
        note = self._format_note(note, caller)
        note.deletable = True
        return note

    async def _get_readable_note(self, note_id: str, caller: Caller) -> tuple[pb.Note, bool]:
        """Return the note, and whether `caller` may unshare it."""
        await self._event_store.sync_hierarchy()
        note = self._format_note(await self._notes.get_undeleted(note_id), caller)
        if note.own:
            return note, True
        if note.shared and (
            pictures := await fetch_visible_pictures(self._clients, [note.picture])
        ):
            owner = await get_owner(self._clients, note.account)
            note.deletable = _can_moderate(caller, owner, pictures[0])
            if note.deletable or not owner.withdrawn:
                return note, note.deletable or is_curator_of(caller, pictures[0].museum)
        raise self._notes.create_not_found_error(note_id)

    async def _list(
        self,
        request: pb.ListNotesRequest | pb.ListPictureNotesRequest,
        caller: Caller,
        picture_ids: Sequence[str] = (),
        sharing_accounts: Sequence[str] = (),
    ) -> pb.Notes:
        notes, token = await self._notes.list_page(
            caller.account, request.page_size, request.page_token, picture_ids, sharing_accounts
        )
        return pb.Notes(
            notes=[self._format_note(note, caller) for note in notes], next_page_token=token
        )

    def _format_note(self, note: pb.Note, caller: Caller) -> pb.Note:
        """Show the note on its picture's merge survivor. The stored picture id is unchanged."""
        note.picture = self._event_store.hierarchy.get_survivor(note.picture)
        note.own = note.deletable = note.account == caller.account
        return note


def _can_moderate(caller: Caller, owner: Owner, picture: Picture) -> bool:
    return is_administrator_of(caller, owner.museum) or is_administrator_of(caller, picture.museum)
