"""RPCs that write and read one commentary."""

from drollery_core.rpc.clients import ServiceClients
from drollery_core.stubs import commentaries_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.changes_pb2 import Change
from drollery_core.stubs.commentaries_pb2_grpc import CommentariesServiceServicer
from drollery_core.stubs.library_pb2 import GetPageRequest, KeepPicturesRequest
from drollery_core.stubs.records_pb2 import Page
from drollery_core.stubs.tags_pb2 import LEVEL_PAGE, LEVEL_PICTURE, Level
from drollery_tags.commentary_store import CommentaryStore, normalize_text
from drollery_tags.domain.commentary.revisions import CommentRequest, check_edit
from drollery_tags.domain.commentary.spatial_references import find_picture_at, parse_positions
from drollery_tags.domain.commentary.tokenizer import split_sentences
from drollery_tags.domain.hierarchy import Node
from drollery_tags.servicers.commentary_import import CommentaryImportMixin
from drollery_tags.servicers.text_search import TextSearchMixin


class CommentaryServicer(CommentaryImportMixin, TextSearchMixin, CommentariesServiceServicer):
    def __init__(self, commentary_store: CommentaryStore, clients: ServiceClients) -> None:
        self._commentary_store = commentary_store
        self._clients = clients

    async def CommentOnPage(self, request: pb.CommentOnPageRequest, caller: Caller) -> Change:
        page = await self._find(request.page, LEVEL_PAGE, caller, require_write=True)
        return await self._write(request, page, caller)

    async def CommentOnPicture(self, request: pb.CommentOnPictureRequest, caller: Caller) -> Change:
        place = await self._find(request.picture, LEVEL_PICTURE, caller, require_write=True)
        await self._clients.library.KeepPictures(KeepPicturesRequest(pictures=[place.id]))
        return await self._write(request, place, caller)

    async def GetPageCommentary(
        self, request: pb.GetPageCommentaryRequest, caller: Caller
    ) -> pb.Commentary:
        page = await self._find(request.page, LEVEL_PAGE, caller)
        return await self._get_with_mentions(page.id)

    async def GetPictureCommentary(
        self, request: pb.GetPictureCommentaryRequest, caller: Caller
    ) -> pb.Commentary:
        picture = await self._find(request.picture, LEVEL_PICTURE, caller)
        commentary = await self._commentary_store.get_commentary(picture.id)
        mentions = (await self._get_with_mentions(picture.ancestor_ids[1])).mentions
        commentary.mentions.extend(mention for mention in mentions if mention.picture == picture.id)
        return commentary

    async def _write(self, request: CommentRequest, place: Node, caller: Caller) -> Change:
        text = normalize_text(request.text)

        async def check_conflicts() -> None:
            check_edit(
                await self._commentary_store.list_parts(place.id), request, text, caller.account
            )

        return await self._commentary_store.write(
            request, place.document, {place.id: text}, check_conflicts
        )

    async def _get_with_mentions(self, page_id: str) -> pb.Commentary:
        """Mentions are computed on each read, so they reflect corrections of the pictures."""
        commentary = await self._commentary_store.get_commentary(page_id)
        if commentary.text:
            segmented_page = await self._clients.library.GetPage(GetPageRequest(page=page_id))
            commentary.mentions.extend(_find_mentions(commentary, segmented_page))
        return commentary

    async def _find(
        self, node_id: str, level: Level.ValueType, caller: Caller, *, require_write: bool = False
    ) -> Node:
        await self._commentary_store.event_store.sync()
        return self._commentary_store.event_store.hierarchy.find(
            node_id, level, caller, require_write=require_write
        )


def _find_mentions(commentary: pb.Commentary, page: Page) -> list[pb.Mention]:
    pairs = (
        (sentence, picture.id)
        for sentence in split_sentences(commentary.text, commentary.language)
        for position in parse_positions(sentence, commentary.language)
        if (picture := find_picture_at(position, page))
    )
    return [
        pb.Mention(sentence=sentence, picture=picture_id)
        for sentence, picture_id in dict.fromkeys(pairs)
    ]
