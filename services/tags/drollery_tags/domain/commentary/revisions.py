"""A commentary's revision, and the optimistic concurrency check on edits.

The commentary of a merged picture has several parts: its own, and one for each absorbed picture.
"""

from collections.abc import Sequence
from hashlib import sha256

from drollery_core.errors import ConflictError
from drollery_core.stubs.commentaries_pb2 import (
    Commentary,
    CommentOnPageRequest,
    CommentOnPictureRequest,
)

type CommentRequest = CommentOnPageRequest | CommentOnPictureRequest


def join_parts(place_id: str, parts: Sequence[Commentary]) -> Commentary:
    """Return one commentary with each distinct text of `parts`, and the first text's metadata."""
    text_parts = [part for part in parts if part.text]
    joined = Commentary()
    if parts:
        joined.CopyFrom((text_parts or parts)[0])
    joined.place = place_id
    joined.text = "\n".join(dict.fromkeys(part.text for part in text_parts))
    joined.revision = sha256(joined.text.encode()).hexdigest()[:16]
    return joined


def check_edit(
    parts: Sequence[Commentary], request: CommentRequest, new_text: str, account: str
) -> None:
    """Raise `ConflictError` if `new_text` would replace a text that `account` may not have read."""
    current = join_parts("", parts)
    if current.text == new_text:
        return
    if request.HasField("revision"):
        if request.revision != current.revision:
            raise ConflictError(
                "The commentary has changed since `revision`. Read it again, and send its new "
                "`revision` with your text."
            )
    elif any(part.text and part.account != account for part in parts):
        raise ConflictError(
            "Another curator wrote this commentary. Read it, and send its `revision` with "
            "your text."
        )
