"""The client reaches every call through the generated stubs, and retries only when safe."""

import io

import httpx
import pytest

from drollery.client import Client
from drollery_core.errors import ThrottledError, UnavailableError
from drollery_core.stubs.library_pb2 import AddPagesRequest, GetPageRequest, ListDocumentsRequest
from drollery_core.stubs.library_pb2_grpc import LibraryServiceStub


def create_mock_client(*responses):
    """Return a client whose server sends `responses` in order, and the list of its requests."""
    requests, remaining = [], list(responses)

    def handle_request(request):
        requests.append((str(request.url), request.read()))
        return remaining.pop(0)

    client = Client("http://127.0.0.1")
    client._transport.http = httpx.Client(
        base_url=client.url, transport=httpx.MockTransport(handle_request)
    )
    return client, requests


def create_problem_response(status, **headers):
    headers["Content-Type"] = "application/problem+json"
    return httpx.Response(status, json={"detail": "No."}, headers=headers)


def test_replies_follows_page_tokens():
    client, requests = create_mock_client(
        httpx.Response(200, json={"documents": [{"id": "a"}], "next_page_token": "more"}),
        httpx.Response(200, json={"documents": [{"id": "b"}]}),
    )
    library, request = client.service(LibraryServiceStub), ListDocumentsRequest(page_size=1)

    replies = list(client.replies(library.ListDocuments, request))

    assert [reply.documents[0].id for reply in replies] == ["a", "b"]
    assert requests[1][0].endswith("/api/v1/documents?page_size=1&page_token=more")
    assert not request.page_token


def test_an_upload_is_resent_in_full_after_a_503():
    client, requests = create_mock_client(
        create_problem_response(503), httpx.Response(200, json={"added": True})
    )
    add_pages = client.service(LibraryServiceStub).AddPages

    assert client.send(add_pages, AddPagesRequest(document="d"), "a", io.BytesIO(b"scan")).added
    assert requests[0] == requests[1]
    assert b"scan" in requests[1][1]


def test_a_mutation_is_retried_only_after_a_429_with_a_short_retry_after():
    client, requests = create_mock_client(
        create_problem_response(429),
        create_problem_response(503),
        create_problem_response(429, **{"Retry-After": "300"}),
    )

    with pytest.raises(UnavailableError):
        client.create_document("Hours")
    assert len(requests) == 2
    with pytest.raises(ThrottledError):
        client.create_document("Hours")


def test_the_last_response_is_reported_after_six_retries(monkeypatch):
    monkeypatch.setattr("time.sleep", (delays := []).append)
    client, _ = create_mock_client(
        create_problem_response(503, **{"Retry-After": "3"}),
        *(create_problem_response(503) for _ in range(6)),
    )

    with pytest.raises(UnavailableError):
        client.get_page("p")
    assert delays == [3, 0.5, 1, 2, 4, 8]


def test_a_download_has_its_name_and_content():
    headers = {
        "Content-Type": "text/csv; charset=utf-8",
        "Content-Disposition": "attachment; filename*=UTF-8''%C3%A9t%C3%A9.csv",
    }
    client, _ = create_mock_client(httpx.Response(200, content=b"a,b", headers=headers))
    head, *parts = client._transport.download("GetPage", GetPageRequest(page="p"))

    client.save(parts, file := io.BytesIO())

    assert (head.media_type, head.file_name, file.getvalue()) == ("text/csv", "été.csv", b"a,b")
