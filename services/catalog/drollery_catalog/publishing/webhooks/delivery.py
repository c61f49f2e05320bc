"""Creates, signs and sends deliveries as specified by Standard Webhooks 1.0."""

import hmac
import random
import zlib
from base64 import b64encode
from datetime import timedelta
from http import HTTPStatus

import orjson

from drollery_catalog.http_client.client import ExternalHttpClient
from drollery_catalog.http_client.errors import RateLimitedError, RemoteError, TransientRemoteError
from drollery_catalog.publishing.streaming import Json
from drollery_core.domain.ids import create_id
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs import webhooks_pb2 as pb

RETRY_DELAYS_SECONDS = (5, 60, 300, 1800, *(hours * 3600 for hours in (2, 5, 10, 14, 20, 24)))


def format_secret(key: bytes) -> str:
    return f"whsec_{b64encode(key).decode()}"


def create_delivery(webhook: pb.Webhook, event_type: str, data: Json) -> pb.Delivery:
    now = create_timestamp()
    body = orjson.dumps({"type": event_type, "timestamp": now.ToJsonString(), "data": data})
    return pb.Delivery(
        id=f"msg_{create_id()}",
        webhook=webhook.id,
        type=event_type,
        state=pb.DELIVERY_STATE_PENDING,
        create_time=now,
        body=zlib.compress(body),
    )


async def send_delivery(
    http_client: ExternalHttpClient, webhook: pb.Webhook, delivery: pb.Delivery
) -> timedelta:
    """Send `delivery` and record the result in it. Return the delay before the next attempt."""
    body, now = zlib.decompress(delivery.body), create_timestamp()
    signature = hmac.digest(webhook.key, f"{delivery.id}.{now.seconds}.".encode() + body, "sha256")
    headers = {
        "Content-Type": "application/json",
        "webhook-id": delivery.id,
        "webhook-timestamp": str(now.seconds),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
    delay = timedelta()
    try:
        delivery.status = await http_client.post(webhook.url, body, headers)
        delivery.state, delivery.error, delivery.body = pb.DELIVERY_STATE_DELIVERED, "", b""
    except RateLimitedError as error:
        delivery.error = str(error)
        return timedelta(seconds=error.retry_after)
    except RemoteError as error:
        delay = record_failure(delivery, error)
    delivery.attempts += 1
    delivery.attempt_time.CopyFrom(now)
    return delay


def record_failure(delivery: pb.Delivery, error: RemoteError) -> timedelta:
    """Record `error` in `delivery`, and return the retry delay, which has 20% jitter."""
    delivery.status, delivery.error = error.status, str(error)
    if error.status == HTTPStatus.GONE or delivery.attempts >= len(RETRY_DELAYS_SECONDS):
        delivery.state = pb.DELIVERY_STATE_FAILED
        return timedelta()
    delivery.state = pb.DELIVERY_STATE_PENDING
    retry_after = error.retry_after if isinstance(error, TransientRemoteError) else 0
    backoff = RETRY_DELAYS_SECONDS[delivery.attempts] * random.uniform(0.8, 1.2)
    return timedelta(seconds=max(min(retry_after, RETRY_DELAYS_SECONDS[-1]), backoff))


def redact_document(body: bytes, document_id: str) -> bytes | None:
    """Remove a document's entries from a compressed `body`. Return None if that changes nothing.

    The entry that reports the document's deletion remains, without its title.
    """
    original = zlib.decompress(body)
    message = orjson.loads(original)
    message["data"]["entries"] = [
        entry | {"label": ""} if entry["document"] == document_id else entry
        for entry in message["data"]["entries"]
        if entry["document"] != document_id or (entry["withdrawn"] and not entry["page"])
    ]
    redacted = orjson.dumps(message)
    return None if redacted == original else zlib.compress(redacted)
