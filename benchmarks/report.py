"""Timing helpers, and the Markdown that a benchmark prints for the docs."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from drollery.evaluation import Metrics


def measure_seconds(function: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    function(*arguments)
    return perf_counter() - start


def measure_mean_ms(search: Callable[[Any], object], queries: Sequence[Any]) -> float:
    """Return the mean over queries of the fastest of three runs, which excludes machine stalls."""
    passes = [[measure_seconds(search, query) for query in queries] for _ in range(3)]
    return 1000 * float(np.min(passes, axis=0).mean())


def measure_median_ms(
    implementations: Mapping[str, Callable[[Any], object]], queries: Iterable[Any]
) -> dict[str, float]:
    """Time the implementations in alternating batches of ten, so that noise affects all equally."""
    times: dict[str, list[float]] = {name: [] for name in implementations}
    queries = list(queries)
    for start in range(0, len(queries), 10):
        for name, function in implementations.items():
            times[name] += [
                measure_seconds(function, query) for query in queries[start : start + 10]
            ]
    return {name: 1000 * float(np.median(durations)) for name, durations in times.items()}


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}:\n" if title else "")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(_format_cell, row)), "|", flush=True)


def print_plot_point(plot: str, label: str, ours: float, theirs: float) -> None:
    """Print one comparison for a plot, as an HTML comment."""
    print(f"\n<!-- plot {plot}: {label} | {ours:.4g} | {theirs:.4g} -->", flush=True)


def describe_machine() -> str:
    """Name the CPU: speed varies threefold, and int8 results vary slightly, between models."""
    cpu = Path("/proc/cpuinfo").read_text()
    name = cpu.partition("model name\t: ")[2].partition("\n")[0]
    vectors = "AVX-512 and VNNI" if "avx512_vnni" in cpu else "AVX2" if "avx2" in cpu else "no AVX2"
    return f"*On {os.process_cpu_count()} cores of an {name} with {vectors}.*"


def format_with_held_out(overall: float | None, held_out: float | None) -> str:
    """Format a value, followed in brackets by the value on the held-out half."""
    return "" if overall is None else f"{overall:.3f} ({held_out:.3f})"


def format_metric(figures: Metrics, name: str) -> str:
    """Format one metric of `drollery evaluate` with its held-out value."""
    return format_with_held_out(figures.get(name), figures.get(f"{name}_second_half"))


def _format_cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return str(value)
