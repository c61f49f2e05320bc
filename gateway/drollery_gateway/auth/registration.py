"""Creates accounts: the operator's, those that administrators add, and those of invitees."""

from drollery_core.domain.ids import create_id
from drollery_core.errors import ConflictError, InvalidError
from drollery_core.storage.mongo import NotUniqueError
from drollery_core.stubs.accounts_pb2 import Account, Museum
from drollery_core.stubs.api_pb2 import ROLE_OPERATOR
from drollery_core.text.normalization import build_comparison_key
from drollery_gateway.auth.repository import AuthRepository
from drollery_gateway.auth.tokens import OPERATOR_ID


async def ensure_operator(repository: AuthRepository) -> None:
    """Create the first museum and the operator's account, unless the account exists."""

    async def create_if_missing() -> None:
        if not await repository.find_account(OPERATOR_ID):
            museum = Museum(id=create_id(), name="My museum")
            await repository.museums.upsert(museum)
            await repository.accounts.upsert(
                Account(id=OPERATOR_ID, museum=museum.id, username=OPERATOR_ID, role=ROLE_OPERATOR)
            )

    await repository.run_transaction(create_if_missing)


async def add_account(repository: AuthRepository, account: Account) -> Account:
    account.username = build_comparison_key(account.username)
    if not account.username:
        raise InvalidError("`username` must not be blank.")
    try:
        await repository.accounts.upsert(account)
    except NotUniqueError as error:
        raise ConflictError(f"The username {account.username!r} is taken.") from error
    return account


async def accept_invitation(
    repository: AuthRepository, account: Account, invitation_hash: str
) -> Account:
    """Consume the invitation, and add `account` with the invitation's museum and role."""

    async def add_invitee() -> Account:
        invitation = await repository.pop_invitation(invitation_hash)
        account.id, account.museum, account.role = create_id(), invitation.museum, invitation.role
        return await add_account(repository, account)

    return await repository.run_transaction(add_invitee)
