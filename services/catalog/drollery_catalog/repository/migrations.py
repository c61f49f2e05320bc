"""Migrations of the data that format 1 stored for citations."""

from google.protobuf.empty_pb2 import Empty

from drollery_core.storage.migrations import Migration
from drollery_core.storage.mongo import MongoDatabase

BATCH_SIZE = 1000


def create_succession_migration(database: MongoDatabase) -> Migration:
    """Return a migration that deletes the catalog's copy of merges. The library has them."""
    successions = database.get_collection("successions", Empty)

    async def delete_batch(_cursor: str) -> str:
        rows = await successions.aggregate({"$limit": BATCH_SIZE}, {"$project": {"_id": True}})
        await successions.delete({"_id": {"$in": [row["_id"] for row in rows]}})
        return str(rows[-1]["_id"]) if rows else ""

    return Migration("delete-successions", delete_batch)
