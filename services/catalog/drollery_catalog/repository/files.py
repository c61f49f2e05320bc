"""Uploaded catalogue files: a MongoDB row and a blob for each."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta

from drollery_core.domain.ids import create_id
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.storage.blob_store import BlobStore
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.imports_pb2 import CatalogueFile

FILE_RETENTION = timedelta(days=7)


class CatalogueFileRepository:
    def __init__(self, database: MongoDatabase, blob_store: BlobStore) -> None:
        self._files = database.get_collection("files", CatalogueFile)
        self._blob_store = blob_store

    async def create_file(self, name: str, content: bytes, museum_id: str) -> CatalogueFile:
        file = CatalogueFile(
            id=create_id(), name=name, museum=museum_id, create_time=create_timestamp()
        )
        file.blob = await self._blob_store.put(f"catalogues/{file.id}", content)
        await self._files.upsert(file)
        return file

    async def get_file(self, file_id: str, museum_id: str) -> CatalogueFile:
        return await self._files.get(file_id, museum=museum_id)

    async def read_content(self, file_id: str, museum_id: str) -> bytes:
        return await self._blob_store.get((await self.get_file(file_id, museum_id)).blob)

    async def link_documents(self, file_id: str, document_ids: Iterable[str]) -> None:
        """Record which documents the file describes, so that erasing one of them deletes it."""
        links = {"documents": {"$each": list(set(document_ids) - {""})}}
        await self._files.update({"_id": file_id}, {"$addToSet": links})

    async def delete_document_files(
        self, document_id: str, file_ids: Collection[str], museum_id: str
    ) -> None:
        """Delete `file_ids`, the files linked to `document_id`, and files with the same content."""
        files = await self._files.find({"museum": museum_id}, without=["documents"])
        linked = await self._files.find({"museum": museum_id, "documents": document_id})
        selected_ids = {*file_ids, *(file.id for file in linked)}
        hashes = {file.id: file.blob.rpartition("/")[2] for file in files}
        selected_hashes = {hashes[file_id] for file_id in selected_ids & hashes.keys()}
        matches = [file for file in files if hashes[file.id] in selected_hashes]
        # Duplicates are deleted first, because a retry finds them only by the selected files.
        await self._delete_files(sorted(matches, key=lambda file: file.id in selected_ids))

    async def delete_expired_files(self) -> None:
        expired = {"create_time": {"$lt": datetime.now(UTC) - FILE_RETENTION}}
        await self._delete_files(await self._files.find(expired))

    async def _delete_files(self, files: Iterable[CatalogueFile]) -> None:
        for file in files:
            await self._blob_store.delete_prefix(f"catalogues/{file.id}", keep="")
            await self._files.delete({"_id": file.id})
