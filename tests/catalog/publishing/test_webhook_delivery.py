"""The retry schedule of webhook deliveries."""

from drollery_catalog.http_client.errors import RemoteError, TransientRemoteError
from drollery_catalog.publishing.webhooks.delivery import RETRY_DELAYS_SECONDS, record_failure
from drollery_core.stubs.webhooks_pb2 import DELIVERY_STATE_FAILED, Delivery


def test_retry_delays_span_three_days_and_honour_retry_after():
    delays = [
        record_failure(Delivery(attempts=n), RemoteError(""))
        for n in range(len(RETRY_DELAYS_SECONDS))
    ]
    assert delays[0].total_seconds() <= 6
    assert 2.4 < sum(delay.total_seconds() for delay in delays) / 86400 < 3.8
    assert (
        record_failure(Delivery(), TransientRemoteError("", retry_after=900)).total_seconds() == 900
    )
    last = Delivery(attempts=len(RETRY_DELAYS_SECONDS))
    record_failure(last, RemoteError(""))
    assert last.state == DELIVERY_STATE_FAILED
