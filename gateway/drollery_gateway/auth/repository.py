"""The collections, indexes and queries of museums, accounts and their credentials.

`secret_hash` is the SHA-256 of a token, link, invitation or key, whose secret is never stored.
"""

import asyncio
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from drollery_core.errors import NotFoundError
from drollery_core.storage.migrations import create_record_migration, run_migrations
from drollery_core.storage.mongo import MongoDatabase, Row
from drollery_core.stubs.accounts_pb2 import Account, Attempt, Credential, Museum
from drollery_core.stubs.api_pb2 import ROLE_OPERATOR, Caller
from drollery_core.stubs.keys_pb2 import Key
from drollery_core.stubs.members_pb2 import Invitation
from drollery_core.stubs.providers_pb2 import Errand as LoginState
from drollery_core.stubs.providers_pb2 import ProviderGrant

LOGIN_ATTEMPT_WINDOW = timedelta(minutes=5)
REINSTATEMENT_PERIOD = timedelta(days=90)
GRANT_RETENTION = timedelta(days=30)
_HAS_IDENTITY = {"identity": {"$gt": ""}}
_IS_UNREVOKED = {"digest": {"$gt": ""}}


class AuthRepository:
    """Callers use a collection directly only to get, insert or replace a whole record."""

    def __init__(self, database: MongoDatabase) -> None:
        self._database = database
        self.run_transaction = database.run_transaction
        self.museums = database.get_collection("museums", Museum)
        self.accounts = database.get_collection("accounts", Account)
        self.withdrawn_accounts = database.get_collection("withdrawn_accounts", Account)
        self.invitations = database.get_collection("invitations", Invitation)
        self.keys = database.get_collection("keys", Key)
        self.credentials = database.get_collection("credentials", Credential)
        self.grants = database.get_collection("grants", ProviderGrant)
        self.login_attempts = database.get_collection("attempts", Attempt)
        self.login_states = database.get_collection("errands", LoginState)

    async def create_indexes(self) -> None:
        await self.accounts.create_index("username", unique=True)
        await self.accounts.create_index("identity", unique=True, only=_HAS_IDENTITY)
        for collection in (self.accounts, self.withdrawn_accounts, self.invitations, self.keys):
            await collection.create_index("museum")
        for expiring in (self.invitations, self.credentials, self.login_states):
            await expiring.create_ttl_index("expire_time", timedelta())
        await self.withdrawn_accounts.create_ttl_index("withdraw_time", REINSTATEMENT_PERIOD)
        await self.invitations.create_index("digest")
        await self.invitations.create_index("maker")
        await self.keys.create_index("digest")
        await self.credentials.create_index("account")
        await self.credentials.create_index("maker")
        await self.grants.create_ttl_index("confirm_time", GRANT_RETENTION)
        await self.login_attempts.create_ttl_index("create_time", LOGIN_ATTEMPT_WINDOW)
        await self.login_attempts.create_index("counters")

    async def migrate(self) -> None:
        async def set_flag(account: Account) -> None:
            await self.update_account(account.id, single_sign_on=True)

        flags = create_record_migration("single-sign-on", self.accounts, _HAS_IDENTITY, set_flag)
        await run_migrations(self._database, [flags])

    async def list_museums(self) -> list[Museum]:
        return await self.museums.find({}, order=["name"])

    async def rename_museum(self, museum_id: str, name: str) -> None:
        await self.museums.update({"_id": museum_id}, {"$set": {"name": name}})

    async def lock_museum(self, museum_id: str) -> None:
        """Write to the museum, so that concurrent transactions on its members conflict."""
        await self.museums.update({"_id": museum_id}, {"$inc": {"revision": 1}})

    async def find_account(self, account_id: str) -> Account | None:
        return await self.accounts.find_one({"_id": account_id})

    async def find_account_by_username(self, username: str) -> Account | None:
        return await self.accounts.find_one({"username": username})

    async def find_account_by_identity(self, identity: str) -> Account | None:
        return await self.accounts.find_one({"identity": {"$eq": identity, "$gt": ""}})

    async def get_administered_account(self, account_id: str, caller: Caller) -> Account:
        return await self.accounts.get(account_id, **_build_museum_filter(caller))

    async def list_accounts(self, museum_id: str, *, withdrawn: bool = False) -> list[Account]:
        collection = self.withdrawn_accounts if withdrawn else self.accounts
        return await collection.find({"museum": museum_id}, order=["username"])

    async def has_other_administrator(self, account: Account) -> bool:
        query = {"museum": account.museum, "role": {"$in": ["administrator", "operator"]}}
        return bool(await self.accounts.find_one(query | {"_id": {"$ne": account.id}}))

    async def update_account(self, account_id: str, **fields: object) -> None:
        await self.accounts.update({"_id": account_id}, {"$set": fields})

    async def move_to_withdrawn(self, account: Account) -> None:
        await self.accounts.delete({"_id": account.id})
        await self.withdrawn_accounts.upsert(account)

    async def pop_withdrawn_account(self, account_id: str, caller: Caller) -> Account | None:
        query = {"_id": account_id} | _build_museum_filter(caller)
        if account := await self.withdrawn_accounts.find_one(query):
            await self.withdrawn_accounts.delete(query)
        return account

    async def find_owners(self, owner_ids: Iterable[str]) -> list[Account | Key]:
        query = {"_id": {"$in": list(owner_ids)}}
        accounts, withdrawn_accounts, keys = await asyncio.gather(
            self.accounts.find(query), self.withdrawn_accounts.find(query), self.keys.find(query)
        )
        return [*accounts, *withdrawn_accounts, *keys]

    async def get_invitation(self, secret_hash: str) -> Invitation:
        query = _build_unexpired_query(digest=secret_hash)
        if invitation := await self.invitations.find_one(query):
            return invitation
        raise NotFoundError("This invitation has been used or revoked, or has expired.")

    async def list_invitations(self, museum_id: str) -> list[Invitation]:
        return await self.invitations.find(_build_unexpired_query(museum=museum_id), order=["_id"])

    async def revoke_invitation(self, invitation_id: str, caller: Caller) -> None:
        if not await self.invitations.delete({"_id": invitation_id} | _build_museum_filter(caller)):
            raise self.invitations.create_not_found_error(invitation_id)

    async def pop_invitation(self, secret_hash: str) -> Invitation:
        invitation = await self.get_invitation(secret_hash)
        await self.invitations.delete({"_id": invitation.id})
        return invitation

    async def use_key(self, secret_hash: str) -> Key | None:
        """Find an API key, and update its `use_time` at most once a minute."""
        key, now = await self.keys.find_one({"digest": secret_hash}), datetime.now(UTC)
        if key and now - key.use_time.ToDatetime(UTC) > timedelta(minutes=1):
            await self.keys.update({"_id": key.id}, {"$set": {"use_time": now}})
        return key

    async def list_keys(self, museum_id: str) -> list[Key]:
        return await self.keys.find({"museum": museum_id} | _IS_UNREVOKED, order=["_id"])

    async def revoke_key(self, key_id: str, caller: Caller) -> None:
        query = {"_id": key_id} | _build_museum_filter(caller) | _IS_UNREVOKED
        if not await self.keys.update(query, {"$set": {"digest": ""}}):
            raise self.keys.create_not_found_error(key_id)

    async def find_credential(self, secret_hash: str) -> Credential | None:
        return await self.credentials.find_one(_build_unexpired_query(_id=secret_hash))

    async def revoke_credential(self, secret_hash: str) -> bool:
        return bool(await self.credentials.delete({"_id": secret_hash}))

    async def revoke_other_credentials(self, account_id: str, secret_hash: str) -> None:
        await self.credentials.delete({"account": account_id, "_id": {"$ne": secret_hash}})

    async def revoke_all_credentials(self, account_id: str) -> None:
        await self.credentials.delete({"account": account_id})
        await self.delete_grant(account_id)

    async def revoke_links_created_by(self, account_id: str) -> None:
        """Revoke the invitations and recovery links that an administrator created."""
        await self.invitations.delete({"maker": account_id})
        await self.credentials.delete({"maker": account_id})

    async def count_recent_login_attempts(self, counter: str) -> int:
        is_recent = {"create_time": {"$gt": datetime.now(UTC) - LOGIN_ATTEMPT_WINDOW}}
        return await self.login_attempts.count({"counters": counter} | is_recent)

    async def delete_login_attempt(self, attempt_id: str) -> None:
        await self.login_attempts.delete({"_id": attempt_id})

    async def pop_login_state(self, secret_hash: str) -> LoginState | None:
        query = _build_unexpired_query(_id=secret_hash)
        login_state = await self.login_states.find_one(query)
        return login_state if login_state and await self.login_states.delete(query) else None

    async def find_grant(self, account_id: str) -> ProviderGrant | None:
        return await self.grants.find_one({"_id": account_id})

    async def delete_grant(self, account_id: str, **expected_fields: str) -> None:
        await self.grants.delete({"_id": account_id} | expected_fields)

    async def schedule_grant_refresh(self, account_id: str) -> None:
        is_due = {"next_refresh_time": datetime.now(UTC)}
        await self.grants.update({"_id": account_id, "refreshing": False}, {"$set": is_due})

    async def acquire_grant_lease(self, grant: ProviderGrant, duration: timedelta) -> bool:
        now = datetime.now(UTC)
        query = {"_id": grant.id, "refresh_token": grant.refresh_token}
        lease = {"$set": {"refreshing": True, "next_refresh_time": now + duration}}
        return bool(await self.grants.update(query | {"next_refresh_time": {"$lte": now}}, lease))

    async def release_grant_lease(self, grant: ProviderGrant, **fields: object) -> None:
        """Set `fields` too. Does nothing if a sign-in has replaced the refresh token."""
        query = {"_id": grant.id, "refresh_token": grant.refresh_token}
        await self.grants.update(query, {"$set": {"refreshing": False} | fields})


def _build_museum_filter(caller: Caller) -> Row:
    """Limit a query to the museums that `caller` administers."""
    return {} if caller.role == ROLE_OPERATOR else {"museum": caller.museum}


def _build_unexpired_query(**query: str) -> Row:
    """MongoDB's TTL monitor deletes expired records only once a minute."""
    return query | {"expire_time": {"$gt": datetime.now(UTC)}}
