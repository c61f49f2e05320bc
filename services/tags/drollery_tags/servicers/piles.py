"""RPCs on piles (personal collections) and favourites, which are private until shared."""

import secrets
from collections.abc import Iterable, Sequence

from google.protobuf.empty_pb2 import Empty

from drollery_core.auth.permissions import is_administrator_of, require_role
from drollery_core.errors import ForbiddenError, InvalidError, NotFoundError, TooLargeError
from drollery_core.rpc.search_results import fetch_visible_pictures
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs import piles_pb2 as pb
from drollery_core.stubs.api_pb2 import ROLE_VISITOR, Caller
from drollery_core.stubs.library_pb2 import KeepPicturesRequest
from drollery_core.stubs.piles_pb2_grpc import PilesServiceServicer
from drollery_core.text.normalization import normalize_name
from drollery_tags.domain.hierarchy import Hierarchy
from drollery_tags.event_store import TagEventStore
from drollery_tags.owners import get_owner
from drollery_tags.repository import PileRepository

FAVOURITES = "favourites"
MAX_PILES, MAX_PICTURES = 200, 2000
PREVIEW_COUNT = 4
"""The pictures of each pile that a list of piles shows."""


class PileServicer(PilesServiceServicer):
    def __init__(self, event_store: TagEventStore, context: ServiceContext) -> None:
        self._event_store = event_store
        self._piles = PileRepository(context.database, MAX_PILES)
        self._run_transaction = context.database.run_transaction
        self._clients = context.clients

    async def create_indexes(self) -> None:
        await self._piles.create_indexes()

    async def CreatePile(self, request: pb.CreatePileRequest, caller: Caller) -> pb.Pile:
        await self._piles.check_quota(caller.account)
        await self._pin_pictures(request.pictures)
        pile = _create_pile(request.name, caller)
        pile.shared = request.shared
        pile.members.extend(dict.fromkeys(request.pictures))
        await self._piles.insert(pile)
        return await self._build_response(pile, caller)

    async def ListPiles(
        self, _request: pb.ListPilesRequest, caller: Caller
    ) -> pb.ListPilesResponse:
        piles = await self._piles.list_piles(caller.account)
        await self._populate_pictures(piles, PREVIEW_COUNT, caller)
        return pb.ListPilesResponse(piles=piles)

    async def GetPile(self, request: pb.GetPileRequest, caller: Caller) -> pb.Pile:
        pile, may_moderate = await self._get_readable_pile(request.pile, caller)
        pile.deletable = may_moderate
        return await self._build_response(pile, caller)

    async def UpdatePile(self, request: pb.UpdatePileRequest, caller: Caller) -> pb.Pile:
        async def update_pile() -> pb.Pile:
            pile = await self._get_stored_pile(request.pile, caller)
            if request.HasField("name"):
                pile.name = normalize_name(request.name)
            if request.HasField("shared"):
                pile.shared = request.shared
            _restore_entries(pile, request.restore, self._event_store.hierarchy)
            pile.members[:] = dict.fromkeys([*pile.members, *request.add])
            _remove_entries(pile, request.remove, self._event_store.hierarchy)
            if len(pile.members) > MAX_PICTURES:
                raise TooLargeError(f"A pile may hold {MAX_PICTURES} pictures at most.")
            await self._piles.save(pile)
            return pile

        pile, may_moderate = await self._get_readable_pile(request.pile, caller)
        only_unshares = request == pb.UpdatePileRequest(pile=request.pile, shared=False)
        if pile.account != caller.account and not (may_moderate and only_unshares):
            raise ForbiddenError("Only its owner can change a pile.")
        await self._pin_pictures(request.add)
        await self._event_store.sync_hierarchy()
        return await self._build_response(await self._run_transaction(update_pile), caller)

    async def DeletePile(self, request: pb.DeletePileRequest, caller: Caller) -> Empty:
        pile, may_moderate = await self._get_readable_pile(request.pile, caller)
        if pile.account != caller.account and not may_moderate:
            raise ForbiddenError("Only its owner or an administrator can delete a pile.")
        await self._piles.delete_record(
            pile, caller, favourites=False, was_favourites=pile.favourites
        )
        return Empty()

    async def RestorePile(self, request: pb.RestorePileRequest, caller: Caller) -> pb.Pile:
        """Deleted favourites become an ordinary pile if the account has new favourites."""

        async def restore_pile() -> pb.Pile:
            pile_id = request.pile
            if pile_id == FAVOURITES:
                deleted = await self._piles.list_last_deleted_favourites(caller.account)
                pile_id = deleted[0].id if deleted else pile_id
            pile = await self._piles.restore_record(pile_id, caller)
            if pile.was_favourites:
                pile.favourites = not await self._piles.find_favourites(pile.account)
                pile.was_favourites = False
                await self._piles.save(pile)
            return pile

        pile = await self._run_transaction(restore_pile)
        pile.deletable = True
        return await self._build_response(pile, caller)

    async def _get_readable_pile(self, pile_id: str, caller: Caller) -> tuple[pb.Pile, bool]:
        """Return the pile, and whether it is another account's and `caller` may moderate it."""
        pile = await self._get_stored_pile(pile_id, caller)
        if pile.account == caller.account:
            return pile, False
        if pile.shared:
            owner = await get_owner(self._clients, pile.account)
            may_moderate = is_administrator_of(caller, owner.museum)
            if may_moderate or not owner.withdrawn:
                return pile, may_moderate
        raise self._piles.create_not_found_error(pile_id)

    async def _get_stored_pile(self, pile_id: str, caller: Caller) -> pb.Pile:
        if pile_id != FAVOURITES:
            return await self._piles.get_undeleted(pile_id)
        require_role(caller, ROLE_VISITOR)
        stored = await self._piles.find_favourites(caller.account)
        return stored or _create_pile("Favourites", caller, favourites=True)

    async def _pin_pictures(self, pictures: Sequence[str]) -> None:
        pinned = await self._clients.library.KeepPictures(KeepPicturesRequest(pictures=pictures))
        if unknown := set(pictures) - {picture.id for picture in pinned.pictures}:
            raise NotFoundError(f"There is no picture {min(unknown)!r}.")

    async def _build_response(self, pile: pb.Pile, caller: Caller) -> pb.Pile:
        await self._populate_pictures([pile], MAX_PICTURES, caller)
        return pile

    async def _populate_pictures(
        self, piles: Sequence[pb.Pile], count: int, caller: Caller
    ) -> None:
        await self._event_store.sync_hierarchy()
        hierarchy = self._event_store.hierarchy
        visible = [
            hierarchy.filter_visible_pictures(map(hierarchy.get_survivor, pile.members), caller)
            for pile in piles
        ]
        requested_ids = [picture for ids in visible for picture in ids[:count]]
        pictures_by_id = {
            picture.id: picture
            for picture in await fetch_visible_pictures(self._clients, requested_ids)
        }
        for pile, ids in zip(piles, visible, strict=True):
            pile.size, pile.own = len(ids), pile.account == caller.account
            pile.deletable |= pile.own
            pile.pictures.extend(
                pictures_by_id[picture] for picture in ids[:count] if picture in pictures_by_id
            )


def _remove_entries(pile: pb.Pile, pictures: Iterable[str], hierarchy: Hierarchy) -> None:
    """Move `pictures` from `members` to `removed_entries`, which keeps the last MAX_PICTURES."""
    removed = {member for picture in pictures for member in hierarchy.list_members(picture)}
    remaining: list[str] = []
    for picture in pile.members:
        if picture in removed:
            pile.removed_entries.add(picture=picture, index=len(remaining))
        else:
            remaining.append(picture)
    pile.members[:] = remaining
    del pile.removed_entries[:-MAX_PICTURES]


def _restore_entries(pile: pb.Pile, pictures: Sequence[str], hierarchy: Hierarchy) -> None:
    """Reverse the latest removal of each of `pictures`, and of the pictures merged into them."""
    pending = {member for picture in pictures for member in hierarchy.list_members(picture)}
    pending.difference_update(pile.members)
    for index, entry in reversed(list(enumerate(pile.removed_entries))):
        if entry.picture in pending:
            pending.remove(entry.picture)
            pile.members.insert(entry.index, entry.picture)
            del pile.removed_entries[index]
    for picture in pictures:
        if pending.issuperset(hierarchy.list_members(picture)):
            raise InvalidError(f"`restore` names {picture!r}, which was not removed from the pile.")


def _create_pile(name: str, caller: Caller, *, favourites: bool = False) -> pb.Pile:
    """A pile's id is its share link, so the id must be unguessable."""
    return pb.Pile(
        id=secrets.token_hex(16),
        name=normalize_name(name),
        account=caller.account,
        favourites=favourites,
    )
