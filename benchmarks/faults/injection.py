"""The faults that a trial injects. Each leaves the cluster healthy when it returns."""

import time
from collections.abc import Iterator
from random import Random

from benchmarks.faults.trial import Trial
from tests.deploy.cluster import Pod
from tests.images import create_picture_files
from tests.installation import wait_until

MAX_STARTING_PODS = 3
OUTAGE_SECONDS = 20
"""Longer than a handler's retries, and than the driver's server selection timeout."""


def inject_nothing(_trial: Trial) -> None:
    pass


def kill_random_pods(trial: Trial, count: int, seed: int) -> None:
    """Kill random pods. Each restarts within two seconds, and several may be starting at once."""
    cluster, random = trial.cluster, Random(seed)
    victims = _iterate_shuffled(
        [*cluster.list_services(), *cluster.list_pods("mongodb"), *cluster.list_pods("nats")],
        random,
    )
    starting: list[Pod] = []
    trial.wait_for_writes(3, 60)
    for _ in range(count):
        trial.wait_for_writes(random.randint(1, 5), 4)
        time.sleep(random.uniform(0, 0.2))
        victim = next(victims)
        assert victim.is_running(), victim.format_exit_message()
        victim.kill()
        time.sleep(random.uniform(0, 1.5))
        victim.start()
        starting += [victim] if victim in cluster.list_services() else []
        if len(starting) == MAX_STARTING_PODS:
            wait_until(starting.pop(0).is_ready, 600)


def delete_nats_storage(trial: Trial) -> None:
    trial.wait_for_writes(25, 120)
    for pod in trial.cluster.list_pods("nats"):
        pod.delete_storage()
    trial.wait_for_writes(10, 5)
    for pod in trial.cluster.list_pods("nats"):
        pod.start()
    trial.wait_for_writes(25, 120)


def kill_primary(trial: Trial, count: int = 3) -> None:
    """Kill the primary, and restart it only after another member has accepted writes."""
    for _ in range(count):
        trial.wait_for_writes(15, 120)
        old_primary = trial.cluster.find_primary()
        old_primary.kill()
        trial.cluster.find_primary()
        trial.wait_for_writes(5, 120)
        old_primary.start()


def stop_blob_store(trial: Trial) -> None:
    (s3,) = trial.cluster.list_pods("s3")
    trial.wait_for_writes(15, 120)
    s3.kill()
    time.sleep(OUTAGE_SECONDS)
    s3.start()
    trial.wait_for_writes(15, 120)


def fill_blob_store(trial: Trial) -> None:
    """Make SeaweedFS reject writes, by requiring more free space than any disk has."""
    (s3,) = trial.cluster.list_pods("s3")
    trial.wait_for_writes(15, 120)
    s3.kill()
    s3.start("-volume.minFreeSpace=1000TiB")
    wait_until(lambda: s3.is_ready(8333, "/healthz"))
    time.sleep(OUTAGE_SECONDS)
    probe = trial.cluster.admin.create_document("Refused", "pictures").id
    files = {"file": ("page.png", create_picture_files(1, 99)["99.png"])}
    response = trial.cluster.admin.http.post(f"/api/v1/documents/{probe}/pages", files=files)
    assert response.status_code == 503, response.text
    s3.kill()
    s3.start()
    trial.wait_for_writes(15, 120)


def _iterate_shuffled(pods: list[Pod], random: Random) -> Iterator[Pod]:
    """Yield every pod once before any pod is repeated."""
    while True:
        yield from random.sample(pods, len(pods))
