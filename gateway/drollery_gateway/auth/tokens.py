"""Issues and verifies an account's credentials: tokens, sign-in links and device cookies."""

import hashlib
import hmac
import secrets
from datetime import timedelta

from pydantic import SecretStr

from drollery_core.errors import ForbiddenError, UnauthenticatedError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs import accounts_pb2 as pb
from drollery_core.stubs.api_pb2 import ROLE_OPERATOR, Caller
from drollery_gateway.auth.grants import RECENT_CONFIRMATION, GrantValidator, get_confirmation_age
from drollery_gateway.auth.repository import AuthRepository

LIFETIMES = {
    pb.PURPOSE_TOKEN: timedelta(days=30),
    pb.PURPOSE_LINK: timedelta(days=1),
    pb.PURPOSE_DEVICE: timedelta(days=365),
}
OPERATOR_ID = "admin"
"""The id and username of the account that a new installation starts with."""
API_KEY_PREFIX = "drollery_"
"""Lets people and secret scanners recognise an API key."""


def generate_secret() -> str:
    """Use hex, because a command line parses a secret with a leading dash as an option."""
    return secrets.token_hex(32)


def hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class TokenIssuer:
    def __init__(
        self, repository: AuthRepository, grants: GrantValidator, admin_token: SecretStr | None
    ) -> None:
        self._repository, self._grants = repository, grants
        self._admin_token = admin_token.get_secret_value() if admin_token else ""

    async def sign_in(
        self, account: pb.Account, device: str = "", *, via_provider: bool = False
    ) -> pb.SignInResponse:
        """Issue a token. For an account with an identity, it depends on the provider's grant.

        The operator's password and links are exempt, so that no provider can lock everyone out.
        """
        token = pb.Credential(account=account.id, purpose=pb.PURPOSE_TOKEN)
        token.independent = account.role == ROLE_OPERATOR and not via_provider
        if account.identity and not token.independent:
            if not (grant := await self._grants.find_valid_grant(account.id)):
                raise UnauthenticatedError(
                    "This account uses single sign-on. Sign in with your institution's account."
                )
            token.grant_generation = grant.generation
        new_device = pb.Credential(account=account.id, purpose=pb.PURPOSE_DEVICE)
        return pb.SignInResponse(
            account=account,
            token=await self._issue(token),
            device=device or await self._issue(new_device),
        )

    async def create_link(self, account_id: str, caller: Caller) -> pb.SignInLink:
        creator_id = "" if account_id == caller.account else caller.account
        link = pb.Credential(account=account_id, purpose=pb.PURPOSE_LINK, maker=creator_id)
        return pb.SignInLink(url=f"{caller.origin}/#/sign-in?link={await self._issue(link)}")

    async def consume_link(self, secret: str) -> pb.Account | None:
        link = await self.find_credential(secret, pb.PURPOSE_LINK)
        account = await self._repository.find_account(link.account) if link else None
        if account and await self._repository.revoke_credential(hash_secret(secret)):
            return account
        return None

    async def verify_token(
        self, token: str, *, require_recent_confirmation: bool = False
    ) -> pb.Account | None:
        """Return the token's account, or None if the token is invalid."""
        admin_token = self._admin_token
        if admin_token and hmac.compare_digest(hash_secret(token), hash_secret(admin_token)):
            return await self._repository.accounts.get(OPERATOR_ID)
        if not (credential := await self.find_credential(token, pb.PURPOSE_TOKEN)):
            return None
        account = await self._repository.find_account(credential.account)
        if not account or not account.identity or credential.independent:
            return account
        grant = await self._grants.find_valid_grant(
            account.id, force_refresh=require_recent_confirmation
        )
        if not grant or grant.generation != credential.grant_generation:
            return None
        if require_recent_confirmation and get_confirmation_age(grant) > RECENT_CONFIRMATION:
            raise ForbiddenError(
                f"To do this, first sign in with {grant.provider} again, from your account's page."
            )
        return account

    async def find_credential(
        self, secret: str, purpose: pb.Purpose.ValueType
    ) -> pb.Credential | None:
        credential = await self._repository.find_credential(hash_secret(secret))
        return credential if credential and credential.purpose == purpose else None

    async def _issue(self, credential: pb.Credential) -> str:
        """Store `credential`, and return its new secret."""
        secret = generate_secret()
        credential.id = hash_secret(secret)
        credential.expire_time.CopyFrom(create_timestamp(plus=LIFETIMES[credential.purpose]))
        await self._repository.credentials.insert_many([credential])
        return secret
