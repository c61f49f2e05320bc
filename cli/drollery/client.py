"""A typed client for the HTTP API. It returns proto messages, and raises `DrolleryError`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import BinaryIO, Self, cast

import grpc
import httpx
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message

from drollery.http_transport import Channel, File, Transport
from drollery_core.proto.serialization import parse_request_json
from drollery_core.rpc import pagination
from drollery_core.stubs import library_pb2 as library
from drollery_core.stubs import tags_pb2 as tagging
from drollery_core.stubs.accounts_pb2 import CreateSignInLinkRequest, SignInLink
from drollery_core.stubs.api_pb2 import Download
from drollery_core.stubs.changes_pb2 import Change, UndoChangeRequest
from drollery_core.stubs.feedback_pb2 import GiveFeedbackRequest, Session
from drollery_core.stubs.library_pb2_grpc import LibraryServiceStub
from drollery_core.stubs.propagation_pb2 import PropagateRequest
from drollery_core.stubs.records_pb2 import Document, Hit, Page
from drollery_core.stubs.search_pb2 import SearchRequest, SearchResponse
from drollery_core.stubs.status_pb2 import GetStatusRequest, Status
from drollery_core.stubs.suggestions_pb2 import Suggestion, Suggestions, SuggestTagsRequest
from drollery_core.stubs.uploads_pb2 import Upload, UploadImageRequest


class Client:
    """A thread-safe client. `service` gives access to every RPC; the rest are shortcuts."""

    def __init__(self, url: str, token: str | None = None) -> None:
        self._transport = Transport(url, token)
        self.url = self._transport.url
        self.call = self._transport.call
        self._library = self.service(LibraryServiceStub)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._transport.http.close()

    def service[Stub](self, stub: Callable[[grpc.Channel], Stub]) -> Stub:
        """Return a generated stub whose methods send HTTP requests."""
        return stub(cast(grpc.Channel, Channel(self._transport)))

    @staticmethod
    def replies[Q: pagination.PagedRequest, R: pagination.PagedResponse](
        method: Callable[[Q], R], request: Q
    ) -> Iterator[R]:
        """Yield each response of a paginated stub method."""
        request = copy(request)
        while True:
            response = method(request)
            yield response
            if not response.next_page_token:
                return
            request.page_token = response.next_page_token

    @staticmethod
    def send[R: Message, Q: Message](
        method: Callable[[Iterator[Q]], R], request: Q, name: str, content: bytes | BinaryIO
    ) -> R:
        """Call an upload method of a stub with the file `name` and its `content`."""
        return cast(Callable[[Q, File], R], method)(request, (name, content))

    @staticmethod
    def save(download: Iterable[Download], file: BinaryIO) -> str:
        """Stream `download` into `file`, and return the file name that the server suggests."""
        name = ""
        for part in download:
            name = name or part.file_name
            file.write(part.chunk)
        return name

    def is_ready(self) -> bool:
        try:
            return self._transport.http.get("/readyz").is_success
        except httpx.TransportError:
            return False

    def get_status(self) -> Status:
        return self.call("GetStatus", GetStatusRequest(), Status)

    def create_sign_in_link(self) -> str:
        return self.call("CreateSignInLink", CreateSignInLinkRequest(), SignInLink).url

    def create_document(
        self, title: str, kind: str = "book", external_id: str = "", writing: str = ""
    ) -> Document:
        fields = {
            "title": title,
            "kind": kind,
            "external_id": external_id,
            "writing": writing or None,
        }
        request = parse_request_json(library.CreateDocumentRequest, fields)
        return self.call("CreateDocument", request, Document)

    def get_document(self, document: str) -> Document:
        return self.call("GetDocument", library.GetDocumentRequest(document=document), Document)

    def list_documents(self) -> Iterator[Document]:
        request = library.ListDocumentsRequest(page_size=1000)
        for response in self.replies(self._library.ListDocuments, request):
            yield from response.documents

    def delete_document(self, document: str) -> None:
        self.call("DeleteDocument", library.DeleteDocumentRequest(document=document), Empty)

    def add_pages(
        self, document: str, name: str, content: bytes | BinaryIO
    ) -> library.AddPagesResponse:
        request = library.AddPagesRequest(document=document)
        return self.send(self._library.AddPages, request, name, content)

    def get_page(self, page: str) -> Page:
        return self.call("GetPage", library.GetPageRequest(page=page), Page)

    def list_pages(self, document: str, select: str = "all") -> Iterator[Page]:
        fields = {"document": document, "select": select, "page_size": 500}
        request = parse_request_json(library.ListPagesRequest, fields)
        for response in self.replies(self._library.ListPages, request):
            yield from response.pages

    def upload_image(self, content: bytes | BinaryIO) -> str:
        """Upload a query image, and return the id to use as a query's `upload`."""
        return self.call("UploadImage", UploadImageRequest(), Upload, ("query", content)).id

    def search(self, **query: object) -> Sequence[Hit]:
        """`query` holds the fields of the HTTP request body, as in `create_session`."""
        return self.call("Search", parse_request_json(SearchRequest, query), SearchResponse).hits

    def create_session(self, **query: object) -> Session:
        return self.call("CreateSession", parse_request_json(SearchRequest, query), Session)

    def give_feedback(
        self, session: str, relevant: Sequence[str] = (), irrelevant: Sequence[str] = ()
    ) -> Session:
        request = GiveFeedbackRequest(session=session, relevant=relevant, irrelevant=irrelevant)
        return self.call("GiveFeedback", request, Session)

    def propagate(self, session: str, *tags: str) -> Change:
        return self.call("Propagate", PropagateRequest(session=session, tags=tags), Change)

    def add_tags(self, picture: str, *tags: str) -> Change:
        request = tagging.TagPictureRequest(picture=picture, tags=tags)
        return self.call("TagPicture", request, Change)

    def add_tags_to_pictures(self, pictures: Sequence[str], *tags: str) -> Change:
        request = tagging.TagPicturesRequest(pictures=pictures, tags=tags)
        return self.call("TagPictures", request, Change)

    def list_suggestions(
        self, picture: str, method: str | None = None, limit: int | None = None
    ) -> Sequence[Suggestion]:
        fields = {"picture": picture, "method": method, "limit": limit}
        request = parse_request_json(SuggestTagsRequest, fields)
        return self.call("SuggestTags", request, Suggestions).suggestions

    def list_tags(self, picture: str) -> list[str]:
        request = tagging.ListPictureTagsRequest(picture=picture)
        response = self.call("ListPictureTags", request, tagging.Assignments)
        return [tag.name for tag in response.tags]

    def undo_change(self, change: str) -> Change:
        return self.call("UndoChange", UndoChangeRequest(change=change), Change)
