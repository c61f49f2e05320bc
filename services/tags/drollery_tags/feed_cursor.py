"""A client's position in the change feed."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

import orjson

from drollery_core.errors import GoneError, InvalidError
from drollery_core.messaging.jetstream import EVENT_RETENTION

CURSOR_TTL = EVENT_RETENTION - timedelta(days=1)
"""Shorter than the retention of the library's events, which a cursor refers to."""


class Position(NamedTuple):
    library: int
    """The number of an event in the library's outbox."""
    revision: int
    """A revision of the event store."""


ORIGIN = Position(-1, -1)
"""Precedes all changes, so a read from here returns everything."""


class Cursor(NamedTuple):
    """A pass over what changed after `since`, in id order. `after` is the last key returned."""

    museum: str
    seconds: int
    """No event that has yet to be read is older than this."""
    since: Position
    until: Position | None = None
    """The start of the next pass. The first response of this pass fixes it."""
    after: tuple[str, str] = ("", "")

    def encode(self) -> str:
        fields = [self.museum, self.seconds, *self.since, *self.after, *(self.until or ())]
        return urlsafe_b64encode(orjson.dumps(fields)).decode()


def parse_cursor(text: str, museum: str, seconds: int) -> Cursor:
    cursor = _decode_cursor(text)
    if not cursor or cursor.museum != museum:
        raise InvalidError("`cursor` is not one that this museum's feed gave out.")
    if seconds - cursor.seconds > CURSOR_TTL.total_seconds():
        raise GoneError(
            f"This cursor is over {CURSOR_TTL.days} days old, and its changes have expired. "
            "Empty your copy, and read the feed again without a cursor."
        )
    return cursor


def _decode_cursor(text: str) -> Cursor | None:
    with suppress(ValueError, TypeError):
        museum, seconds, library, revision, document, page, *until = orjson.loads(
            urlsafe_b64decode(text)
        )
        if all(type(n) is int and abs(n) < 2**62 for n in (seconds, library, revision, *until)):
            end = Position(*until) if until else None
            after = (str(document), str(page))
            return Cursor(museum, seconds, Position(library, revision), end, after)
    return None
