"""Writes catalogue records and their images to the library. Every step is idempotent."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from drollery_catalog.domain import claims
from drollery_catalog.domain.claims import ImportSource
from drollery_catalog.domain.formats.record_builder import compute_digest
from drollery_catalog.domain.import_items import get_page_label
from drollery_catalog.http_client.client import MEGABYTE, ExternalHttpClient
from drollery_catalog.importing.image_downloader import ImageDownloader
from drollery_catalog.importing.record_matcher import RecordMatcher
from drollery_catalog.library_reader import LibraryReader
from drollery_catalog.repository.records import RecordRepository
from drollery_core.errors import InvalidError, NotFoundError
from drollery_core.stubs import imports_pb2 as pb
from drollery_core.stubs.library_pb2 import (
    AddPagesRequest,
    DeleteDocumentRequest,
    RestoreDocumentRequest,
)
from drollery_core.stubs.provenance_pb2 import ImportPictureDetailsRequest
from drollery_core.stubs.records_pb2 import PAGE_STATE_FAILED

PAGE_REMOVED_NOTE = "A curator removed this page."


@dataclass(frozen=True)
class RecordImporter:
    records: RecordRepository
    matcher: RecordMatcher
    reader: LibraryReader
    http_client: ExternalHttpClient

    async def import_record(self, item: pb.ImportItem, job: pb.ImportJob) -> None:
        record, item.note = item.record, item.record.note
        source = ImportSource(job.plan, job.name, job.museum)
        if not (record.error or record.picture or await self.reader.has_document(record.document)):
            # Documents may have been created or deleted since the record was matched.
            record.document = ""
            await self.matcher.match_identifiers([record], source)
        if record.error:
            raise InvalidError(record.error)
        if record.picture:
            request = ImportPictureDetailsRequest(
                picture=record.picture, details=record.details, overwrite=job.plan.overwrite
            )
            response = await self.reader.provenance.ImportPictureDetails(request)
            item.conflicts.extend(response.conflicts)
            item.document = record.document
        elif record.deleted:
            await self._withdraw_document(item, job.museum)
        elif record.document or await self._should_import(item, source, bool(job.source)):
            await self._write_record(item, source)

    async def import_page(self, item: pb.ImportItem) -> None:
        image = item.image
        if not (image.url or image.service):
            return _skip_item(item, "It has no image on the web.")
        key = compute_digest(f"{item.document} {image.identifier}".encode())
        if fetched := await self.records.find_image(key):
            page = await self.reader.get_page(fetched.page)
            if page.removed:
                return _skip_item(item, PAGE_REMOVED_NOTE)
            if fetched.image == image and page.state != PAGE_STATE_FAILED:
                item.page = page.id
                return None
        previous = fetched.image if fetched and fetched.HasField("image") else None
        with TemporaryDirectory() as directory:
            downloader = ImageDownloader(self.http_client, Path(directory))
            path, item.note = await downloader.download_image(image)
            requests = _iterate_upload_requests(item, path, previous)
            response = await self.reader.library.AddPages(requests)
        if response.removed:
            return _skip_item(item, PAGE_REMOVED_NOTE)
        item.page = response.pages[0].id
        # A note means a reduced image, which the next import downloads again.
        fetched = pb.FetchedImage(id=key, image=None if item.note else image, page=item.page)
        return await self.records.save_image(fetched)

    async def _should_import(
        self, item: pb.ImportItem, source: ImportSource, is_harvest: bool
    ) -> bool:
        """Return whether to import a record that has no document. Restore a withdrawn document.

        A harvest runs unattended, so it does not recreate a document that a curator deleted.
        """
        record, source_keys = item.record, ("", source.key)
        for stored in await self.records.find_by_identifiers([record.identifier], source.museum_id):
            is_same_source = not stored.claims or any(
                c.source in source_keys for c in stored.claims
            )
            if not is_same_source or stored.id in record.unrelated_documents:
                continue
            if stored.withdrawn_by:
                with suppress(NotFoundError):
                    request = RestoreDocumentRequest(document=stored.id)
                    record.document = (await self.reader.library.RestoreDocument(request)).id
                    return True
            if is_harvest:
                _skip_item(item, "A curator deleted its document.")
                return False
        hashes = [claims.hash_claim(key, record.identifier) for key in source_keys]
        if is_harvest and await self.records.has_erased_claim(hashes, source.museum_id):
            item.state, item.erased = pb.ITEM_STATE_SKIPPED, True
            item.label = item.url = item.note = ""
            return False
        return True

    async def _write_record(self, item: pb.ImportItem, source: ImportSource) -> None:
        record = item.record
        stored = await self.records.find_record(record.document)
        request = await asyncio.to_thread(claims.create_import_request, record, stored, source)
        response = await self.reader.provenance.ImportDocument(request)
        item.document = response.document
        item.conflicts.extend(response.conflicts)
        old_claims = await asyncio.to_thread(claims.list_claims, stored, source) if stored else []
        new_claim = claims.create_claim(record, source.key, source.name)
        stored = pb.SourceRecord(
            id=item.document,
            museum=source.museum_id,
            identifier=record.identifier,
            original=record.original,
            media_type=record.media_type,
            claims=claims.add_claim(old_claims, new_claim),
        )
        await self.records.save_record(stored)

    async def _withdraw_document(self, item: pb.ImportItem, museum_id: str) -> None:
        document_id = item.record.document
        if not document_id:
            return _skip_item(item, "The source has deleted it.")
        default = pb.SourceRecord(
            id=document_id, museum=museum_id, identifier=item.record.identifier
        )
        stored = await self.records.find_record(document_id) or default
        if stored.withdrawn_by not in ("", item.id):
            return _skip_item(
                item, "The source has deleted it, but a curator restored its document."
            )
        stored.withdrawn_by = item.id
        await self.records.save_record(stored)
        await self.reader.library.DeleteDocument(
            DeleteDocumentRequest(document=document_id, keep=True)
        )
        item.note = "The source has deleted it, so its document is withdrawn."
        return None


def _skip_item(item: pb.ImportItem, reason: str) -> None:
    item.state, item.note = pb.ITEM_STATE_SKIPPED, reason


async def _iterate_upload_requests(
    item: pb.ImportItem, path: Path, previous: pb.RemoteImage | None
) -> AsyncIterator[AddPagesRequest]:
    image = item.image
    yield AddPagesRequest(
        document=item.document,
        file_name=f"page-{image.position}",
        label=item.label,
        labels=image.labels,
        position=image.position,
        external_id=image.identifier,
        canvas=image.canvas if image.canvas.id else None,
        previous_label=get_page_label(previous) if previous else "",
        previous_position=previous.position if previous else 0,
    )
    with await asyncio.to_thread(path.open, "rb") as file:
        while chunk := await asyncio.to_thread(file.read, MEGABYTE):
            yield AddPagesRequest(chunk=chunk)
