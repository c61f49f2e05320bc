"""WebhookService."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from google.protobuf.empty_pb2 import Empty

from drollery_catalog.http_client.client import ExternalHttpClient
from drollery_catalog.http_client.ssrf_guard import parse_http_url
from drollery_catalog.publishing.webhooks.delivery import (
    create_delivery,
    format_secret,
    send_delivery,
)
from drollery_catalog.repository.webhooks import WebhookRepository
from drollery_catalog.servicers.feed import FeedServicer
from drollery_core.domain.ids import create_id
from drollery_core.errors import TooLargeError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs import webhooks_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.feed_pb2 import ReadFeedRequest
from drollery_core.stubs.webhooks_pb2_grpc import WebhookServiceServicer

MAX_WEBHOOKS_PER_MUSEUM = 20


@dataclass(frozen=True)
class WebhookServicer(WebhookServiceServicer):
    repository: WebhookRepository
    feed: FeedServicer
    http_client: ExternalHttpClient

    async def CreateWebhook(self, request: pb.CreateWebhookRequest, caller: Caller) -> pb.Webhook:
        if len(await self.repository.list_webhooks(caller.museum)) >= MAX_WEBHOOKS_PER_MUSEUM:
            raise TooLargeError(f"A museum may have {MAX_WEBHOOKS_PER_MUSEUM} webhooks at most.")
        webhook = pb.Webhook(
            id=create_id(),
            url=str(parse_http_url(request.url)),
            enabled=True,
            due_time=create_timestamp(),
            create_time=create_timestamp(),
            museum=caller.museum,
            origin=caller.origin,
            key=secrets.token_bytes(32),
        )
        if not request.from_start:
            webhook.cursor = (
                await self.feed.ReadFeed(ReadFeedRequest(from_now=True), caller)
            ).cursor
        await self.repository.insert_webhooks([webhook])
        webhook.secret = format_secret(webhook.key)
        return webhook

    async def ListWebhooks(
        self, request: pb.ListWebhooksRequest, caller: Caller
    ) -> pb.ListWebhooksResponse:
        return pb.ListWebhooksResponse(webhooks=await self.repository.list_webhooks(caller.museum))

    async def UpdateWebhook(self, request: pb.UpdateWebhookRequest, caller: Caller) -> pb.Webhook:
        webhook = await self.repository.get_webhook(request.webhook, museum=caller.museum)
        fields: dict[str, object] = {}
        if request.HasField("url"):
            fields["url"] = str(parse_http_url(request.url))
        if request.HasField("enabled"):
            fields["enabled"] = request.enabled
        await self.repository.update_webhook(webhook.id, timedelta(), **fields)
        return await self.repository.get_webhook(webhook.id)

    async def DeleteWebhook(self, request: pb.WebhookRequest, caller: Caller) -> Empty:
        webhook = await self.repository.get_webhook(request.webhook, museum=caller.museum)
        await self.repository.delete_webhook(webhook.id)
        return Empty()

    async def TestWebhook(self, request: pb.WebhookRequest, caller: Caller) -> pb.Delivery:
        webhook = await self.repository.get_webhook(request.webhook, museum=caller.museum)
        delivery = create_delivery(webhook, "webhook.test", {"webhook": webhook.id})
        await send_delivery(self.http_client, webhook, delivery)
        if delivery.error:
            delivery.state = pb.DELIVERY_STATE_FAILED
        await self.repository.insert_deliveries([delivery])
        return delivery

    async def ListWebhookDeliveries(
        self, request: pb.ListWebhookDeliveriesRequest, caller: Caller
    ) -> pb.ListWebhookDeliveriesResponse:
        await self.repository.get_webhook(
            request.webhook, museum=caller.museum
        )  # Checks ownership.
        deliveries, token = await self.repository.list_deliveries(request)
        return pb.ListWebhookDeliveriesResponse(deliveries=deliveries, next_page_token=token)
