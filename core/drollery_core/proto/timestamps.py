"""Protobuf timestamps."""

from datetime import UTC, datetime, timedelta

from google.protobuf.timestamp_pb2 import Timestamp


def create_timestamp(plus: timedelta = timedelta()) -> Timestamp:
    """Return the current time, advanced by `plus`."""
    timestamp = Timestamp()
    timestamp.FromDatetime(datetime.now(UTC) + plus)
    return timestamp
