"""The token buckets and the concurrency limiter."""

import pytest

from drollery_core.errors import ThrottledError
from drollery_gateway.http.middleware.rate_limit import ConcurrencyLimiter, TokenBuckets


def test_a_token_bucket_refills_in_one_minute():
    buckets = TokenBuckets(1)
    buckets.consume("a", 0)

    with pytest.raises(ThrottledError):
        buckets.consume("a", 59)
    buckets.consume("a", 60)


def test_a_concurrency_limiter_releases_its_slot():
    limiter = ConcurrencyLimiter(1)

    for _ in range(2):
        with limiter, pytest.raises(ThrottledError), limiter:
            pass
