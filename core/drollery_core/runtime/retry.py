"""Detection and retries of transient errors."""

import errno
from collections.abc import Awaitable, Callable

import nats.errors
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_exponential

from drollery_core.errors import StorageFullError, UnavailableError
from drollery_core.runtime import metrics
from drollery_core.runtime.logging import log
from drollery_core.storage.disk_space import measure_temporary_disk
from drollery_core.storage.mongo import is_database_full, is_transient_mongo_error

BACKOFF = wait_exponential(multiplier=0.05, exp_base=1.5, max=2)
LOG_DELAY_SECONDS, LOG_INTERVAL_SECONDS = 5.0, 60
"""Logging every attempt would fill a disk that is already short of space."""


def is_transient_error(error: BaseException) -> bool:
    is_unavailable = isinstance(error, UnavailableError | nats.errors.Error)
    return is_unavailable or _is_out_of_space(error) or is_transient_mongo_error(error)


def convert_transient_error(error: BaseException) -> UnavailableError:
    """Return the error to show a user for a transient `error`."""
    if _is_out_of_space(error):
        return StorageFullError("The disk is full. Free some space on it.")
    cause = "The database" if is_transient_mongo_error(error) else "The event queue"
    if (disk := measure_temporary_disk()).is_full:
        return StorageFullError(f"{cause} is unavailable. {disk.describe_shortage()}")
    return UnavailableError(f"{cause} is unavailable. Retry the request.")


def _is_out_of_space(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return is_database_full(error)


async def retry_on_transient_error[T](operation: Callable[[], Awaitable[T]]) -> T:
    """Call `operation` with exponential backoff until it returns or raises another error."""
    next_log_seconds = LOG_DELAY_SECONDS

    def record_failure(state: RetryCallState) -> None:
        nonlocal next_log_seconds
        error = state.outcome and state.outcome.exception()
        metrics.transient_errors.labels(type(error).__name__).inc()
        if state.idle_for >= next_log_seconds:
            next_log_seconds = state.idle_for + LOG_INTERVAL_SECONDS
            log.warning("retrying after a transient error", error=repr(error))

    is_transient = retry_if_exception(is_transient_error)
    async for attempt in AsyncRetrying(
        retry=is_transient, wait=BACKOFF, before_sleep=record_failure
    ):
        with attempt:
            result = await operation()
    return result
