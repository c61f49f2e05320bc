"""The RPCs that correct a page's regions. The edits themselves are in `domain.corrections`."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial

from drollery_core.errors import ConflictError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs import corrections_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.corrections_pb2_grpc import CorrectionServiceServicer
from drollery_core.stubs.events_pb2 import DocumentCorrected, PageQueued, PicturesDerived
from drollery_core.stubs.records_pb2 import DOCUMENT_KIND_BOOK, Document, Page
from drollery_library.domain import corrections, page_state
from drollery_library.domain.page_limits import check_batch_size, check_page_limits
from drollery_library.domain.undo import apply_reversal, create_reversal
from drollery_library.presenters import build_page_response
from drollery_library.repository import LibraryRepository


class CorrectionServicer(CorrectionServiceServicer):
    def __init__(self, repository: LibraryRepository) -> None:
        self._repository = repository

    async def DrawPicture(self, request: pb.DrawPictureRequest, caller: Caller) -> pb.Correction:
        edit = partial(corrections.draw_picture, request=request, account=caller.account)
        return await self._apply_correction(
            request.page, request.revision, caller, pb.CORRECTION_ACTION_DRAW, edit
        )

    async def UpdatePicture(
        self, request: pb.UpdatePictureRequest, caller: Caller
    ) -> pb.Correction:
        page_id = (await self._repository.get_picture(request.picture, caller)).page
        edit = partial(corrections.update_picture, request=request, account=caller.account)
        return await self._apply_correction(
            page_id, request.revision, caller, pb.CORRECTION_ACTION_UPDATE, edit
        )

    async def DeletePicture(
        self, request: pb.DeletePictureRequest, caller: Caller
    ) -> pb.Correction:
        page_id = (await self._repository.get_picture(request.picture, caller)).page
        edit = partial(corrections.delete_pictures, picture_ids=[request.picture])
        return await self._apply_correction(
            page_id, request.revision, caller, pb.CORRECTION_ACTION_DELETE, edit
        )

    async def SplitPicture(self, request: pb.SplitPictureRequest, caller: Caller) -> pb.Correction:
        return await self._apply_correction(
            (await self._repository.get_picture(request.picture, caller)).page,
            request.revision,
            caller,
            pb.CORRECTION_ACTION_SPLIT,
            lambda page: corrections.split_picture(
                page, request.picture, request.boxes, caller.account
            ),
            sources=[request.picture],
        )

    async def MergePictures(
        self, request: pb.MergePicturesRequest, caller: Caller
    ) -> pb.Correction:
        return await self._apply_correction(
            (await self._repository.get_picture(request.picture, caller)).page,
            request.revision,
            caller,
            pb.CORRECTION_ACTION_MERGE,
            lambda page: corrections.merge_pictures(
                page, request.picture, request.others, caller.account
            ),
            sources=list(dict.fromkeys(request.others)),
        )

    async def ReviewPage(self, request: pb.ReviewPageRequest, caller: Caller) -> pb.Correction:
        return await self._apply_correction(
            request.page,
            request.revision,
            caller,
            pb.CORRECTION_ACTION_REVIEW,
            corrections.review_page,
        )

    async def CorrectPage(self, request: pb.CorrectPageRequest, caller: Caller) -> pb.Correction:
        check_batch_size(request)
        edit = partial(corrections.apply_batch, request=request, account=caller.account)
        return await self._apply_correction(
            request.page, request.revision, caller, _get_batch_action(request), edit
        )

    async def ListCorrections(
        self, request: pb.ListCorrectionsRequest, caller: Caller
    ) -> pb.ListCorrectionsResponse:
        await self._repository.get_page(request.page, caller, require_write=True)
        reversals, token = await self._repository.list_reversals(
            request.page, request.page_size, request.page_token
        )
        summaries = [
            pb.CorrectionSummary(
                id=reversal.id,
                account=reversal.account,
                own=reversal.account == caller.account,
                action=reversal.action,
                pictures=reversal.affected_pictures,
                create_time=reversal.create_time,
            )
            for reversal in reversals
        ]
        return pb.ListCorrectionsResponse(corrections=summaries, next_page_token=token)

    async def UndoCorrection(
        self, request: pb.UndoCorrectionRequest, caller: Caller
    ) -> pb.Correction:
        async def undo_correction() -> pb.Correction:
            document, page = await self._get_editable_page(request.page, request.revision, caller)
            reversal = await self._find_reversal(request, caller)
            later = await self._repository.list_later_reversals(reversal)
            before = deepcopy(page)
            pictures = apply_reversal(page, reversal, later)
            check_page_limits(before, page)
            await self._repository.delete_reversal(reversal.id)
            if reversal.cancelled_segmentation:
                page_state.mark_unsegmented(page)
                await self._repository.emit(PageQueued(page=page.id))
            await self._save_page(document, page)
            return pb.Correction(
                id=reversal.id, page=build_page_response(page, document, caller), pictures=pictures
            )

        return await self._repository.run_transaction(undo_correction)

    async def _find_reversal(
        self, request: pb.UndoCorrectionRequest, caller: Caller
    ) -> pb.Reversal:
        if reversal := await self._repository.find_reversal(
            request.page, request.correction, caller.account
        ):
            return reversal
        if request.correction:
            raise ConflictError(
                "That correction was undone already, has expired, or is not of this page."
            )
        raise ConflictError("You have no correction to undo on this page.")

    async def _apply_correction(
        self,
        page_id: str,
        revision: int,
        caller: Caller,
        action: pb.CorrectionAction.ValueType,
        edit: Callable[[Page], list[str]],
        *,
        sources: Sequence[str] = (),
    ) -> pb.Correction:
        async def apply_edit() -> pb.Correction:
            document, page = await self._get_editable_page(page_id, revision, caller)
            before = deepcopy(page)
            pictures = edit(page)
            check_page_limits(before, page)
            reversal = create_reversal(before, page, pictures, action, caller.account)
            await self._repository.reversals.insert_many([reversal])
            if sources:
                event = PicturesDerived(
                    pictures=pictures, sources=sources, create_time=create_timestamp()
                )
                for source in (picture for picture in before.pictures if picture.id in sources):
                    event.absorbed.extend(source.absorbed)
                await self._repository.emit(event)
            await self._save_page(document, page)
            return pb.Correction(
                id=reversal.id, page=build_page_response(page, document, caller), pictures=pictures
            )

        return await self._repository.run_transaction(apply_edit)

    async def _get_editable_page(
        self, page_id: str, revision: int, caller: Caller
    ) -> tuple[Document, Page]:
        document, page = await self._repository.get_page(page_id, caller, require_write=True)
        if page.removed:
            raise self._repository.pages.create_not_found_error(page_id)
        if not page.pyramid:
            raise ConflictError("This page's scan has not been read, so it cannot be corrected.")
        if revision and revision != page.revision:
            raise ConflictError("The page has changed since you loaded it. Load it again.")
        return document, page

    async def _save_page(self, document: Document, page: Page) -> None:
        corrections.sort_pictures(page)
        if document.kind == DOCUMENT_KIND_BOOK:
            document.learning.corrections += 1
            page.correction = document.learning.corrections
            await self._repository.documents.upsert(document)
            await self._repository.emit(
                DocumentCorrected(document=document.id, corrections=page.correction)
            )
        await self._repository.save_revision(page)


def _get_batch_action(request: pb.CorrectPageRequest) -> pb.CorrectionAction.ValueType:
    changes = {
        pb.CORRECTION_ACTION_DRAW: request.draws,
        pb.CORRECTION_ACTION_UPDATE: request.updates,
        pb.CORRECTION_ACTION_DELETE: request.deletes,
    }
    actions = [action for action, items in changes.items() if items]
    return actions[0] if len(actions) == 1 else pb.CORRECTION_ACTION_MIXED
