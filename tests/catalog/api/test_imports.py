"""The life cycle of an import job: item states, retries, cancellation and crash recovery."""

import threading

from tests.catalog.importing.institution import list_job_items, run_import, wait_for_job
from tests.catalog.servers import Reply
from tests.installation import wait_until
from tests.search.replicas import find_service_process


def list_labels(curator, job):
    return [page.label for page in curator.list_pages(*job["documents"])]


def pause_response(institution, path):
    """Block responses for `path` until the returned event is set."""
    release = threading.Event()
    institution.routes[path] = lambda request: release.wait(120) and institution.otherwise(request)
    return release


def start_import(curator, url):
    return curator.request_json("POST", "/imports", url=url, kind="pictures")["id"]


def test_each_page_has_a_state_and_retry_repeats_only_failures(curator, institution):
    url = institution.manifest("book", ["1r", "1v", "2r", "2v"])
    page = b"<html><title>Sign in</title></html>"
    institution.routes |= {"/book/1v.jpg": page, "/book/2r.jpg": b"no image"}

    job = run_import(curator, url=url)

    items = list_job_items(curator, job, "page")
    assert [item["state"] for item in items] == ["done", "failed", "failed", "done"]
    assert "answered with a web page titled 'Sign in'" in items[1]["note"] == job["error"]
    assert "not a JPEG" in items[2]["note"]
    assert job["state"] == "failed"

    institution.routes.clear()
    job = wait_for_job(curator, curator.request_json("POST", f"/imports/{job['id']}/retry")["id"])

    assert (job["state"], list_labels(curator, job)) == ("done", ["1r", "1v", "2r", "2v"])
    assert len(institution.list_requests("1r.jpg")) == 1
    assert all(r.headers["User-Agent"].startswith("Drollery/") for r in institution.requests)


def test_a_reimport_adds_new_pages_and_preserves_edits(curator, institution):
    first = run_import(curator, url=institution.manifest("book", ["1r", "1v"]))
    relabelled, removed = curator.list_pages(*first["documents"])
    curator.request_json("PATCH", f"/pages/{relabelled.id}", label="Flyleaf")
    curator.request_json("DELETE", f"/pages/{removed.id}")

    again = run_import(curator, url=institution.manifest("book", ["1r", "1v", "2r"]))

    assert again["documents"] == first["documents"]
    assert list_labels(curator, again) == ["Flyleaf", "2r"]
    assert len(institution.list_requests(".jpg")) == 3


def test_retry_after_is_honoured(curator, institution):
    replies = [institution.otherwise, lambda _: Reply(status=429, headers={"Retry-After": 2})]
    institution.routes["/book/1r.jpg"] = lambda request: replies.pop()(request)

    job = run_import(curator, url=institution.manifest("book", ["1r"]))

    refused, repeated = institution.list_requests(".jpg")
    assert repeated.time - refused.time >= 2
    assert (job["state"], list_job_items(curator, job, "page")[0]["tries"]) == ("done", 1)


def test_a_long_delay_is_reported_and_can_be_cancelled(curator, institution):
    institution.otherwise = Reply(status=503, headers={"Retry-After": 3600})
    job = start_import(curator, f"{institution.url}/book")

    wait_until(lambda: curator.request_json("GET", f"/imports/{job}").get("resume_time"))
    cancelled = curator.request_json("POST", f"/imports/{job}/cancel")

    assert (cancelled["state"], cancelled.get("resume_time")) == ("cancelled", None)
    assert "HTTP 503" in list_job_items(curator, cancelled)[0]["note"]


def test_a_cancelled_import_stops_and_can_resume(curator, institution):
    release = pause_response(institution, "/book/1v.jpg")
    job = start_import(curator, institution.manifest("book", ["1r", "1v", "2r"]))
    wait_until(lambda: institution.list_requests("1v.jpg"))

    cancelled = curator.request_json("POST", f"/imports/{job}/cancel")
    release.set()
    wait_until(lambda: list_labels(curator, cancelled) == ["1r", "1v"])

    assert wait_for_job(curator, job)["state"] == "cancelled"
    assert not institution.list_requests("2r.jpg")
    curator.request_json("POST", f"/imports/{job}/retry")
    assert list_labels(curator, wait_for_job(curator, job)) == ["1r", "1v", "2r"]


def test_an_import_resumes_after_its_process_is_killed(drollery, curator, institution):
    release = pause_response(institution, "/book/1v.jpg")
    job = start_import(curator, institution.manifest("book", ["1r", "1v", "2r"]))
    wait_until(lambda: institution.list_requests("1v.jpg"))

    find_service_process(drollery, "catalog").kill()
    wait_until(lambda: not drollery.admin.is_ready())
    release.set()
    wait_until(drollery.admin.is_ready)

    job = wait_for_job(curator, job)
    assert (job["state"], list_labels(curator, job)) == ("done", ["1r", "1v", "2r"])
    assert [len(institution.list_requests(f"{label}.jpg")) for label in ("1r", "1v", "2r")] == [
        1,
        2,
        1,
    ]
