"""Segments each queued page with its document's classifier."""

import asyncio

from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs.events_pb2 import PageQueued
from drollery_core.stubs.library_pb2 import GetPageRequest, ProposeRegionsRequest
from drollery_core.stubs.segmentation_pb2 import Classifier, LayoutHistory
from drollery_segmentation.algorithms.engines import Engine
from drollery_segmentation.algorithms.retraining import RetrainedModel, apply_model
from drollery_segmentation.algorithms.types import PageInput
from drollery_segmentation.domain.converters import decode_layout, encode_layout, encode_page_region
from drollery_segmentation.domain.history import get_active_revision, prune_page_history
from drollery_segmentation.page_loader import load_page_input
from drollery_segmentation.repository import SegmentationRepository


class PageSegmenter:
    def __init__(
        self, context: ServiceContext, engine: Engine, repository: SegmentationRepository
    ) -> None:
        self._context = context
        self._library = context.clients.library
        self._engine = engine
        self._repository = repository

    async def handle_page_queued(self, event: PageQueued) -> None:
        page = await self._library.GetPage(GetPageRequest(page=event.page))
        if page.segmented:
            return
        page_input = await load_page_input(self._context, self._engine, page)
        # In this order, so that `classifier` is at least as recent as every stored layout.
        page_history = await self._repository.get_page_history(page)
        classifier = await self._repository.get_classifier(page.document)
        page_history = prune_page_history(page_history, classifier.history)
        await asyncio.to_thread(self._update_page_history, page_history, classifier, page_input)
        await self._save_page_history(page_history, classifier.revision)
        current = page_history.layouts[-1]
        await self._library.ProposeRegions(
            ProposeRegionsRequest(
                page=page.id,
                regions=[
                    encode_page_region(r, page_input, page) for r in decode_layout(current).regions
                ],
                certainty=current.certainty,
                model=classifier.model + (f"+{current.revision}" if current.revision else ""),
                classifier=classifier.revision,
            )
        )

    def _update_page_history(
        self, page_history: LayoutHistory, classifier: Classifier, page_input: PageInput
    ) -> None:
        """Apply the shipped and the active classifier to the page, each at most once."""
        if not page_history.layouts:
            page_history.layouts.append(encode_layout(self._engine.segment(page_input), revision=0))
        revision = get_active_revision(classifier.history)
        if classifier.adaptation and revision not in page_history.applied_revisions:
            model = RetrainedModel(classifier.adaptation, classifier.evidence)
            current = decode_layout(page_history.layouts[-1])
            if (updated := apply_model(self._engine, model, page_input, current)) is not current:
                page_history.layouts.append(encode_layout(updated, revision))
            page_history.applied_revisions.append(revision)

    async def _save_page_history(self, page_history: LayoutHistory, revision: int) -> None:
        async def save_unless_outdated() -> None:
            await self._repository.save_page_history(page_history, revision)

        await self._context.database.run_transaction(save_unless_outdated)
        await self._repository.delete_if_erased(page_history.document)
