"""Fault injection: python -m benchmarks.faults [PART ...]. docs/cluster.md describes the parts.

All parts take up to half an hour on two cores, and `promises` about two minutes. Linux only.
"""

import shutil
import sys
import time
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.faults import injection, outcome, rounds
from benchmarks.faults.guarantees import GuaranteeChecks
from benchmarks.faults.trial import SETTINGS, Result, Trial
from benchmarks.report import print_table
from drollery_core.proto.reflection import SERVICES
from tests.deploy.cluster import Cluster

FAULTS = {
    "two-replicas": injection.inject_nothing,
    "nats-lost": injection.delete_nats_storage,
    "failover": injection.kill_primary,
    "blobs-away": injection.stop_blob_store,
    "blobs-full": injection.fill_blob_store,
    "kills": injection.kill_random_pods,  # Last: `nats-lost` would republish its events.
}
PARTS = [*FAULTS, "promises"]
MIN_ROUNDS = 3


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--compose", action="store_true", help="one of each server and service")
    parser.add_argument("--models", action="store_true", help="with the networks")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    directory = Path(mkdtemp(prefix="drollery-faults-"))
    print(f"Logs are in {directory}, and are kept on failure.", file=sys.stderr)
    settings = SETTINGS | {"DROLLERY_USE_MODELS": str(options.models)}

    results = _run_parts(directory / "disturbed", settings, options)
    if results and not _compare_with_baseline(directory / "undisturbed", settings, results):
        return 1
    shutil.rmtree(directory)
    return 0


def _run_parts(directory: Path, settings: dict[str, str], options: Namespace) -> dict[str, Result]:
    parts, results = options.parts or PARTS, {}
    faults = FAULTS | {"kills": partial(FAULTS["kills"], count=options.kills, seed=options.seed)}
    create_replicated = partial(Cluster.production, **dict.fromkeys(SERVICES, 2))
    with (Cluster.compose if options.compose else create_replicated)(
        directory, settings
    ) as cluster:
        for name in (part for part in parts if part in faults):
            print(time.strftime("%X"), name, file=sys.stderr)
            results[name] = Trial(cluster).run(faults[name], MIN_ROUNDS)
        if "promises" in parts:
            _check_guarantees(cluster)
    return results


def _check_guarantees(cluster: Cluster) -> None:
    promises = GuaranteeChecks(cluster)
    checks = {
        "withdrawal": promises.check_revocation,
        "fair_turns": promises.check_fair_scheduling,
        "workers_down": promises.check_worker_outage,
        "search_replicas": promises.check_replica_changes,
    }
    rows = (
        (name, figure, description)
        for name, check in checks.items()
        for description, figure in check().items()
    )
    print_table("Promises", ["Check", "Figure", ""], rows)


def _compare_with_baseline(
    directory: Path, settings: dict[str, str], results: dict[str, Result]
) -> bool:
    print(time.strftime("%X"), "undisturbed", file=sys.stderr)
    with Cluster.compose(directory, settings) as cluster:
        round_count = max(len(result.outcome) for result in results.values())
        expected = Trial(cluster).run(injection.inject_nothing, round_count).outcome
    rows, failures = [], []
    for name, result in results.items():
        differences = outcome.list_differences(result.outcome, expected)
        failures += [f"{name}: {difference}" for difference in differences]
        pages, facts = rounds.PAGES * len(result.outcome), sum(map(len, result.outcome.values()))
        counts = result.counts
        rows.append([name, pages, counts["writes"], counts["retries"], facts, len(differences)])
    header = ["Part", "Pages", "Writes acknowledged", "Calls tried again", "Facts", "That differ"]
    print_table("Against an undisturbed run", header, rows)
    print(*failures, sep="\n")
    return not failures


if __name__ == "__main__":
    sys.exit(main())
