"""Search at scale, as shipped and beside its peers.

    uv run --group benchmarks python -m benchmarks.search 100000 1000000
    uv run --group benchmarks python -m benchmarks.search 100000 --parts accuracy

The descriptors are not those of so many real pictures: they are mixed from crops of the real data,
with one seeded generator (see data.py). What is generated and built stays in the user's cache,
under drollery/search-benchmark. Delete that directory when a extractor or the mixing changes.
"""

import argparse

from threadpoolctl import threadpool_limits

from benchmarks.report import print_table
from benchmarks.search import accuracy, latency, subject
from benchmarks.search.collection import Collection
from drollery_core.stubs.records_pb2 import LIKENESS_SUBJECT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sizes", type=int, nargs="+", help="numbers of pictures, from 10,000")
    parser.add_argument(
        "--parts", nargs="+", choices=["index", "node", "accuracy"], default=["index", "node"]
    )
    arguments = parser.parse_args()
    threadpool_limits(1)
    latencies = {}
    for size in arguments.sizes:
        collection = Collection(size)
        if "index" in arguments.parts:
            subject.compare_indexes(
                collection.load_replica().picture_indexes[LIKENESS_SUBJECT].index
            )
        if "node" in arguments.parts:
            latencies[f"{size:,}"] = latency.measure_latencies(
                collection, collection.load_replica()
            )
        if "accuracy" in arguments.parts:
            accuracy.measure_accuracy(size)
    if runs := list(latencies.values()):
        rows = [
            [name, *(r[name] for r in runs), runs[-1][name] / runs[0][name]] for name in runs[0]
        ]
        print_table("Median milliseconds, for 20 hits", ["Call", *latencies, "Growth"], rows)


if __name__ == "__main__":
    main()
