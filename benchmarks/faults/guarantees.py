"""Checks of guarantees that must hold throughout a run. Each returns its measurements."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from benchmarks.faults.retrying_client import Json, RetryingClient
from benchmarks.faults.rounds import import_document
from tests.deploy.cluster import Cluster, Pod
from tests.images import create_picture_files, create_zip
from tests.installation import wait_until

VISITOR_COUNT = 4


class GuaranteeChecks:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._operator = RetryingClient(cluster.urls, cluster.token)
        self._curator = self._operator.create_curator()
        self._document = import_document(
            self._curator, "Shown", create_picture_files(3), kind="pictures"
        )
        self._page = self._curator.wait_until_processed(self._document)[0]
        self._picture = self._page["pictures"][0]["id"]

    def check_replica_changes(self) -> Json:
        """Kill one of three replicas, then add one and stop another."""
        cluster = self._cluster
        while len(cluster.list_pods("search")) < 3:
            cluster.add("search")
        first, second, third = cluster.list_pods("search")
        with self._search_continuously() as succeeded:
            for pod in (first, second, third):
                _wait_for_traffic(pod)
            third.kill()
            seconds = _wait_for_traffic(cluster.add("search"))
            assert second.stop() == 0
            _wait_for_traffic(first)
        return {"searches, none failed": len(succeeded), "seconds until a new one is used": seconds}

    def check_worker_outage(self) -> Json:
        """Kill every replica of features and segmentation."""
        workers = [*self._cluster.list_pods("features"), *self._cluster.list_pods("segmentation")]
        wait_until(
            lambda: all(self._send_reads(self._curator)) and all(self._send_reads(self._curator))
        )
        for pod in workers:
            pod.kill()
        waiting = import_document(
            self._curator, "Waiting", create_picture_files(1, 3), kind="pictures"
        )
        results = [result for _ in range(5) for result in self._send_reads(self._curator)]
        assert all(results)
        for pod in workers:
            pod.start()
        self._curator.wait_until_processed(waiting)
        return {"requests, none failed": len(results)}

    def check_revocation(self) -> Json:
        """Measure the seconds from a revocation's reply to the last request that succeeded."""
        curator, document = self._curator, f"/documents/{self._document}"
        member = self._operator.create_curator(curator.get("/me")["museum"])
        account = f"/accounts/{member.get('/me')['id']}"
        member_delay = self._measure_revocation_delay(
            member, lambda: self._operator.send("DELETE", account)
        )
        curator.send("PATCH", document, published=True)
        visitor = RetryingClient(self._cluster.urls)
        document_delay = self._measure_revocation_delay(
            visitor, lambda: curator.send("PATCH", document, published=False)
        )
        return {"seconds for a member": member_delay, "seconds for a document": document_delay}

    def check_fair_scheduling(self, pages: int = 500) -> Json:
        """Start one museum's small import after another museum's large one is queued."""
        neighbour = self._operator.create_curator()
        archive = {"all.zip": create_zip(create_picture_files(pages, 1000))}
        large = import_document(neighbour, "Large", archive, kind="pictures")
        start = time.monotonic()
        small = import_document(
            self._curator, "Small", create_picture_files(3, 10), kind="pictures"
        )
        self._curator.wait_until_processed(small)
        seconds = time.monotonic() - start
        pending = neighbour.get(f"/documents/{large}")["progress"]["pending"]
        assert pending > pages / 2
        neighbour.wait_until_processed(large)
        return {
            "seconds for 3 pages": seconds,
            f"of the other's {pages} were still pending": pending,
            "seconds for those": time.monotonic() - start,
        }

    def _send_reads(self, caller: RetryingClient) -> list[bool]:
        """Return whether each read succeeds without a retry, at each gateway."""
        paths = [
            f"/api/v1/documents/{self._document}/pages",
            f"/api/v1/pictures/{self._picture}/tags",
            f"/iiif/3/{self._page['id']}/full/max/0/default.jpg",
        ]
        replies = []
        for url in self._cluster.urls:
            replies += [caller.http.get(url + path) for path in paths]
            for path in ("/api/v1/search", "/api/v1/sessions"):
                replies.append(caller.http.post(url + path, json={"picture": self._picture}))
        return [reply.is_success for reply in replies]

    def _measure_revocation_delay(
        self, caller: RetryingClient, revoke: Callable[[], object]
    ) -> float:
        wait_until(lambda: all(self._send_reads(caller)))
        revoke()
        start = last = time.monotonic()
        while (sent := time.monotonic()) < start + 2:
            last = sent if any(self._send_reads(caller)) else last
        assert last - start < 1
        return last - start

    @contextmanager
    def _search_continuously(self) -> Iterator[list[str]]:
        """Search continuously in threads, with no retries."""
        done, succeeded = Event(), []

        def run_searches() -> None:
            while not done.is_set():
                for url in self._cluster.urls:
                    query = {"picture": self._picture}
                    reply = self._curator.http.post(f"{url}/api/v1/search", json=query)
                    assert reply.is_success, reply.text
                    succeeded.append(url)

        wait_until(
            lambda: all(self._send_reads(self._curator)) and all(self._send_reads(self._curator))
        )
        with ThreadPoolExecutor(VISITOR_COUNT) as pool:
            visitors = [pool.submit(run_searches) for _ in range(VISITOR_COUNT)]
            try:
                yield succeeded
            finally:
                done.set()
                for visitor in visitors:
                    visitor.result()


def _wait_for_traffic(pod: Pod) -> float:
    """Return the seconds from the pod's readiness to its first search."""

    def count_searches() -> float:
        return pod.get_metric("drollery_call_seconds_count", method="Search")

    wait_until(pod.is_ready)
    start, before = time.monotonic(), count_searches()
    wait_until(lambda: count_searches() > before)
    return time.monotonic() - start
