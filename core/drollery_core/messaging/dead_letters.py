"""Events whose handler kept failing. The API calls them parked work."""

from drollery_core.storage.mongo import Collection, MongoDatabase
from drollery_core.stubs.status_pb2 import ParkedWork


def get_dead_letters(database: MongoDatabase) -> Collection[ParkedWork]:
    return database.get_collection("parked", ParkedWork, shared=True)
