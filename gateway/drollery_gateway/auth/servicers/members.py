"""The RPCs for a museum's members: invitations, roles, withdrawal and reinstatement."""

from datetime import timedelta

from google.protobuf.empty_pb2 import Empty

from drollery_core.auth.permissions import resolve_admin_museum
from drollery_core.domain.ids import create_id
from drollery_core.errors import ConflictError, ForbiddenError, InvalidError, NotFoundError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs import members_pb2 as pb
from drollery_core.stubs.accounts_pb2 import Account, SignInLink, SignInResponse
from drollery_core.stubs.api_pb2 import ROLE_ADMINISTRATOR, ROLE_OPERATOR, ROLE_VISITOR, Caller
from drollery_core.stubs.members_pb2_grpc import MemberServiceServicer
from drollery_gateway.auth.passwords import PasswordChecker
from drollery_gateway.auth.registration import accept_invitation, add_account
from drollery_gateway.auth.repository import AuthRepository
from drollery_gateway.auth.tokens import TokenIssuer, generate_secret, hash_secret

INVITATION_LIFETIME = timedelta(days=7)


class MemberServicer(MemberServiceServicer):
    def __init__(
        self, repository: AuthRepository, tokens: TokenIssuer, passwords: PasswordChecker
    ) -> None:
        self._repository, self._tokens, self._passwords = repository, tokens, passwords

    async def CreateAccount(self, request: pb.CreateAccountRequest, caller: Caller) -> Account:
        museum = await self._repository.museums.get(resolve_admin_museum(caller, request.museum))
        _require_grantable_role(request.role)
        account = Account(id=create_id(), museum=museum.id, role=request.role)
        account.username = request.username
        account.password_hash = await self._passwords.hash(request.password)
        return await add_account(self._repository, account)

    async def ListAccounts(
        self, request: pb.ListAccountsRequest, caller: Caller
    ) -> pb.ListAccountsResponse:
        museum_id = resolve_admin_museum(caller, request.museum)
        return pb.ListAccountsResponse(accounts=await self._repository.list_accounts(museum_id))

    async def UpdateAccount(self, request: pb.UpdateAccountRequest, caller: Caller) -> Account:
        async def set_role() -> Account:
            account = await self._get_member(request.account, caller)
            _require_grantable_role(request.role)
            if request.role != ROLE_ADMINISTRATOR:
                await self._revoke_administration(account)
            account.role = request.role
            await self._repository.accounts.upsert(account)
            return account

        return await self._repository.run_transaction(set_role)

    async def WithdrawAccount(self, request: pb.WithdrawAccountRequest, caller: Caller) -> Empty:
        async def remove_member() -> None:
            account = await self._get_member(request.account, caller)
            await self._revoke_administration(account)
            await self._repository.revoke_all_credentials(account.id)
            account.password_hash = ""
            account.withdraw_time.CopyFrom(create_timestamp())
            await self._repository.move_to_withdrawn(account)

        await self._repository.run_transaction(remove_member)
        return Empty()

    async def ListWithdrawnAccounts(
        self, request: pb.ListWithdrawnAccountsRequest, caller: Caller
    ) -> pb.ListAccountsResponse:
        museum_id = resolve_admin_museum(caller, request.museum)
        accounts = await self._repository.list_accounts(museum_id, withdrawn=True)
        return pb.ListAccountsResponse(accounts=accounts)

    async def ReinstateAccount(
        self, request: pb.ReinstateAccountRequest, caller: Caller
    ) -> Account:
        async def restore_member() -> Account:
            account = await self._repository.pop_withdrawn_account(request.account, caller)
            if not account:
                raise NotFoundError(f"There is no withdrawn account {request.account!r}.")
            await self._repository.revoke_all_credentials(account.id)
            account.ClearField("withdraw_time")
            account.username = request.username or account.username
            if await self._repository.find_account_by_identity(account.identity):
                account.identity, account.single_sign_on = "", False  # A newer account has it.
            return await add_account(self._repository, account)

        return await self._repository.run_transaction(restore_member)

    async def DisconnectIdentity(
        self, request: pb.DisconnectIdentityRequest, caller: Caller
    ) -> Account:
        async def clear_identity() -> Account:
            account = await self._get_member(request.account, caller)
            if account.id == caller.account:
                raise ForbiddenError("Only another administrator can disconnect your account.")
            if not account.identity:
                raise ConflictError(f"{account.username} is not connected to an identity provider.")
            account.identity, account.single_sign_on = "", False
            await self._repository.accounts.upsert(account)
            await self._repository.revoke_all_credentials(account.id)
            return account

        return await self._repository.run_transaction(clear_identity)

    async def CreateRecoveryLink(
        self, request: pb.CreateRecoveryLinkRequest, caller: Caller
    ) -> SignInLink:
        account = await self._get_member(request.account, caller)
        return await self._tokens.create_link(account.id, caller)

    async def CreateInvitation(
        self, request: pb.CreateInvitationRequest, caller: Caller
    ) -> pb.Invitation:
        museum = await self._repository.museums.get(resolve_admin_museum(caller, request.museum))
        _require_grantable_role(request.role)
        secret = generate_secret()
        invitation = pb.Invitation(
            id=create_id(),
            museum=museum.id,
            role=request.role,
            note=request.note,
            maker=caller.account,
            expire_time=create_timestamp(plus=INVITATION_LIFETIME),
            digest=hash_secret(secret),
        )
        await self._repository.invitations.insert_many([invitation])
        invitation.url = f"{caller.origin}/#/join?invitation={secret}"
        return invitation

    async def ListInvitations(
        self, request: pb.ListInvitationsRequest, caller: Caller
    ) -> pb.ListInvitationsResponse:
        museum_id = resolve_admin_museum(caller, request.museum)
        invitations = await self._repository.list_invitations(museum_id)
        return pb.ListInvitationsResponse(invitations=invitations)

    async def RevokeInvitation(self, request: pb.RevokeInvitationRequest, caller: Caller) -> Empty:
        await self._repository.revoke_invitation(request.invitation, caller)
        return Empty()

    async def Join(self, request: pb.JoinRequest, _caller: Caller) -> SignInResponse:
        invitation_hash = hash_secret(request.invitation)
        await self._repository.get_invitation(invitation_hash)  # Before the expensive Argon2 hash.
        password_hash = await self._passwords.hash(request.password)
        account = Account(username=request.username, password_hash=password_hash)
        account = await accept_invitation(self._repository, account, invitation_hash)
        return await self._tokens.sign_in(account)

    async def BatchGetOwners(
        self, request: pb.BatchGetOwnersRequest, _caller: Caller
    ) -> pb.BatchGetOwnersResponse:
        response = pb.BatchGetOwnersResponse()
        for owner in await self._repository.find_owners(request.owners):
            is_withdrawn = isinstance(owner, Account) and owner.HasField("withdraw_time")
            response.owners.add(id=owner.id, museum=owner.museum, withdrawn=is_withdrawn)
        return response

    async def _get_member(self, account_id: str, caller: Caller) -> Account:
        account = await self._repository.get_administered_account(account_id, caller)
        if account.role == ROLE_OPERATOR:
            raise ForbiddenError("The operator's account cannot be administered.")
        return account

    async def _revoke_administration(self, account: Account) -> None:
        """Revoke the links that could restore access. Raise for a museum's last administrator."""
        await self._repository.lock_museum(account.museum)
        is_administrator = account.role == ROLE_ADMINISTRATOR
        if is_administrator and not await self._repository.has_other_administrator(account):
            raise ConflictError("This is the museum's last administrator. Appoint another first.")
        await self._repository.revoke_links_created_by(account.id)


def _require_grantable_role(role: int) -> None:
    if not ROLE_VISITOR <= role <= ROLE_ADMINISTRATOR:
        raise InvalidError("`role` must be one of: visitor, curator, administrator.")
