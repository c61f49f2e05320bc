"""The features service's MongoDB collections and queries."""

from collections.abc import Sequence

from drollery_core.storage.mongo import MongoDatabase, Row
from drollery_core.stubs.features_pb2 import Blocks, Composition, Description
from drollery_core.stubs.records_pb2 import Page


class FeatureRepository:
    """`descriptions` and `blocks` are keyed by page id, and `compositions` by picture id."""

    def __init__(self, database: MongoDatabase) -> None:
        self.descriptions = database.get_collection("descriptions", Description)
        self.compositions = database.get_collection("compositions", Composition)
        self.blocks = database.get_collection("blocks", Blocks)

    async def create_indexes(self) -> None:
        await self.compositions.create_index("page")

    async def get_description(self, page_id: str) -> Description:
        """Return the page's description, or an empty one if none is stored."""
        return await self.descriptions.find_one({"_id": page_id}) or Description()

    async def find_descriptions(self, page_ids: list[str]) -> list[Description]:
        return await self.descriptions.find({"_id": {"$in": page_ids}}) if page_ids else []

    async def list_descriptions(self, page_size: int, token: str) -> tuple[list[Description], str]:
        return await self.descriptions.find_page({}, page_size, token)

    async def find_outdated_pages(self, models: list[str]) -> list[Row]:
        """Return one row (`museum`, `pages`) per document with pictures that lack a model."""
        lacks_model = {"$elemMatch": {"descriptors.model": {"$not": {"$all": models}}}}
        group = {"_id": "$document", "museum": {"$first": "$museum"}, "pages": {"$push": "$_id"}}
        return await self.descriptions.aggregate(
            {"$match": {"pictures": lacks_model}}, {"$group": group}
        )

    async def find_compositions(self, picture_ids: Sequence[str], model: str) -> list[Composition]:
        return await self.compositions.find({"_id": {"$in": picture_ids}, "model": model})

    async def delete_outdated_compositions(self, page: Page) -> None:
        picture_ids = [picture.id for picture in (*page.pictures, *page.objects)]
        outdated = [{"_id": {"$nin": picture_ids}}, {"pyramid": {"$ne": page.pyramid}}]
        await self.compositions.delete({"page": page.id, "$or": outdated})

    async def find_blocks(self, page_id: str) -> Blocks | None:
        return await self.blocks.find_one({"_id": page_id})

    async def delete_blocks(self, page_id: str) -> None:
        await self.blocks.delete({"_id": page_id})
