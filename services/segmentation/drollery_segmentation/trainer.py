"""Brings a document's classifier up to date when the document is corrected."""

import asyncio
import time
from collections.abc import Sequence
from copy import deepcopy
from functools import partial

from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs import segmentation_pb2 as pb
from drollery_core.stubs.events_pb2 import CorrectionsLearnt, DocumentCorrected
from drollery_core.stubs.library_pb2 import PAGE_SELECTION_CORRECTED, ListPagesRequest
from drollery_core.stubs.records_pb2 import Page
from drollery_segmentation.algorithms.engines import Engine, is_no_worse
from drollery_segmentation.algorithms.retraining import RetrainedModel, train_model
from drollery_segmentation.algorithms.types import TrainingExample
from drollery_segmentation.domain.converters import build_training_example, decode_layout
from drollery_segmentation.domain.edits import compute_digest, list_edit_keys, select_training_pages
from drollery_segmentation.domain.history import (
    get_active_revision,
    get_valid_layouts,
    truncate_history,
)
from drollery_segmentation.page_loader import load_page_input
from drollery_segmentation.repository import SegmentationRepository

DEBOUNCE_SECONDS = 1.5
"""Retraining starts when no further correction has arrived for this long."""
LIST_PAGE_SIZE = 20


class Trainer:
    def __init__(
        self, context: ServiceContext, engine: Engine, repository: SegmentationRepository
    ) -> None:
        self._context = context
        self._engine = engine
        self._repository = repository

    async def handle_document_corrected(self, event: DocumentCorrected) -> None:
        if await self._is_latest(event):
            await asyncio.sleep(DEBOUNCE_SECONDS)
        while await self._is_latest(event):
            current = await self._repository.get_classifier(event.document)
            if current.corrections >= event.corrections:
                return
            updated = await self._compute_classifier(current)
            updated.corrections = event.corrections
            await self._context.database.run_transaction(
                partial(self._replace_classifier, current, updated)
            )
            await self._repository.delete_if_erased(event.document)

    async def _is_latest(self, event: DocumentCorrected) -> bool:
        document = await self._repository.get_document(event.document)
        return not document.erased and document.learning.corrections == event.corrections

    async def _replace_classifier(self, expected: pb.Classifier, updated: pb.Classifier) -> None:
        """Do nothing if a concurrent retraining has replaced `expected`."""
        stored = await self._repository.get_classifier(expected.id)
        if stored.corrections == expected.corrections:
            await self._repository.classifiers.upsert(updated)
            await self._context.outbox.emit(
                CorrectionsLearnt(
                    document=updated.id,
                    corrections=updated.corrections,
                    classifier=updated.revision,
                )
            )

    async def _compute_classifier(self, current: pb.Classifier) -> pb.Classifier:
        corrected_pages = await self._list_corrected_pages(current.id)
        edited_pages = [page for page in corrected_pages if list_edit_keys(page)]
        digest = compute_digest(edited_pages)
        classifier = deepcopy(current)
        classifier.outcome = pb.RETRAINING_OUTCOME_UNCHANGED
        del classifier.history[len(truncate_history(current.history, corrected_pages, digest)) :]
        revision = get_active_revision(classifier.history)
        if revision != get_active_revision(current.history):
            classifier.outcome = pb.RETRAINING_OUTCOME_RESTORED
            classifier.adaptation = classifier.evidence = b""
        if digest and not (classifier.history and classifier.history[-1].digest == digest):
            await self._append_retraining(classifier, edited_pages, digest)
        elif revision and classifier.outcome == pb.RETRAINING_OUTCOME_RESTORED:
            # The restored model is needed only for pages that it was never applied to.
            _, model = await self._train(classifier, edited_pages)
            if model:
                classifier.adaptation, classifier.evidence = model.adaptation, model.evidence
        if classifier.outcome == pb.RETRAINING_OUTCOME_RESTORED:
            classifier.revision += 1
            classifier.restored += 1
        return classifier

    async def _append_retraining(
        self, classifier: pb.Classifier, edited_pages: Sequence[Page], digest: str
    ) -> None:
        revision = get_active_revision(classifier.history)
        samples, model = await self._train(classifier, edited_pages)
        if model and model != RetrainedModel(classifier.adaptation, classifier.evidence):
            baseline = classifier.adaptation or None
            if await asyncio.to_thread(
                is_no_worse, self._engine, samples, model.adaptation, baseline
            ):
                classifier.outcome = pb.RETRAINING_OUTCOME_ADOPTED
                classifier.adaptation, classifier.evidence = model.adaptation, model.evidence
                classifier.revision = revision = classifier.revision + 1
            else:
                classifier.declined += 1
                if classifier.outcome != pb.RETRAINING_OUTCOME_RESTORED:
                    classifier.outcome = pb.RETRAINING_OUTCOME_DECLINED
        keys = {key for page in edited_pages for key in list_edit_keys(page)}
        new_keys = keys.difference(*(entry.edits for entry in classifier.history))
        classifier.history.add(digest=digest, edits=sorted(new_keys), revision=revision)

    async def _train(
        self, classifier: pb.Classifier, edited_pages: Sequence[Page]
    ) -> tuple[list[TrainingExample], RetrainedModel | None]:
        """Train a model, and record the page count and the duration in `classifier`."""
        start_time, pages = time.monotonic(), select_training_pages(edited_pages)
        page_inputs = await asyncio.gather(
            *(load_page_input(self._context, self._engine, p) for p in pages)
        )
        samples = list(map(build_training_example, pages, page_inputs, strict=True))
        histories = await asyncio.gather(*map(self._repository.get_page_history, pages))
        layouts = [
            list(map(decode_layout, get_valid_layouts(history, classifier.history)))
            for history in histories
        ]
        model = await asyncio.to_thread(train_model, self._engine, samples, layouts)
        classifier.pages, classifier.seconds = len(samples), time.monotonic() - start_time
        return samples, model

    async def _list_corrected_pages(self, document_id: str) -> list[Page]:
        request = ListPagesRequest(
            document=document_id, select=PAGE_SELECTION_CORRECTED, page_size=LIST_PAGE_SIZE
        )
        pages: list[Page] = []
        while True:
            response = await self._context.clients.library.ListPages(request)
            pages += response.pages
            if not response.next_page_token:
                return pages
            request.page_token = response.next_page_token
