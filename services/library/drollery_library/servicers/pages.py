"""The RPCs that read pages and pictures, pin pictures and set their details."""

from copy import deepcopy
from functools import partial
from itertools import batched

from drollery_core.auth.permissions import is_curator_of, require_curator
from drollery_core.stubs import library_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.records_pb2 import Page, Picture
from drollery_library.domain import corrections
from drollery_library.domain.page_limits import check_page_limits
from drollery_library.presenters import build_image_url, build_page_response
from drollery_library.repository import LibraryRepository

PIN_BATCH_SIZE = 1000
"""Pictures pinned in one transaction."""


class PageMixin:
    _repository: LibraryRepository

    async def GetPage(self, request: pb.GetPageRequest, caller: Caller) -> Page:
        document, page = await self._repository.get_page(request.page, caller)
        return build_page_response(page, document, caller)

    async def ListPages(self, request: pb.ListPagesRequest, caller: Caller) -> pb.ListPagesResponse:
        document = await self._repository.get_document(request.document, caller)
        if selects_removed := request.select == pb.PAGE_SELECTION_REMOVED:
            require_curator(caller, document.museum)
        pages, next_page_token = await self._repository.list_pages(request)
        if selects_removed:
            for page in pages:
                page.pyramid = ""  # The image of a removed page is not served.
        return pb.ListPagesResponse(
            pages=[build_page_response(page, document, caller) for page in pages],
            next_page_token=next_page_token,
        )

    async def BatchGetPages(
        self, request: pb.BatchGetPagesRequest, caller: Caller
    ) -> pb.BatchGetPagesResponse:
        pages = await self._repository.list_page_summaries(request.pages)
        visible = await self._repository.get_visible_documents(
            (page.document for page in pages), caller
        )
        for page in pages:
            page.image = build_image_url(page.id, caller)
        return pb.BatchGetPagesResponse(
            pages=[page for page in pages if page.document in visible], documents=visible.values()
        )

    async def GetPageOrder(self, request: pb.GetPageOrderRequest, caller: Caller) -> pb.PageOrder:
        document = await self._repository.get_document(request.document, caller)
        return pb.PageOrder(pages=await self._repository.list_page_ids(document.id))

    async def GetPicture(self, request: pb.GetPictureRequest, caller: Caller) -> Picture:
        return await self._repository.get_picture(request.picture, caller)

    async def UpdatePictureDetails(
        self, request: pb.UpdatePictureDetailsRequest, caller: Caller
    ) -> Picture:
        async def update_details() -> Picture:
            picture = await self._repository.get_picture(request.picture, caller)
            _, page = await self._repository.get_page(picture.page, caller, require_write=True)
            before = deepcopy(page)
            corrections.update_picture_details(page, picture.id, request.details)
            check_page_limits(before, page)
            await self._repository.save_revision(page)
            return await self._repository.get_picture(picture.id, caller)

        return await self._repository.run_transaction(update_details)

    async def BatchGetPictures(
        self, request: pb.BatchGetPicturesRequest, caller: Caller
    ) -> pb.BatchGetPicturesResponse:
        return pb.BatchGetPicturesResponse(
            pictures=await self._repository.get_pictures(request.pictures, caller)
        )

    async def FindHeirs(
        self, request: pb.FindHeirsRequest, caller: Caller
    ) -> pb.BatchGetPicturesResponse:
        target_ids = await self._repository.find_merge_targets(set(request.pictures))
        return pb.BatchGetPicturesResponse(
            pictures=await self._repository.get_pictures(target_ids, caller) if target_ids else []
        )

    async def KeepPictures(
        self, request: pb.KeepPicturesRequest, caller: Caller
    ) -> pb.BatchGetPicturesResponse:
        pictures = await self._repository.get_pictures(request.pictures, caller)
        unpinned_ids = [p.id for p in pictures if _should_pin(p, caller)]
        if unpinned_ids:
            for batch in batched(unpinned_ids, PIN_BATCH_SIZE, strict=False):
                await self._repository.run_transaction(
                    partial(self._repository.pin_pictures, batch, caller.account)
                )
            # Segmentation may have removed a picture just before it was pinned.
            pictures = await self._repository.get_pictures(request.pictures, caller)
        return pb.BatchGetPicturesResponse(pictures=pictures)


def _should_pin(picture: Picture, caller: Caller) -> bool:
    """`annotators` matters only on manual pictures: it is read to undo a draw or a split."""
    is_new_annotator = bool(picture.made_by.account) and caller.account not in picture.annotators
    return is_curator_of(caller, picture.museum) and (not picture.kept or is_new_annotator)
