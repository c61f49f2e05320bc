"""Revalidates accounts at their identity provider, with the refresh token of their last sign-in."""

import asyncio
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from drollery_core.domain.ids import create_id
from drollery_core.errors import UnauthenticatedError, UnavailableError
from drollery_core.stubs.providers_pb2 import ProviderGrant
from drollery_gateway.auth.oidc_client import Authentication, OidcClient
from drollery_gateway.auth.repository import AuthRepository

REFRESH_INTERVAL = timedelta(minutes=5)
RECENT_CONFIRMATION = timedelta(minutes=15)
REFRESH_LEASE = timedelta(minutes=1)
"""How long one request has to refresh a grant. It is also the delay after a failed refresh."""
POLL_SECONDS = 0.1


def get_confirmation_age(grant: ProviderGrant) -> timedelta:
    return datetime.now(UTC) - grant.confirm_time.ToDatetime(UTC)


class GrantValidator:
    """A grant is valid for `max_age` after its provider last confirmed it."""

    def __init__(
        self, repository: AuthRepository, clients: Mapping[str, OidcClient], max_age: timedelta
    ) -> None:
        self._repository, self._clients, self._max_age = repository, clients, max_age

    async def record_sign_in(
        self, account_id: str, provider_name: str, authentication: Authentication
    ) -> None:
        async def store_grant() -> None:
            previous_grant = await self._repository.find_grant(account_id)
            grant = ProviderGrant(
                id=account_id,
                generation=previous_grant.generation if previous_grant else create_id(),
                provider=provider_name,
                subject=authentication.claims["sub"],
                **_build_confirmation(authentication.refresh_token),
            )
            await self._repository.grants.upsert(grant)

        await self._repository.run_transaction(store_grant)

    async def find_valid_grant(
        self, account_id: str, *, force_refresh: bool = False
    ) -> ProviderGrant | None:
        """Return the account's grant, after refreshing it if that is due or forced."""
        if force_refresh:
            await self._repository.schedule_grant_refresh(account_id)
        while grant := await self._repository.find_grant(account_id):
            age = get_confirmation_age(grant)
            if grant.next_refresh_time.ToDatetime(UTC) > datetime.now(UTC):
                if grant.refreshing and (force_refresh or age > 2 * REFRESH_INTERVAL):
                    await asyncio.sleep(POLL_SECONDS)
                    continue
            elif grant.refresh_token and grant.provider in self._clients:
                # A cancelled request must not lose a rotated refresh token.
                await asyncio.shield(self._refresh_grant(grant))
                continue
            return grant if age <= self._max_age else None
        return None

    async def _refresh_grant(self, grant: ProviderGrant) -> None:
        """Acquire a lease first, because a provider revokes a refresh token that is used twice."""
        if not await self._repository.acquire_grant_lease(grant, REFRESH_LEASE):
            return
        client = self._clients[grant.provider]
        try:
            refresh_token = await client.refresh_grant(grant.refresh_token, grant.subject)
        except UnauthenticatedError:
            await self._repository.delete_grant(grant.id, refresh_token=grant.refresh_token)
        except UnavailableError:
            await self._repository.release_grant_lease(grant)
        else:
            await self._repository.release_grant_lease(grant, **_build_confirmation(refresh_token))


def _build_confirmation(token: str) -> dict[str, Any]:
    now = datetime.now(UTC)
    due_time = now + REFRESH_INTERVAL
    return {"refresh_token": token, "confirm_time": now, "next_refresh_time": due_time}
