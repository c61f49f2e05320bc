"""Ids of stored records."""

from bson import ObjectId


def create_id() -> str:
    """Return a unique id. Ids sort roughly by creation time, and are not secret."""
    return str(ObjectId())
