"""Page tokens for search results. A token has a short hash of each hit returned so far.

No hit is therefore repeated or skipped, even if the collection changes between pages or another
replica answers.
"""

from base64 import b64decode, urlsafe_b64encode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b

from drollery_core.errors import InvalidError

MAX_RESULT_COUNT = 5000
"""Pagination ends after this many hits."""
_HASH_BYTES = 6


@dataclass(frozen=True)
class SearchPageToken:
    seen_hashes: frozenset[bytes]

    def __len__(self) -> int:
        return len(self.seen_hashes)

    def __contains__(self, hit_id: str) -> bool:
        return bool(self.seen_hashes) and _hash_hit(hit_id) in self.seen_hashes

    def build_next_token(self, hit_ids: Iterable[str]) -> str:
        hashes = self.seen_hashes.union(map(_hash_hit, hit_ids))
        return (
            urlsafe_b64encode(b"".join(sorted(hashes))).decode()
            if len(hashes) < MAX_RESULT_COUNT
            else ""
        )


def parse_page_token(token: str) -> SearchPageToken:
    with suppress(ValueError):
        data = b64decode(token, "-_", validate=True)
        if not len(data) % _HASH_BYTES and len(data) < MAX_RESULT_COUNT * _HASH_BYTES:
            return SearchPageToken(
                frozenset(data[i : i + _HASH_BYTES] for i in range(0, len(data), _HASH_BYTES))
            )
    raise InvalidError("`page_token` is not one that this search gave out.")


def _hash_hit(hit_id: str) -> bytes:
    return blake2b(hit_id.encode(), digest_size=_HASH_BYTES).digest()
