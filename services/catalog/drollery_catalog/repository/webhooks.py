"""Webhooks and their deliveries."""

from datetime import UTC, datetime, timedelta

from drollery_core.proto.serialization import message_to_dict
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs import webhooks_pb2 as pb

DELIVERY_RETENTION = timedelta(days=30)


class WebhookRepository:
    def __init__(self, database: MongoDatabase) -> None:
        self._webhooks = database.get_collection("webhooks", pb.Webhook)
        self._deliveries = database.get_collection("deliveries", pb.Delivery)
        self._run_transaction = database.run_transaction
        self.get_webhook, self.insert_webhooks = self._webhooks.get, self._webhooks.insert_many
        self.insert_deliveries = self._deliveries.insert_many

    async def create_indexes(self) -> None:
        await self._webhooks.create_index("museum", "_id")
        await self._webhooks.create_index("enabled", "due_time")
        await self._deliveries.create_index("webhook", "_id")
        await self._deliveries.create_ttl_index("create_time", DELIVERY_RETENTION)

    async def list_webhooks(self, museum_id: str) -> list[pb.Webhook]:
        return await self._webhooks.find({"museum": museum_id}, order=["_id"])

    async def list_due_webhooks(self) -> list[pb.Webhook]:
        return await self._webhooks.find({"enabled": True, "due_time": {"$lte": datetime.now(UTC)}})

    async def acquire_lease(self, webhook_id: str, duration: timedelta) -> pb.Webhook | None:
        """If the webhook is due, postpone it by `duration` and return it."""
        now = datetime.now(UTC)
        due = {"_id": webhook_id, "enabled": True, "due_time": {"$lte": now}}
        if await self._webhooks.update(due, {"$set": {"due_time": now + duration}}):
            return await self._webhooks.find_one({"_id": webhook_id})
        return None

    async def update_webhook(
        self, webhook_id: str, delay: timedelta | None, **fields: object
    ) -> None:
        """Set `fields` and, unless `delay` is None, make the webhook due after `delay`."""
        if delay is not None:
            fields["due_time"] = datetime.now(UTC) + delay
        await self._webhooks.update({"_id": webhook_id}, {"$set": fields})

    async def delete_webhook(self, webhook_id: str) -> None:
        await self._webhooks.delete({"_id": webhook_id})
        await self._deliveries.delete({"webhook": webhook_id})

    async def move_cursor(self, webhook: pb.Webhook, cursor: str, **fields: str) -> int:
        """Set `cursor` and `fields`. Return 0 if another replica has already moved the cursor."""
        unchanged = {"_id": webhook.id, "cursor": webhook.cursor}
        return await self._webhooks.update(unchanged, {"$set": {"cursor": cursor, **fields}})

    async def enqueue_delivery(
        self, webhook: pb.Webhook, cursor: str, delivery: pb.Delivery
    ) -> None:
        async def insert_delivery() -> None:
            if await self.move_cursor(webhook, cursor, pending=delivery.id):
                await self.insert_deliveries([delivery])

        await self._run_transaction(insert_delivery)

    async def find_delivery(self, delivery_id: str) -> pb.Delivery | None:
        return await self._deliveries.find_one({"_id": delivery_id})

    async def list_deliveries(
        self, request: pb.ListWebhookDeliveriesRequest
    ) -> tuple[list[pb.Delivery], str]:
        size, token = request.page_size, request.page_token
        return await self._deliveries.find_page(
            {"webhook": request.webhook}, size, token, order="-_id"
        )

    async def list_undelivered(self, museum_id: str) -> list[pb.Delivery]:
        webhook_ids = [webhook.id for webhook in await self.list_webhooks(museum_id)]
        query = {"webhook": {"$in": webhook_ids}, "type": "feed.changed", "body": {"$ne": b""}}
        return await self._deliveries.find(query)

    async def save_attempt(self, delivery: pb.Delivery) -> None:
        fields = message_to_dict(delivery, internal=True)
        del fields["id"]
        if delivery.body:  # An erasure may have changed the stored body during the attempt.
            del fields["body"]
        await self._deliveries.update({"_id": delivery.id}, {"$set": fields})

    async def replace_body(self, delivery: pb.Delivery, body: bytes) -> None:
        unchanged = {"_id": delivery.id, "body": delivery.body}
        await self._deliveries.update(unchanged, {"$set": {"body": body}})
