"""Errors of requests to external servers."""

from drollery_core.errors import InvalidError


class RemoteError(InvalidError):
    """A permanent failure: a retry would not help."""

    def __init__(self, message: str, *, status: int = 0, body_prefix: bytes = b"") -> None:
        super().__init__(message)
        self.status = status
        self.body_prefix = body_prefix


class TransientRemoteError(RemoteError):
    """A failure that a retry may resolve, after at least `retry_after` seconds."""

    def __init__(self, message: str, *, status: int = 0, retry_after: float = 0) -> None:
        super().__init__(message, status=status)
        self.retry_after = retry_after


class RateLimitedError(TransientRemoteError):
    """The local rate limiter sent no request, so this does not count as an attempt."""
