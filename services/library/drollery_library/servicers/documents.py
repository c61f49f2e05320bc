"""The RPCs on documents."""

from copy import deepcopy
from datetime import timedelta

from google.protobuf.empty_pb2 import Empty

from drollery_core.auth.permissions import require_role
from drollery_core.domain.provenance import get_origin
from drollery_core.errors import ConflictError, InvalidError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs import records_pb2 as records
from drollery_core.stubs.api_pb2 import ROLE_CURATOR, Caller
from drollery_core.stubs.events_pb2 import DocumentChanged
from drollery_core.stubs.library_pb2 import (
    CreateDocumentRequest,
    DeleteDocumentRequest,
    EraseDocumentRequest,
    GetDocumentRequest,
    ListDocumentsRequest,
    ListDocumentsResponse,
    PutDocumentRequest,
    RestoreDocumentRequest,
    UpdateDocumentRequest,
)
from drollery_core.stubs.records_pb2 import Document
from drollery_library.domain import document_changes
from drollery_library.presenters import populate_document
from drollery_library.repository import LibraryRepository

RETENTION_PERIOD = timedelta(days=30)
"""How long a deleted document can be restored before it is erased."""

type CreationRequest = CreateDocumentRequest | PutDocumentRequest


class DocumentMixin:
    _repository: LibraryRepository

    async def CreateDocument(self, request: CreateDocumentRequest, caller: Caller) -> Document:
        async def create_document() -> Document:
            if existing := await self._find_existing(request, caller):
                return existing
            document = document_changes.create_empty_document(request, caller)
            document_changes.apply_create(document, request, caller.account)
            return await self.save_changes(None, document)

        return await self._build_response(
            await self._repository.run_transaction(create_document), caller
        )

    async def PutDocument(self, request: PutDocumentRequest, caller: Caller) -> Document:
        async def put_document() -> Document:
            existing = await self._find_existing(request, caller)
            document = deepcopy(existing) or document_changes.create_empty_document(request, caller)
            document_changes.apply_put(document, request, caller.account)
            return await self.save_changes(existing, document)

        return await self._build_response(
            await self._repository.run_transaction(put_document), caller
        )

    async def GetDocument(self, request: GetDocumentRequest, caller: Caller) -> Document:
        return await self._build_response(
            await self._repository.get_document(request.document, caller), caller
        )

    async def UpdateDocument(self, request: UpdateDocumentRequest, caller: Caller) -> Document:
        async def update_document() -> Document:
            before = await self._repository.get_document(
                request.document, caller, require_write=True
            )
            document = deepcopy(before)
            document_changes.apply_update(document, request, caller.account)
            return await self.save_changes(before, document)

        return await self._build_response(
            await self._repository.run_transaction(update_document), caller
        )

    async def DeleteDocument(self, request: DeleteDocumentRequest, caller: Caller) -> Empty:
        async def delete_document() -> None:
            document = await self._repository.get_document(
                request.document, caller, require_write=True
            )
            document.deleted = True
            if not request.keep:
                document.erase_time.CopyFrom(create_timestamp(RETENTION_PERIOD))
            await self._save_document(document)

        await self._repository.run_transaction(delete_document)
        return Empty()

    async def RestoreDocument(self, request: RestoreDocumentRequest, caller: Caller) -> Document:
        async def restore_document() -> Document:
            document = await self._repository.get_deletable_document(request.document, caller)
            if document.deleted and await self._repository.find_by_external_id(
                document.external_id, document.museum
            ):
                document.external_id = ""
            document.deleted = False
            document.ClearField("erase_time")
            return await self._save_document(document)

        return await self._build_response(
            await self._repository.run_transaction(restore_document), caller
        )

    async def ListDocuments(
        self, request: ListDocumentsRequest, caller: Caller
    ) -> ListDocumentsResponse:
        if request.external_id:
            require_role(caller, ROLE_CURATOR)
        documents, next_page_token = await self._repository.list_documents(request, caller)
        await self._populate_documents(documents, caller)
        return ListDocumentsResponse(documents=documents, next_page_token=next_page_token)

    async def save_changes(self, before: Document | None, document: Document) -> Document:
        """Store `document` if it differs from `before`, which is None for a new document."""
        if not document.title:
            raise InvalidError("A new document needs a `title`.")
        if before and document.writing != before.writing:
            await self._repository.queue_reindexing(document.id)
        if before and document.kind != before.kind:
            if document.kind == records.DOCUMENT_KIND_BOOK:
                await self._repository.queue_as_book(document.id)
            elif await self._repository.find_page(document=document.id):
                raise ConflictError("A book that has pages cannot become loose pictures.")
        return document if document == before else await self._save_document(document)

    async def _find_existing(self, request: CreationRequest, caller: Caller) -> Document | None:
        existing = await self._repository.find_by_external_id(request.external_id, caller.museum)
        if existing and request.kind not in (0, existing.kind) and not get_origin(existing, "kind"):
            raise ConflictError(
                f"{existing.title!r} was imported as the other kind of document. "
                "Give that kind, or change the document's kind first."
            )
        return existing

    async def _save_document(self, document: Document) -> Document:
        await self._repository.documents.upsert(document)
        await self._repository.emit(DocumentChanged(document=document.id))
        return document

    async def EraseDocument(self, request: EraseDocumentRequest, caller: Caller) -> Empty:
        async def erase_document() -> None:
            document = await self._repository.get_deletable_document(request.document, caller)
            if not document.deleted:
                raise ConflictError("Only a deleted document can be erased. Delete it first.")
            await self._repository.erase_document(document)

        await self._repository.run_transaction(erase_document)
        return Empty()

    async def _build_response(self, document: Document, caller: Caller) -> Document:
        await self._populate_documents([document], caller)
        return document

    async def _populate_documents(self, documents: list[Document], caller: Caller) -> None:
        for document in documents:
            populate_document(document, caller)
        await self._repository.load_progress(documents)
