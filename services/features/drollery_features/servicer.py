"""The RPCs of `FeaturesService`."""

from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs import features_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.events_pb2 import PageDescribed
from drollery_core.stubs.features_pb2_grpc import FeaturesServiceServicer
from drollery_features.block_cache import BlockCache
from drollery_features.extractors.base import Extractors
from drollery_features.near_duplicates import CopyAligner
from drollery_features.query_encoder import QueryEncoder
from drollery_features.repository import FeatureRepository


class FeaturesServicer(FeaturesServiceServicer):
    def __init__(
        self,
        context: ServiceContext,
        repository: FeatureRepository,
        extractors: Extractors,
        aligner: CopyAligner,
        block_cache: BlockCache,
    ) -> None:
        self._outbox = context.outbox
        self._repository = repository
        self._extractors = extractors
        self._query_encoder = QueryEncoder(context, extractors)
        self._aligner = aligner
        self._block_cache = block_cache

    async def DescribeBlocks(self, request: pb.DescribeBlocksRequest, _caller: Caller) -> pb.Blocks:
        return await self._block_cache.get_blocks(request.page)

    async def DescribeQuery(
        self, request: pb.DescribeQueryRequest, _caller: Caller
    ) -> pb.PictureDescriptor:
        return await self._query_encoder.encode(request)

    async def AlignCopies(
        self, request: pb.AlignCopiesRequest, _caller: Caller
    ) -> pb.AlignCopiesResponse:
        return pb.AlignCopiesResponse(hits=await self._aligner.align(request))

    async def ListDescriptions(
        self, request: pb.ListDescriptionsRequest, _caller: Caller
    ) -> pb.ListDescriptionsResponse:
        position, page_size = await self._outbox.get_last_number(), request.page_size
        if request.HasField("changed_after"):
            after = int(request.page_token or request.changed_after)
            events = await self._outbox.list_events_after(after, PageDescribed, page_size)
            page_ids = [event.page_described.page for event in events]
            pages = await self._repository.find_descriptions(page_ids)
            has_more = bool(events) and len(events) == page_size
            position = events[-1].number if has_more else max(position, after)
            token = str(position) if has_more else ""
        else:
            pages, token = await self._repository.list_descriptions(page_size, request.page_token)
        for picture in (picture for page in pages for picture in page.pictures):
            requested = [d for d in picture.descriptors if d.likeness in request.likenesses]
            picture.ClearField("descriptors")
            picture.descriptors.extend(requested)
        return pb.ListDescriptionsResponse(
            descriptions=pages, next_page_token=token, position=position
        )

    async def ListModels(
        self, _request: pb.ListModelsRequest, _caller: Caller
    ) -> pb.ListModelsResponse:
        models = [
            pb.LikenessModel(likeness=likeness, model=extractor.model)
            for likeness, extractor in self._extractors.items()
        ]
        return pb.ListModelsResponse(models=models)
