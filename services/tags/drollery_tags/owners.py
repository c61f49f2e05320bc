"""The owners of notes and piles. They are looked up on each read, so a withdrawal holds at once."""

from collections.abc import Sequence

from drollery_core.rpc.clients import ServiceClients
from drollery_core.stubs.members_pb2 import BatchGetOwnersRequest, Owner


async def get_owners(clients: ServiceClients, owner_ids: Sequence[str]) -> dict[str, Owner]:
    """Return an owner for each id. An id unknown to the gateway is withdrawn, with no museum."""
    owners = {owner_id: Owner(id=owner_id, withdrawn=True) for owner_id in owner_ids}
    if owners:
        response = await clients.members.BatchGetOwners(BatchGetOwnersRequest(owners=owner_ids))
        owners.update((owner.id, owner) for owner in response.owners)
    return owners


async def get_owner(clients: ServiceClients, owner_id: str) -> Owner:
    return (await get_owners(clients, [owner_id]))[owner_id]
