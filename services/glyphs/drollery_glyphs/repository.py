"""The glyphs service's MongoDB collection, queries and migration."""

from collections.abc import Callable

from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.storage.migrations import Migration, create_record_migration
from drollery_core.storage.mongo import Row
from drollery_core.stubs.events_pb2 import GlyphsCut
from drollery_core.stubs.glyphs_pb2 import CutPage
from drollery_glyphs.domain.manual_edits import clear_edits


class GlyphRepository:
    def __init__(self, context: ServiceContext) -> None:
        self._context = context
        self._pages = context.database.get_collection("pages", CutPage)

    async def create_indexes(self) -> None:
        await self._pages.create_index("terms.model")

    async def find_page(self, page_id: str) -> CutPage | None:
        return await self._pages.find_one({"_id": page_id})

    async def find_pages(self, page_ids: list[str]) -> list[CutPage]:
        return await self._pages.find({"_id": {"$in": page_ids}}) if page_ids else []

    async def list_pages(self, page_size: int, token: str) -> tuple[list[CutPage], str]:
        return await self._pages.find_page({}, page_size, token)

    async def find_versions(self, page_ids: list[str]) -> dict[str, int]:
        stages = {"$match": {"_id": {"$in": page_ids}}}, {"$project": {"version": 1}}
        return {row["_id"]: row["version"] for row in await self._pages.aggregate(*stages)}

    async def find_outdated_pages(self, model: str) -> list[Row]:
        """Return `_id` and `museum` of each page that was not segmented by `model`."""
        return await self._pages.aggregate(
            {"$match": {"terms.model": {"$ne": model}}}, {"$project": {"museum": 1}}
        )

    async def save_page(self, page: CutPage, precondition: Callable[[CutPage], bool]) -> bool:
        """Store `page` and emit `GlyphsCut`, if the stored record satisfies `precondition`."""

        async def write_page() -> bool:
            stored = await self.find_page(page.id) or CutPage()
            if not precondition(stored):
                return False
            page.page_revision = max(page.page_revision, stored.page_revision)
            await self._pages.upsert(page)
            await self._context.outbox.emit(GlyphsCut(page=page.id, version=page.version))
            return True

        return await self._context.database.run_transaction(write_page)

    def create_erasure_migration(self) -> Migration:
        """Return a migration that deletes erased pages' corrections, which format 1 kept."""

        async def migrate_page(page: CutPage) -> None:
            clear_edits(page)
            await self._pages.upsert(page)

        erased = {"terms.pyramid": ""}
        return create_record_migration("erase-corrections", self._pages, erased, migrate_page)
