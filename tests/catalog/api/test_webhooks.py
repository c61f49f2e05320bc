import threading

import pytest
from standardwebhooks import Webhook

from tests.catalog.servers import Reply, Server
from tests.installation import wait_until


@pytest.fixture
def administrator(drollery, curator):
    member = drollery.create_member("administrator", curator.museum)
    yield member
    for webhook in member.request_json("GET", "/webhooks")["webhooks"]:
        member.request_json("DELETE", f"/webhooks/{webhook['id']}")


@pytest.fixture
def receiver():
    with Server() as server:
        server.otherwise = Reply()
        yield server


def list_deliveries(administrator, webhook):
    listed = administrator.request_json("GET", f"/webhooks/{webhook['id']}/deliveries")[
        "deliveries"
    ]
    return [(item["state"], item["attempts"], item["status"]) for item in reversed(listed)]


def test_a_failed_delivery_is_retried_signed_and_in_order(administrator, receiver):
    receiver.otherwise = Reply(status=500)
    webhook = administrator.request_json("POST", "/webhooks", url=receiver.url)
    document = administrator.create_document("Hours", external_id="MS 1").id
    wait_until(lambda: list_deliveries(administrator, webhook) == [("pending", 1, 500)])
    (listed,) = wait_until(
        lambda: [
            w for w in administrator.request_json("GET", "/webhooks")["webhooks"] if w["error"]
        ]
    )
    assert ("HTTP 500" in listed["error"], listed["secret"]) == (True, "")

    administrator.request_json("POST", f"/documents/{document}/tags", tags=["Ghent"])
    receiver.otherwise = Reply()
    administrator.request_json("PATCH", f"/webhooks/{webhook['id']}")
    wait_until(
        lambda: (
            [state for state, *_ in list_deliveries(administrator, webhook)] == ["delivered"] * 2
        )
    )
    *attempts, last = receiver.requests
    assert len({(item.headers["webhook-id"], item.body) for item in attempts}) == 1
    first, second = (
        Webhook(webhook["secret"]).verify(r.body, r.headers) for r in (attempts[-1], last)
    )
    assert (first["type"], first["data"]["entries"][0]["external_id"]) == ("feed.changed", "MS 1")
    assert second["data"]["entries"][0]["tags"][0]["name"] == "Ghent"


def test_a_slow_receiver_blocks_no_other_and_410_disables_it(administrator, receiver):
    release = threading.Event()
    with Server() as slow:
        slow.otherwise = lambda _: Reply(status=410 if release.wait(60) else 500)
        administrator.create_document("Hours")
        stalled = administrator.request_json("POST", "/webhooks", url=slow.url, from_start=True)
        wait_until(lambda: slow.requests)
        administrator.request_json("POST", "/webhooks", url=receiver.url, from_start=True)
        wait_until(lambda: receiver.requests)
        assert list_deliveries(administrator, stalled) == [("pending", 0, 0)]
        release.set()
        wait_until(
            lambda: not administrator.request_json("GET", "/webhooks")["webhooks"][0]["enabled"]
        )
    assert list_deliveries(administrator, stalled) == [("failed", 1, 410)]

    administrator.request_json(
        "PATCH", f"/webhooks/{stalled['id']}", url=receiver.url, enabled=True
    )
    wait_until(lambda: list_deliveries(administrator, stalled) == [("delivered", 2, 200)])


def test_a_test_delivery_reports_its_result_and_follows_no_redirect(
    drollery, administrator, receiver
):
    webhook = administrator.request_json("POST", "/webhooks", url=f"{receiver.url}/hook")
    path = f"/webhooks/{webhook['id']}/test"
    assert administrator.request_json("POST", path)["state"] == "delivered"
    (request,) = receiver.requests
    assert (
        Webhook(webhook["secret"]).verify(request.body, request.headers)["type"] == "webhook.test"
    )

    receiver.routes["/hook"] = Reply(status=307, headers={"Location": "/elsewhere"})
    assert administrator.request_json("POST", path)["state"] == "failed"
    assert {request.path for request in receiver.requests} == {"/hook"}
    assert drollery.create_member("administrator").http.post(f"/api/v1{path}").status_code == 404
    assert administrator.http.post("/api/v1/webhooks", json={"url": "hook"}).status_code == 400
