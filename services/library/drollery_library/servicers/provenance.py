"""The RPCs with which imports find documents and write a catalogue's values."""

import asyncio
from collections.abc import Iterable
from copy import deepcopy

from drollery_core.domain import provenance
from drollery_core.errors import ConflictError
from drollery_core.storage.mongo import Row
from drollery_core.stubs import provenance_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.provenance_pb2_grpc import ProvenanceServiceServicer
from drollery_core.stubs.records_pb2 import Document, FieldOrigin
from drollery_core.text.normalization import build_comparison_key
from drollery_library.domain.document_changes import create_empty_document
from drollery_library.domain.page_limits import check_page_limits
from drollery_library.repository import LibraryRepository
from drollery_library.servicers.documents import DocumentMixin


class ProvenanceServicer(ProvenanceServiceServicer):
    def __init__(self, repository: LibraryRepository, documents: DocumentMixin) -> None:
        self._repository = repository
        self._documents = documents

    async def FindDocuments(
        self, request: pb.FindDocumentsRequest, caller: Caller
    ) -> pb.FindDocumentsResponse:
        document_ids = list(request.documents)
        if request.names:
            rows = await self._repository.list_document_names(caller.museum)
            document_ids += await asyncio.to_thread(_select_by_name, rows, request.names)
        documents = await self._repository.find_documents(
            caller.museum, document_ids, list(request.external_ids)
        )
        return pb.FindDocumentsResponse(documents=documents)

    async def ImportDocument(
        self, request: pb.ImportDocumentRequest, caller: Caller
    ) -> pb.ImportValuesResponse:
        async def write_values() -> pb.ImportValuesResponse:
            before = await self._get_target(request, caller)
            document = deepcopy(before) or create_empty_document(request, caller, request.source)
            conflicts = provenance.apply_import(document, request)
            if not document.title:
                document.title = request.identifier
                provenance.set_origin(document, FieldOrigin(field="title", source=request.source))
            await self._documents.save_changes(before, document)
            return pb.ImportValuesResponse(document=document.id, conflicts=conflicts)

        return await self._repository.run_transaction(write_values)

    async def ImportPictureDetails(
        self, request: pb.ImportPictureDetailsRequest, caller: Caller
    ) -> pb.ImportValuesResponse:
        async def write_values() -> pb.ImportValuesResponse:
            page_id = (await self._repository.get_picture(request.picture, caller)).page
            document, page = await self._repository.get_page(page_id, caller, require_write=True)
            picture = next(p for p in page.pictures if p.id == request.picture)
            before = deepcopy(page)
            conflicts = provenance.apply_picture_details(
                picture, request.details, overwrite=request.overwrite
            )
            picture.kept = True
            if page != before:
                check_page_limits(before, page)
                await self._repository.save_revision(page)
            return pb.ImportValuesResponse(document=document.id, conflicts=conflicts)

        return await self._repository.run_transaction(write_values)

    async def _get_target(
        self, request: pb.ImportDocumentRequest, caller: Caller
    ) -> Document | None:
        """Return the document to update, which an earlier attempt of `request` may have created."""
        if request.document:
            return await self._repository.documents.get(request.document, museum=caller.museum)
        document = await self._repository.find_by_external_id(request.external_id, caller.museum)
        origin = document and provenance.get_origin(document, "external_id")
        if document and not (origin and origin.source == request.source):
            raise ConflictError(
                f"Another source took the identifier {request.external_id!r} during this import."
            )
        return document


def _select_by_name(rows: Iterable[Row], names: Iterable[str]) -> list[str]:
    keys = set(map(build_comparison_key, names)) - {""}
    return [
        row["_id"]
        for row in rows
        if build_comparison_key(row["title"]) in keys
        or build_comparison_key(row.get("shelfmark", "")) in keys
    ]
