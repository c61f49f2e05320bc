"""Delivers the change feed to each webhook from its own cursor, in one asyncio task per webhook."""

import asyncio
from dataclasses import dataclass, field
from datetime import timedelta

from drollery_catalog.http_client.client import ExternalHttpClient
from drollery_catalog.publishing.webhooks.delivery import create_delivery, send_delivery
from drollery_catalog.repository.webhooks import WebhookRepository
from drollery_catalog.servicers.feed import FeedServicer
from drollery_core.auth.context import use_caller
from drollery_core.errors import GoneError
from drollery_core.proto.serialization import message_to_dict
from drollery_core.runtime.logging import log
from drollery_core.runtime.retry import retry_on_transient_error
from drollery_core.stubs import webhooks_pb2 as pb
from drollery_core.stubs.api_pb2 import ROLE_CURATOR, Caller
from drollery_core.stubs.feed_pb2 import ReadFeedRequest

POLL_INTERVAL = timedelta(seconds=1)
LEASE_DURATION = timedelta(minutes=1)
"""How long other replicas skip a webhook that one replica is processing."""
MAX_ENTRIES_PER_DELIVERY = 20


@dataclass
class WebhookDispatcher:
    repository: WebhookRepository
    feed: FeedServicer
    http_client: ExternalHttpClient
    _tasks: dict[str, asyncio.Task[None]] = field(default_factory=dict)

    async def dispatch_due_webhooks(self) -> None:
        self._tasks = {id_: task for id_, task in self._tasks.items() if not task.done()}
        for webhook in await self.repository.list_due_webhooks():
            if webhook.id not in self._tasks:
                self._tasks[webhook.id] = asyncio.create_task(self._process_while_due(webhook.id))

    async def stop(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    async def _process_while_due(self, webhook_id: str) -> None:
        try:
            while webhook := await self.repository.acquire_lease(webhook_id, LEASE_DURATION):
                delay, fields = await self._process_webhook(webhook)
                await self.repository.update_webhook(webhook_id, delay, **fields)
        except Exception:
            log.exception("webhook dispatch failed", webhook=webhook_id)

    async def _process_webhook(
        self, webhook: pb.Webhook
    ) -> tuple[timedelta | None, dict[str, object]]:
        """Attempt the pending delivery, or enqueue the next. Return a delay and changed fields."""
        delivery = await self.repository.find_delivery(webhook.pending)
        if not delivery or delivery.state == pb.DELIVERY_STATE_DELIVERED:
            try:
                return timedelta() if await self._enqueue_changes(webhook) else POLL_INTERVAL, {}
            except GoneError:
                error = (
                    "The webhook was disabled for so long that its cursor expired. Create another."
                )
                return None, {"enabled": False, "error": error}
        delay = await send_delivery(self.http_client, webhook, delivery)
        await self.repository.save_attempt(delivery)
        disabled = {"enabled": False} if delivery.state == pb.DELIVERY_STATE_FAILED else {}
        return delay, {**disabled, "error": delivery.error}

    async def _enqueue_changes(self, webhook: pb.Webhook) -> bool:
        """Create a delivery from the next page of the feed. Return whether work remains."""
        request = ReadFeedRequest(cursor=webhook.cursor, page_size=MAX_ENTRIES_PER_DELIVERY)
        caller = Caller(museum=webhook.museum, role=ROLE_CURATOR, origin=webhook.origin)
        with use_caller(caller):
            feed = await retry_on_transient_error(lambda: self.feed.ReadFeed(request, caller))
        if not feed.entries:
            await self.repository.move_cursor(webhook, feed.cursor)
            return feed.more
        delivery = create_delivery(webhook, "feed.changed", message_to_dict(feed))
        await self.repository.enqueue_delivery(webhook, feed.cursor, delivery)
        return True
