"""An invalid request gets an RFC 9457 problem response that names the cause."""

import socket

import pytest

from tests.images import create_random_image


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("documents", "{", 400, "not JSON"),
        ("documents", "[]", 400, "JSON object"),
        ("documents", "[" * 5000, 400, "not JSON"),
        ("documents", '{"title": " "}', 400, "`title` must not be blank"),
        ("documents", '{"title": 5}', 400, "`title` must be a string"),
        ("documents", '{"title": "a", "kind": "scroll"}', 400, "book, pictures"),
        ("documents", '{"titel": "a"}', 400, "no field `titel`"),
        ("documents", " " * 2**21, 413, "size"),
        ("search", '{"picture": "a", "limit": 1001}', 400, "1000"),
        ("search", '{"picture": {"$gt": ""}}', 400, "must be a string"),
        ("search", '{"picture": "a"}', 404, "no picture 'a'"),
        ("documents/a/pages", "{}", 400, "multipart"),
        ("nowhere", "{}", 404, "nothing at this address"),
        ("status", "{}", 405, "GET"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_invalid_request_gets_a_problem_response(drollery, path, body, status, cause):
    response = drollery.admin.http.post(f"/api/v1/{path}", content=body)

    assert response.status_code == status
    assert response.headers["Content-Type"] == "application/problem+json"
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("token", ["x", "W10=", "W3siJGd0IjoiIn0sW11d", "é"])
def test_an_invalid_page_token_is_rejected(drollery, token):
    response = drollery.admin.http.get("/api/v1/documents", params={"page_token": token})

    assert response.status_code == 400


def test_a_truncated_upload_adds_nothing(drollery, curator):
    document_id = curator.create_document("Torn").id
    jpeg = create_random_image(0, 900, 900).write_to_buffer(".jpg")
    request = curator.http.build_request(
        "POST", f"/api/v1/documents/{document_id}/pages", files={"file": ("a.jpg", jpeg)}
    )
    headers = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())

    with socket.create_connection((request.url.host, request.url.port)) as connection:
        preamble = f"POST {request.url.path} HTTP/1.1\r\n{headers}\r\n".encode()
        connection.sendall(preamble + request.read()[:-2000])
        connection.shutdown(socket.SHUT_WR)
        connection.recv(1)

    curator.add_pages(document_id, "a.jpg", jpeg)
    assert len(curator.wait_until_processed(document_id)) == 1
