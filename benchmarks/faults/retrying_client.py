"""An HTTP client that retries across the gateways, as a caller behind a load balancer would."""

import secrets
import time
from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import httpx

from tests.installation import PASSWORD

TIMEOUT_SECONDS = 600
RETRYABLE_STATUSES = (429, 503, 504)

type Json = dict[str, Any]


class RetryingClient:
    """Fails on any status other than 200 and `RETRYABLE_STATUSES`."""

    def __init__(self, urls: Sequence[str], token: str = "") -> None:
        self.urls = urls
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(headers=headers, timeout=120, trust_env=False)
        self.counts = Counter[str]()
        self._gateways = cycle(urls)

    def create_curator(self, museum: str = "") -> RetryingClient:
        """Create a curator in `museum`, or in a new museum."""
        museum = museum or self.send("POST", "/museums", name="A museum")["id"]
        account = {"username": f"curator-{secrets.token_hex(4)}", "password": PASSWORD}
        self.send("POST", "/accounts", **account, role="curator", museum=museum)
        return RetryingClient(self.urls, self.send("POST", "/sign-in", **account)["token"])

    def get(self, path: str, **query: object) -> Json:
        return self._request("reads", "GET", path, params=query)

    def post_query(self, path: str, **body: object) -> Json:
        """Send a POST that changes nothing."""
        return self._request("reads", "POST", path, json=body)

    def send(self, method: str, path: str, **body: object) -> Json:
        return self._request(
            "writes", method, path, **{"params" if method == "DELETE" else "json": body}
        )

    def upload(self, document: str, name: str, content: bytes) -> Json:
        path = f"/documents/{document}/pages"
        return self._request("writes", "POST", path, files={"file": (name, content)})

    def send_correction(self, page: str, method: str, path: str, **body: object) -> None:
        """Send the page's revision, so that a retry of a successful request is rejected."""
        body["revision"] = self.get(f"/pages/{page}")["revision"]
        content = {"params" if method == "DELETE" else "json": body}
        self._request("writes", method, path, applied_statuses=(404, 409), **content)

    def list_all(self, path: str, field: str, **query: object) -> list[Json]:
        items, token = [], None
        while token != "":
            reply = self.get(path, **query, page_token=token or "")
            items, token = items + reply[field], reply["next_page_token"]
        return items

    def list_pages(self, document: str) -> list[Json]:
        return self.list_all(f"/documents/{document}/pages", "pages")

    def wait_until_processed(self, document: str) -> list[Json]:
        """Return the pages once all are searchable and the classifier has every correction."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while True:
            state = self.get(f"/documents/{document}")
            progress, learning = state["progress"], state["learning"]
            assert not progress["failed"], [page["error"] for page in self.list_pages(document)]
            if not progress["pending"] and learning["learnt"] == learning["corrections"]:
                return self.list_pages(document)
            assert time.monotonic() < deadline, f"processing timed out: {state}"
            time.sleep(0.3)

    def _request(
        self,
        kind: str,
        method: str,
        path: str,
        applied_statuses: Sequence[int] = (),
        **content: Any,
    ) -> Json:
        """`applied_statuses` are the statuses that mean an earlier attempt took effect."""
        deadline, expected = time.monotonic() + TIMEOUT_SECONDS, [200]
        while True:
            try:
                reply = self.http.request(method, f"{next(self._gateways)}/api/v1{path}", **content)
            except httpx.TransportError as error:
                error_text = repr(error)
            else:
                error_text = reply.text
                if reply.status_code not in RETRYABLE_STATUSES:
                    assert reply.status_code in expected, f"{method} {path}: {error_text}"
                    self.counts[kind] += 1
                    return reply.json()
            assert time.monotonic() < deadline, f"{method} {path}: {error_text}"
            self.counts["retries"] += 1
            expected = [200, *applied_statuses]
            time.sleep(0.3)
