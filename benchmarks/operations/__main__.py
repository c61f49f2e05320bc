"""Every call of the API, by HTTP and through the client, on a small library and a large one.

    python -m benchmarks.operations [--sizes 0 100000] [--rounds 10] [--jobs search tag]

Each round uses randomly chosen objects. In the first, which is not timed, MongoDB's profiler
records every query, to find those that scan a whole collection.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from benchmarks import report
from benchmarks.installations import SIZES, format_size, open_populated_installation
from benchmarks.operations import exploration_jobs, management_jobs
from benchmarks.operations.interfaces import METHODS, ClientCaller, HttpCaller, TimedCaller
from benchmarks.operations.sampler import Sampler
from tests.installation import Installation

type Job = Callable[[TimedCaller, Sampler], None]
JOBS = exploration_jobs.JOBS | management_jobs.JOBS


def find_inefficient_queries(
    installation: Installation, jobs: Sequence[Job], sampler: Sampler
) -> Iterator[list[object]]:
    """Yield the queries that used no index, or examined over ten times the rows returned."""
    with installation.open_database() as database:
        database.command("profile", 0)
        database["system.profile"].drop()
        database.create_collection("system.profile", capped=True, size=200_000_000)
        database.command("profile", 2)
        for job in jobs:
            job(sampler.untimed, sampler)
        database.command("profile", 0)
        returned = {
            "$add": [{"$ifNull": [f"${n}", 0]} for n in ("nreturned", "nMatched", "ndeleted")]
        }
        inefficient = {"$gt": ["$docsExamined", {"$multiply": [10, {"$add": [returned, 10]}]}]}
        for row in database["system.profile"].aggregate(
            [
                {"$match": {"$or": [{"planSummary": "COLLSCAN"}, {"$expr": inefficient}]}},
                {"$group": {"_id": ["$ns", "$planSummary"], "read": {"$max": "$docsExamined"}}},
                {"$sort": {"_id": 1}},
            ]
        ):
            yield [*(f"`{value}`" for value in row["_id"]), row["read"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    arguments = parser.parse_args()
    jobs = [JOBS[name] for name in arguments.jobs]
    columns: dict[str, TimedCaller] = {}
    for size in arguments.sizes:
        with open_populated_installation(size) as installation:
            sampler = Sampler(installation.url, installation.token)
            inefficient = list(find_inefficient_queries(installation, jobs, sampler))
            for name, interface in (("HTTP", HttpCaller), ("client", ClientCaller)):
                call = columns[f"{format_size(size)}, {name}"] = interface(
                    installation.url, installation.token
                )
                for job in jobs * arguments.rounds:
                    job(call, sampler)
    times = [call.milliseconds for call in columns.values()]
    names = sorted(times[0], key=lambda name: -max(np.percentile(t[name], 95) for t in times))
    rows = [
        [name, *("{:.0f} / {:.0f}".format(*np.percentile(t[name], [50, 95])) for t in times)]
        for name in names
    ]
    report.print_table("Median / p95, in milliseconds", ["Call", *columns], rows)
    report.print_table(
        "Queries that read much", ["Collection", "Plan", "Most rows read"], inefficient
    )
    untimed = METHODS.keys() - {name.partition(":")[0] for name in names}
    print(f"\nNot timed: {', '.join(sorted(untimed))}.")


if __name__ == "__main__":
    main()
