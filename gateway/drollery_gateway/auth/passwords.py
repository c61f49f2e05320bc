"""Password hashing with Argon2id, and throttling of failed sign-in attempts."""

import asyncio
import unicodedata

import argon2

from drollery_core.domain.ids import create_id
from drollery_core.errors import InvalidError, ThrottledError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs.accounts_pb2 import Attempt
from drollery_gateway.auth.repository import AuthRepository
from drollery_gateway.auth.tokens import hash_secret

MIN_LENGTH = 10
# Two passes over 32 MiB. OWASP recommends at least 19 MiB.
_HASHER = argon2.PasswordHasher(time_cost=2, memory_cost=32 * 1024, parallelism=2)


def get_login_attempt_limits(username: str, address: str, device: str) -> dict[str, int]:
    """Return the maximum number of failed attempts for each counter that applies.

    A known device has its own counter, so that an attacker cannot lock its user out.
    """
    if device:
        return {f"device {hash_secret(device)}": 10}
    username_hash = hash_secret(username)  # People type their password into the wrong field.
    return {f"{username_hash} at {address}": 10, username_hash: 100, address: 300}


class PasswordChecker:
    def __init__(self, repository: AuthRepository) -> None:
        self._repository = repository
        self._semaphore = asyncio.Semaphore(2)

    async def hash(self, password: str) -> str:
        if len(password) < MIN_LENGTH:
            raise InvalidError(f"A password needs at least {MIN_LENGTH} characters.")
        async with self._semaphore:
            return await asyncio.to_thread(_HASHER.hash, unicodedata.normalize("NFKC", password))

    async def verify(self, password: str, password_hash: str, limits: dict[str, int]) -> bool:
        """`password_hash` is empty if the account does not exist or has no password."""
        attempt = Attempt(id=create_id(), counters=limits, create_time=create_timestamp())
        await self._repository.login_attempts.insert_many([attempt])
        for counter, max_attempts in limits.items():
            if await self._repository.count_recent_login_attempts(counter) > max_attempts:
                await self._repository.delete_login_attempt(attempt.id)
                raise ThrottledError("Too many wrong passwords. Try again in five minutes.")
        async with self._semaphore:
            is_correct = await asyncio.to_thread(_verify_password, password, password_hash)
        if is_correct:
            await self._repository.delete_login_attempt(attempt.id)
        return is_correct


def _verify_password(password: str, password_hash: str) -> bool:
    password = unicodedata.normalize("NFKC", password)
    if not password_hash:
        _HASHER.hash(password)  # So that the response time does not reveal which accounts exist.
        return False
    try:
        return _HASHER.verify(password_hash, password)
    except argon2.exceptions.VerificationError:
        return False
