"""The last catalogue record of each document, and the remote image of each imported page."""

from collections.abc import Iterable

from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.imports_pb2 import FetchedImage, SourceRecord


class RecordRepository:
    """A source record's id is its document's id."""

    def __init__(self, database: MongoDatabase) -> None:
        self._records = database.get_collection("records", SourceRecord)
        self._images = database.get_collection("fetched", FetchedImage)
        self.save_record, self.save_image = self._records.upsert, self._images.upsert

    async def create_indexes(self) -> None:
        await self._records.create_index("museum", "identifier", "_id")
        await self._records.create_index("museum", "claims.identifier")
        await self._records.create_index("museum", "erased_claims")
        await self._images.create_index("page")

    async def find_record(self, document_id: str) -> SourceRecord | None:
        return await self._records.find_one({"_id": document_id})

    async def find_by_document_ids(self, document_ids: list[str]) -> dict[str, SourceRecord]:
        records = await self._records.find({"_id": {"$in": document_ids}})
        return {record.id: record for record in records}

    async def find_by_identifiers(
        self, identifiers: Iterable[str], museum_id: str
    ) -> list[SourceRecord]:
        """Return the records that have one of `identifiers`, the newest document first."""
        condition = {"$in": list(identifiers)}
        queries = [
            {"museum": museum_id, key: condition} for key in ("identifier", "claims.identifier")
        ]
        return sorted(await self._records.find({"$or": queries}), key=lambda r: r.id, reverse=True)

    async def has_erased_claim(self, hashes: list[str], museum_id: str) -> bool:
        query = {"museum": museum_id, "erased_claims": {"$in": hashes}}
        return bool(await self._records.find_one(query))

    async def find_image(self, key: str) -> FetchedImage | None:
        return await self._images.find_one({"_id": key})

    async def delete_images(self, page_ids: list[str]) -> None:
        await self._images.delete({"page": {"$in": page_ids}})
