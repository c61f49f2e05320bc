"""Resolves an OIDC identity to an account: an existing one, an invitee's or the caller's."""

from typing import Any

from drollery_core.errors import ConflictError, ForbiddenError
from drollery_core.stubs.accounts_pb2 import Account
from drollery_core.stubs.api_pb2 import ROLE_OPERATOR
from drollery_core.stubs.providers_pb2 import Errand as LoginState
from drollery_core.text.normalization import build_comparison_key
from drollery_gateway.auth.grants import GrantValidator
from drollery_gateway.auth.oidc_client import Authentication, OidcClient
from drollery_gateway.auth.registration import accept_invitation
from drollery_gateway.auth.repository import AuthRepository
from drollery_gateway.auth.tokens import hash_secret

FALLBACK_USERNAME = "member"
MAX_NAME_LENGTH = 190


class IdentityResolver:
    def __init__(self, repository: AuthRepository, grants: GrantValidator) -> None:
        self._repository, self._grants = repository, grants

    async def resolve_account(
        self, login_state: LoginState, client: OidcClient, authentication: Authentication
    ) -> Account:
        """Never match by e-mail address, which some providers let anyone claim."""
        identity = f"{authentication.claims['iss']} {authentication.claims['sub']}"
        if account := await self._repository.find_account_by_identity(identity):
            if login_state.invitation or login_state.account not in ("", account.id):
                raise ConflictError(f"This identity already belongs to {account.username}.")
            fallback_names = FALLBACK_USERNAME, _add_suffix(FALLBACK_USERNAME, identity)
            if account.username in fallback_names and not account.password_hash:
                await self._rename_account(account, await _fetch_name(client, authentication))
        elif login_state.invitation:
            name = await _fetch_name(client, authentication) or FALLBACK_USERNAME
            username = await self._choose_username(name, identity)
            account = Account(username=username, identity=identity, single_sign_on=True)
            account = await accept_invitation(self._repository, account, login_state.invitation)
        else:
            account = await self._connect_identity(login_state.account, identity)
        await self._grants.record_sign_in(account.id, client.provider.name, authentication)
        return account

    async def _connect_identity(self, account_id: str, identity: str) -> Account:
        """A member cannot replace their identity, or they could keep access after it is closed."""
        if not (account := await self._repository.find_account(account_id)):
            raise ForbiddenError("You are not a member yet. Ask your museum for an invitation.")
        if account.identity and account.role != ROLE_OPERATOR:
            raise ConflictError(
                "Your account is connected to another identity. An administrator can disconnect it."
            )
        await self._repository.update_account(account_id, identity=identity, single_sign_on=True)
        await self._repository.delete_grant(account_id)
        return await self._repository.accounts.get(account_id)

    async def _rename_account(self, account: Account, name: str) -> None:
        if name and name != FALLBACK_USERNAME:
            account.username = await self._choose_username(name, account.identity)
            await self._repository.update_account(account.id, username=account.username)

    async def _choose_username(self, name: str, identity: str) -> str:
        is_taken = await self._repository.find_account_by_username(name)
        return _add_suffix(name, identity) if is_taken else name


async def _fetch_name(client: OidcClient, authentication: Authentication) -> str:
    """In the code flow, a provider may return the profile claims from UserInfo only."""
    claims = authentication.claims
    if name := _get_name(claims, "email", "preferred_username"):
        return name
    user_info = await client.fetch_user_info(authentication)
    return _get_name(claims | user_info, "email", "preferred_username", "name")


def _get_name(claims: dict[str, Any], *claim_names: str) -> str:
    texts = (claims[name] for name in claim_names if isinstance(claims.get(name), str))
    return next(filter(None, map(build_comparison_key, texts)), "")[:MAX_NAME_LENGTH]


def _add_suffix(name: str, identity: str) -> str:
    return f"{name}-{hash_secret(identity)[:6]}"
