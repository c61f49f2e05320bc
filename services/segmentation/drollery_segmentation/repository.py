"""The stored classifiers and page layouts."""

from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs.events_pb2 import DocumentErased
from drollery_core.stubs.library_pb2 import GetDocumentRequest
from drollery_core.stubs.records_pb2 import Document, Page
from drollery_core.stubs.segmentation_pb2 import Classifier, LayoutHistory


class SegmentationRepository:
    def __init__(self, context: ServiceContext, model: str) -> None:
        self.classifiers = context.database.get_collection("classifiers", Classifier)
        self.layouts = context.database.get_collection("layouts", LayoutHistory)
        self._library = context.clients.library
        self._model = model

    async def create_indexes(self) -> None:
        await self.layouts.create_index("document")

    async def get_document(self, document_id: str) -> Document:
        document: Document = await self._library.GetDocument(
            GetDocumentRequest(document=document_id)
        )
        return document

    async def get_classifier(self, document_id: str) -> Classifier:
        stored = await self.classifiers.find_one({"_id": document_id})
        classifier = stored or Classifier(id=document_id)
        if classifier.model != self._model:
            # An adaptation of other weights is unusable. The next edit retrains on all the edits.
            classifier.model, classifier.adaptation, classifier.evidence = self._model, b"", b""
        return classifier

    async def get_page_history(self, page: Page) -> LayoutHistory:
        stored = await self.layouts.find_one({"_id": page.id, "pyramid": page.pyramid})
        return stored or LayoutHistory(id=page.id, document=page.document, pyramid=page.pyramid)

    async def save_page_history(self, page_history: LayoutHistory, revision: int) -> None:
        """Do nothing if the document's classifier is newer than `revision`."""
        newer = {"_id": page_history.document, "revision": {"$gt": revision}}
        if not await self.classifiers.count(newer):
            await self.layouts.upsert(page_history)

    async def delete_document(self, event: DocumentErased) -> None:
        await self.classifiers.delete({"_id": event.document})
        await self.layouts.delete({"document": event.document})

    async def delete_if_erased(self, document_id: str) -> None:
        """Call after each write, which may have committed after `DocumentErased` was handled."""
        if (await self.get_document(document_id)).erased:
            await self.delete_document(DocumentErased(document=document_id))
