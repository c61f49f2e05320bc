"""Migrates the classifiers that were stored in data format 1."""

from drollery_core.auth.context import use_caller, use_service_caller
from drollery_core.messaging.outbox import Outbox
from drollery_core.storage.migrations import Migration, create_record_migration
from drollery_core.stubs.api_pb2 import ROLE_SERVICE, Caller
from drollery_core.stubs.events_pb2 import DocumentCorrected
from drollery_core.stubs.segmentation_pb2 import Classifier
from drollery_segmentation.repository import SegmentationRepository


def create_classifier_migration(repository: SegmentationRepository, outbox: Outbox) -> Migration:
    """Delete the classifiers of erased documents, and retrain those that had been adopted.

    Format 1 applied all their changes, so they may have removed correct regions.
    """

    async def migrate_classifier(classifier: Classifier) -> None:
        with use_service_caller():
            document = await repository.get_document(classifier.id)
        if document.erased:
            await repository.classifiers.delete({"_id": classifier.id})
        elif classifier.revision:
            # An empty digest is never in effect, so the retraining discards this entry as it
            # would after an undo, and the library queues the pages for segmentation.
            classifier.history.add(revision=classifier.revision)
            classifier.adaptation, classifier.corrections = b"", 0
            await repository.classifiers.upsert(classifier)
            with use_caller(Caller(museum=document.museum, role=ROLE_SERVICE)):
                await outbox.emit(
                    DocumentCorrected(
                        document=document.id, corrections=document.learning.corrections
                    )
                )

    format_1_filter = {"history": {"$exists": False}}
    return create_record_migration(
        "guard-classifiers", repository.classifiers, format_1_filter, migrate_classifier
    )
