"""The RPC that imports a file of commentaries."""

import asyncio
from collections.abc import AsyncIterator

from drollery_core.errors import ConflictError, InvalidError, TooLargeError
from drollery_core.proto.reflection import get_descriptor, get_field_rule
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.pagination import iterate_responses
from drollery_core.rpc.uploads import receive_bytes
from drollery_core.stubs import commentaries_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.library_pb2 import ListPagesRequest
from drollery_core.stubs.tags_pb2 import LEVEL_DOCUMENT
from drollery_tags.commentary_store import CommentaryStore, normalize_text
from drollery_tags.domain.commentary import file_parser

MAX_LENGTH = get_field_rule(
    get_descriptor(pb.CommentOnPageRequest).fields_by_name["text"]
).max_length


class CommentaryImportMixin:
    _commentary_store: CommentaryStore
    _clients: ServiceClients

    async def ImportCommentaries(
        self, requests: AsyncIterator[pb.ImportCommentariesRequest], caller: Caller
    ) -> pb.ImportCommentariesResponse:
        request, event_store = await anext(requests), self._commentary_store.event_store
        await event_store.sync()
        event_store.hierarchy.find(request.document, LEVEL_DOCUMENT, caller, require_write=True)
        request.chunk = await receive_bytes(
            requests, file_parser.MAX_MEGABYTES, file_parser.IN_PARTS
        )
        entries = await asyncio.to_thread(file_parser.parse_file, request.file_name, request.chunk)

        list_request = ListPagesRequest(document=request.document, page_size=500)
        pages = [
            p
            async for response_page in iterate_responses(
                self._clients.library.ListPages, list_request
            )
            for p in response_page.pages
        ]
        texts, problems = file_parser.match_pages(entries, pages)
        if not texts:
            hint = f" Its pages have names like {pages[0].label!r}." if pages else ""
            raise InvalidError(problems[0] + hint if problems else "There is no text in it.")
        if any(len(text) > MAX_LENGTH for text in texts.values()):
            raise TooLargeError(f"A page's commentary may be {MAX_LENGTH} characters at most.")

        await event_store.sync()
        current = await self._commentary_store.get_page_commentaries(request.document)
        labels = {page.id: page.label for page in pages}
        response, new_texts = pb.ImportCommentariesResponse(problems=problems), {}
        for page_id, text in texts.items():
            commentary = current.get(page_id)
            if commentary and commentary.text == normalize_text(text):
                response.unchanged.append(page_id)
            elif commentary and not (commentary.imported or request.replace):
                response.conflicts.append(page_id)
                response.problems.append(
                    f"Page {labels[page_id]!r} keeps the commentary that a curator wrote or edited."
                )
            else:
                new_texts[page_id] = normalize_text(text)

        async def check_conflicts() -> None:
            for page_id in new_texts:
                expected = current[page_id].change if page_id in current else None
                if event_store.projection.get_commentary_change(page_id) != expected:
                    raise ConflictError(
                        f"The commentary of page {labels[page_id]!r} changed during the import. "
                        "Import the file again."
                    )

        if new_texts:
            change = await self._commentary_store.write(
                request, request.document, new_texts, check_conflicts
            )
            response.changes.append(change.id)
            response.pages.extend(new_texts)
        return response
