"""Migrations of format-1 reversals, which could only be applied in reverse order, and erasures."""

from functools import partial

from drollery_core.auth.context import use_caller
from drollery_core.storage.migrations import Migration, create_record_migration
from drollery_core.stubs.api_pb2 import ROLE_SERVICE, Caller
from drollery_core.stubs.corrections_pb2 import (
    CORRECTION_ACTION_REVIEW,
    CORRECTION_ACTION_SPLIT,
    Reversal,
)
from drollery_core.stubs.events_pb2 import DocumentErased
from drollery_core.stubs.records_pb2 import Document
from drollery_library.repository import LibraryRepository


def create_reversal_migration(repository: LibraryRepository) -> Migration:
    format_1 = {"affected_pictures": {"$exists": False}}
    upgrade = partial(_upgrade_reversal, repository)
    return create_record_migration("independent-reversals", repository.reversals, format_1, upgrade)


async def _upgrade_reversal(repository: LibraryRepository, reversal: Reversal) -> None:
    """The state after a correction is in the page's next reversal, or else in the page."""
    by_id, without = {"_id": reversal.page}, ("pictures.outline", "text")
    pages = await repository.pages.find(by_id, without=without)
    pages = pages or await repository.removed_pages.find(by_id, without=without)
    if not pages:
        return
    (page,) = pages
    later = await repository.reversals.find(
        {"page": page.id, "revision": {"$gt": reversal.revision}},
        order=["revision"],
        limit=1,
        without=["pictures"],
    )
    rejected_count = later[0].rejected if later else len(page.rejected)
    reversal.rejected_regions.extend(page.rejected[reversal.rejected : rejected_count])

    changed_ids = [picture.id for picture in reversal.pictures]
    outermost = [picture for picture in reversal.pictures if picture.parent not in changed_ids]
    if not reversal.reviewed and (later[0].reviewed if later else page.reviewed):
        reversal.action = CORRECTION_ACTION_REVIEW
    elif reversal.added and len(outermost) == 1 and outermost[0].kept:
        # The action matters only if the parts copied details, and a picture with details is kept.
        # Drawing an object also adds one picture and changes another, but only one not yet kept.
        reversal.action = CORRECTION_ACTION_SPLIT
    affected_ids = [*(picture.id for picture in outermost), *changed_ids, *reversal.added]
    reversal.affected_pictures.extend(list(dict.fromkeys(affected_ids)))
    await repository.reversals.upsert(reversal)


def create_erasure_migration(repository: LibraryRepository) -> Migration:
    """Return a migration that repeats each format-1 erasure, which left text in every service."""

    async def erase_again(document: Document) -> None:
        await repository.save_tombstone(document)
        with use_caller(Caller(museum=document.museum, role=ROLE_SERVICE)):
            await repository.emit(DocumentErased(document=document.id))

    erased = {"erased": True}
    return create_record_migration("repeat-erasures", repository.documents, erased, erase_again)
