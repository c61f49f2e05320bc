"""Sources: import plans that are run again on request or on a schedule."""

from datetime import UTC, datetime

from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.imports_pb2 import CatalogueSource, ImportPlan


class SourceRepository:
    def __init__(self, database: MongoDatabase) -> None:
        self._sources = database.get_collection("sources", CatalogueSource)
        self.get_source, self.save_source = self._sources.get, self._sources.upsert

    async def create_indexes(self) -> None:
        await self._sources.create_index("museum")
        await self._sources.create_index("next_time")

    async def find_by_plan(self, plan: ImportPlan, museum_id: str) -> CatalogueSource | None:
        query = {f"plan.{name}": getattr(plan, name) for name in ("url", "metadata_prefix", "set")}
        return await self._sources.find_one({"museum": museum_id} | query)

    async def count_sources(self, museum_id: str) -> int:
        return await self._sources.count({"museum": museum_id})

    async def list_sources(self, museum_id: str) -> list[CatalogueSource]:
        return await self._sources.find({"museum": museum_id})

    async def list_due_sources(self, source_id: str = "") -> list[CatalogueSource]:
        """Return the sources whose `next_time` has passed, limited to `source_id` if given."""
        id_filter = {"_id": source_id} if source_id else {}
        return await self._sources.find({"next_time": {"$lte": datetime.now(UTC)}, **id_filter})

    async def set_harvest_start(self, source_id: str, since: str) -> None:
        await self._sources.update({"_id": source_id}, {"$set": {"plan.since": since}})

    async def delete_source(self, source_id: str) -> None:
        await self._sources.delete({"_id": source_id})
