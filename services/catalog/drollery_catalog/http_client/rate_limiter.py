"""Limits the rate and concurrency of requests to each host."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from drollery_catalog.http_client.errors import RateLimitedError

MAX_CONCURRENT_REQUESTS = 2
MAX_PENDING_REQUESTS = 8
"""Further requests fail at once, so that a slow host cannot occupy every worker."""
MAX_WAIT_SECONDS = 5.0
MAX_RETRY_AFTER_SECONDS = 24 * 3600.0


@dataclass
class _HostState:
    semaphore: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(MAX_CONCURRENT_REQUESTS)
    )
    pending: int = 0
    ready_at: float = 0


class HostRateLimiter:
    def __init__(self, interval_seconds: float) -> None:
        self._interval = interval_seconds
        self._hosts: dict[str, _HostState] = {}

    @asynccontextmanager
    async def acquire(self, host: str) -> AsyncIterator[None]:
        state = self._get_state(host)
        if state.pending >= MAX_PENDING_REQUESTS:
            raise RateLimitedError(
                f"Other requests are waiting for {host}.", retry_after=MAX_WAIT_SECONDS
            )
        state.pending += 1
        try:
            async with state.semaphore:
                while (delay := state.ready_at - time.monotonic()) > 0:
                    if delay > MAX_WAIT_SECONDS + self._interval:
                        raise RateLimitedError(
                            f"{host} has asked Drollery to wait.", retry_after=delay
                        )
                    await asyncio.sleep(delay)
                state.ready_at = time.monotonic() + self._interval
                yield
        finally:
            state.pending -= 1

    def postpone(self, host: str, seconds: float) -> None:
        state = self._get_state(host)
        state.ready_at = max(state.ready_at, time.monotonic() + seconds)

    def _get_state(self, host: str) -> _HostState:
        if host not in self._hosts:
            now = time.monotonic()
            self._hosts = {n: h for n, h in self._hosts.items() if h.pending or h.ready_at > now}
            self._hosts[host] = _HostState()
        return self._hosts[host]


def parse_retry_after(header: str) -> float:
    """Convert a Retry-After value, a number of seconds or a date, to seconds from now."""
    try:
        if header.isdecimal():
            return min(float(header), MAX_RETRY_AFTER_SECONDS)
        date = parsedate_to_datetime(header)
    except ValueError, OverflowError:
        return 0
    delay = date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)
    return min(max(delay.total_seconds(), 0), MAX_RETRY_AFTER_SECONDS)
