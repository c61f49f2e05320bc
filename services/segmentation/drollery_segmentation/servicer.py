"""The RPC that reports a document's classifier."""

from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.segmentation_pb2 import Classifier, GetClassifierRequest
from drollery_core.stubs.segmentation_pb2_grpc import SegmentationServiceServicer
from drollery_segmentation.repository import SegmentationRepository


class SegmentationServicer(SegmentationServiceServicer):
    def __init__(self, repository: SegmentationRepository) -> None:
        self._repository = repository

    async def GetClassifier(self, request: GetClassifierRequest, _caller: Caller) -> Classifier:
        await self._repository.get_document(request.document)
        classifier = await self._repository.get_classifier(request.document)
        classifier.adaptation = classifier.evidence = b""
        classifier.ClearField("history")
        return classifier
