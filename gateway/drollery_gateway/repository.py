"""Queries on the dead letters of all services. The gateway's collections are in `auth`."""

from drollery_core.messaging.dead_letters import get_dead_letters
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.status_pb2 import ParkedWork


class DeadLetterRepository:
    def __init__(self, database: MongoDatabase) -> None:
        self._collection = get_dead_letters(database)

    async def create_indexes(self) -> None:
        await self._collection.create_index("museum", "_id")

    async def count(self, museum_id: str) -> int:
        return await self._collection.count({"museum": museum_id})

    async def find_page(
        self, museum_id: str, size: int, token: str
    ) -> tuple[list[ParkedWork], str]:
        return await self._collection.find_page({"museum": museum_id}, size, token)

    async def request_retry(self, museum_id: str, dead_letter_id: str) -> None:
        query = {"_id": dead_letter_id, "museum": museum_id}
        if not await self._collection.update(query, {"$set": {"retrying": True}}):
            raise self._collection.create_not_found_error(dead_letter_id)
