"""Runs curators' work and visitors' searches in a new museum while a fault is injected."""

import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from threading import Event

from benchmarks.faults import outcome, rounds
from benchmarks.faults.retrying_client import RetryingClient
from tests.catalog.servers import Server
from tests.deploy.cluster import Cluster
from tests.installation import MOCK_SERVERS, wait_until

SETTINGS = {"DROLLERY_USE_MODELS": "false", **MOCK_SERVERS}


@dataclass(frozen=True)
class Result:
    outcome: outcome.Outcome
    counts: Counter[str]


class Trial:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._curator = RetryingClient(cluster.urls, cluster.token).create_curator()
        self._numbers, self._fault_ended = count(), Event()
        self._workers: list[Future[None]] = []

    def run(self, fault: Callable[[Trial], None], min_rounds: int, curators: int = 3) -> Result:
        """Start rounds until the fault ends and at least `min_rounds` have started."""
        with Server() as server, ThreadPoolExecutor() as pool:
            self._workers = [
                pool.submit(self._run_rounds, server, min_rounds) for _ in range(curators)
            ]
            self._workers.append(pool.submit(self._run_searches))
            try:
                fault(self)
                self._fault_ended.set()
                for worker in self._workers:
                    worker.result()
            except BaseException:
                self._curator.http.close()  # Ends the other workers' retries.
                raise
        self.cluster.wait_until_ready()
        counts = self._curator.counts.copy()
        return Result(outcome.read_outcome(self._curator), counts)

    def wait_for_writes(self, writes: int, seconds: float) -> None:
        """Wait for more acknowledged writes, so that faults overlap work on any machine."""
        counts, deadline = self._curator.counts, time.monotonic() + seconds
        target_count = counts["writes"] + writes
        wait_until(
            lambda: counts["writes"] >= target_count or time.monotonic() > deadline, seconds + 1
        )
        for worker in self._workers:
            if worker.done():
                worker.result()

    def _run_rounds(self, server: Server, min_rounds: int) -> None:
        while True:
            # The flag is read first, so that the round numbers used have no gaps.
            has_ended, number = self._fault_ended.is_set(), next(self._numbers)
            if has_ended and number >= min_rounds:
                return
            rounds.run_round(self._curator, server, number)

    def _run_searches(self) -> None:
        """Search by a picture that no round changes."""
        while not self._fault_ended.wait(0.5):
            for picture in self._curator.get("/pictures", tags="0 kept")["pictures"]:
                self._curator.post_query("/search", picture=picture["id"])
