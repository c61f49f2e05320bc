"""The stored sessions."""

from datetime import timedelta

from drollery_core.storage.mongo import Collection, MongoDatabase
from drollery_core.stubs.feedback_pb2 import Session

SESSION_TTL = timedelta(days=30)
"""Measured from a session's last update."""

type SessionCollection = Collection[Session]


async def open_sessions(database: MongoDatabase) -> SessionCollection:
    sessions = database.get_collection("sessions", Session)
    await sessions.create_ttl_index("update_time", SESSION_TTL)
    return sessions
