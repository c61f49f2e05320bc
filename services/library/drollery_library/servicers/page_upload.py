"""The RPCs that upload and download a page's original file.

An upload's header is validated at once, and its pixels are decoded in the background.
"""

import asyncio
from collections.abc import AsyncIterator
from copy import deepcopy
from functools import partial
from itertools import filterfalse
from pathlib import Path, PurePosixPath

from google.protobuf.field_mask_pb2 import FieldMask

from drollery_core.domain.ids import create_id
from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.rpc.uploads import receive_to_temp_file
from drollery_core.storage.blob_store import SCANS_PREFIX, BlobStore, build_document_prefix
from drollery_core.stubs.api_pb2 import Caller, Download
from drollery_core.stubs.events_pb2 import DocumentChanged, PageAdded
from drollery_core.stubs.library_pb2 import AddPagesRequest, AddPagesResponse, GetPageRequest
from drollery_core.stubs.records_pb2 import (
    PAGE_STATE_FAILED,
    PAGE_STATE_PENDING,
    Document,
    Page,
)
from drollery_core.text.filenames import has_image_extension, is_user_file
from drollery_library.decoding import zip_reader
from drollery_library.decoding.frames import Frame, check_page_count
from drollery_library.decoding.process_pool import DecoderPool
from drollery_library.domain import page_provenance, page_state, sort_keys
from drollery_library.presenters import build_page_response
from drollery_library.repository import LibraryRepository

MAX_GIGABYTES = 8
SOURCE_FIELDS = FieldMask(paths=["canvas", "file_name", "original", "frame"])
"""The fields that an upload with a page's `external_id` always overwrites."""


class PageUploadMixin:
    _repository: LibraryRepository
    _blob_store: BlobStore
    _decoders: DecoderPool

    async def AddPages(
        self, requests: AsyncIterator[AddPagesRequest], caller: Caller
    ) -> AddPagesResponse:
        header = await anext(requests)
        document = await self._repository.get_document(header.document, caller, require_write=True)
        async with receive_to_temp_file(requests, MAX_GIGABYTES) as path:
            if header.file_name and not (is_user_file(header.file_name) or header.external_id):
                return AddPagesResponse(passed_over=[header.file_name])
            if zip_reader.is_archive(path):
                pages, skipped_names = await self._store_archive(document, header.file_name, path)
            else:
                frames, skipped_names = await self._decoders.read_frame_headers(path), []
                pages = await self._store_file(document, header.file_name, path, frames)
        _apply_request_fields(header, pages)
        add = self._upsert_by_external_id if header.external_id else self._add_new_pages

        async def write_pages() -> tuple[list[Page], bool, list[str]]:
            remaining, removed = await self._filter_removed(header, pages)
            stored, added = await add(document, remaining, header) if remaining else ([], False)
            return stored, added, removed

        stored, added, removed = await self._repository.run_transaction(write_pages)
        return AddPagesResponse(
            pages=[build_page_response(page, document, caller) for page in stored],
            added=added,
            passed_over=skipped_names,
            removed=removed,
        )

    async def GetOriginal(self, request: GetPageRequest, caller: Caller) -> AsyncIterator[Download]:
        _, page = await self._repository.get_page(request.page, caller, require_write=True)
        name = page.file_name.rpartition("/")[2]
        yield Download(media_type="application/octet-stream", file_name=name)
        async for chunk in self._blob_store.iterate_chunks(page.original):
            yield Download(chunk=chunk)

    async def _filter_removed(
        self, header: AddPagesRequest, pages: list[Page]
    ) -> tuple[list[Page], list[str]]:
        """Return the pages to add, and the ids of the removed pages that the others repeat."""
        if not (header.external_id or header.skip_removed):
            return pages, []
        find_pages = partial(self._repository.find_by_source, header.document, pages)
        removed_pages = list(filterfalse(_is_unreadable, await find_pages(removed=True)))
        live_pages = list(filterfalse(_is_unreadable, await find_pages()))
        if header.external_id:
            return ([], [removed_pages[0].id]) if removed_pages and not live_pages else (pages, [])
        removed = {_get_source_key(page): page.id for page in removed_pages}
        for page in live_pages:
            removed.pop(_get_source_key(page), None)
        remaining = [page for page in pages if _get_source_key(page) not in removed]
        return remaining, [removed[key] for key in map(_get_source_key, pages) if key in removed]

    async def _store_archive(
        self, document: Document, archive: str, path: Path
    ) -> tuple[list[Page], list[str]]:
        pages: list[Page] = []
        skipped_names = []
        members = zip_reader.iterate_members(path)
        while member := await asyncio.to_thread(next, members, None):
            name, file = f"{archive}/{member[0]}", member[1]
            try:
                frames = await self._decoders.read_frame_headers(file)
            except InvalidError, TooLargeError:
                if not (has_image_extension(name) or name.lower().endswith((".pdf", ".zip"))):
                    skipped_names.append(name)
                    continue
                frames = [Frame(0, 0, 0)]  # It becomes a failed page, with the decoder's error.
            pages += await self._store_file(document, name, file, frames)
            check_page_count(len(pages))
        if not pages:
            raise InvalidError("The ZIP holds no scans.")
        return pages, skipped_names

    async def _store_file(
        self, document: Document, name: str, path: Path, frames: list[Frame]
    ) -> list[Page]:
        original = await self._blob_store.put(
            build_document_prefix(document.museum, document.id, SCANS_PREFIX), path
        )
        directory, _, file = name.rpartition("/")
        stem = PurePosixPath(file).stem
        return [
            Page(
                id=create_id(),
                museum=document.museum,
                document=document.id,
                label=label,
                sort_key=sort_keys.build_name_key(f"{directory}/{label}".lstrip("/")),
                file_name=name,
                original=original,
                frame=frame.number,
                unread=True,
                width=frame.width,
                height=frame.height,
                state=PAGE_STATE_PENDING,
            )
            for frame, label in zip(frames, _build_labels(stem, len(frames)), strict=True)
        ]

    async def _add_new_pages(
        self, document: Document, pages: list[Page], _header: AddPagesRequest
    ) -> tuple[list[Page], bool]:
        same_named = await self._repository.find_by_source(document.id, pages)
        existing = {_get_source_key(page): page for page in same_named}
        new_pages = [page for page in pages if _get_source_key(page) not in existing]
        if new_pages:
            sources = set(map(_get_source_key, pages))
            for page in filter(_is_unreadable, same_named):
                if _get_source_key(page) not in sources:
                    await self._repository.remove_page(page)
            await self._insert_pages(document, new_pages)
        return [existing.get(_get_source_key(page), page) for page in pages], bool(new_pages)

    async def _upsert_by_external_id(
        self, document: Document, pages: list[Page], header: AddPagesRequest
    ) -> tuple[list[Page], bool]:
        if len(pages) > 1:
            raise InvalidError(f"`external_id` names one page, but the file holds {len(pages)}.")
        before = await self._repository.find_page(
            document=document.id, external_id=header.external_id
        )
        if not before:
            await self._insert_pages(document, pages)
            return pages, True
        page = deepcopy(before)
        SOURCE_FIELDS.MergeMessage(
            pages[0], page, replace_message_field=True, replace_repeated_field=True
        )
        page_provenance.infer_source_values(page, pages[0], header)
        page_provenance.apply_source_label(page, pages[0])
        has_new_position = page.source_sort_key == page.sort_key != pages[0].sort_key
        if has_new_position and not await self._repository.has_reordered_pages(document.id):
            page.sort_key = page.source_sort_key = pages[0].sort_key
        if replaced := page.original != before.original:
            page_state.mark_unread(page)
            await self._repository.emit(PageAdded(page=page.id))
        if page != before:
            await self._repository.pages.upsert(page)
            await self._repository.update_cover(document)
            await self._repository.emit(DocumentChanged(document=document.id))
        return [page], replaced

    async def _insert_pages(self, document: Document, pages: list[Page]) -> None:
        check_page_count(len(pages) + await self._repository.count_pages(document=document.id))
        await self._repository.pages.insert_many(pages)
        await self._repository.emit(*(PageAdded(page=page.id) for page in pages))


def _apply_request_fields(header: AddPagesRequest, pages: list[Page]) -> None:
    """Set the request's label and position, which override those from the file names."""
    label = header.label.strip() or next((wording.text for wording in header.labels), "")
    numbered_labels = _build_labels(label, len(pages))
    for index, page in enumerate(pages):
        page.label = numbered_labels[index] if label else page.label
        page.labels.extend(header.labels)
        page.external_id = header.external_id
        if header.position:
            page.sort_key = sort_keys.build_position_key(header.position, index)
        if header.external_id:
            page.source_label, page.source_sort_key = page.label, page.sort_key
        if header.HasField("canvas"):
            page.canvas.CopyFrom(header.canvas)


def _build_labels(label: str, count: int) -> list[str]:
    return [f"{label} ({n + 1})" for n in range(count)] if count > 1 else [label]


def _get_source_key(page: Page) -> tuple[str, str, int]:
    return page.file_name, page.original, page.frame


def _is_unreadable(page: Page) -> bool:
    return page.state == PAGE_STATE_FAILED and not page.pyramid
