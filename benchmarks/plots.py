"""Draws the docs' two plots from the data points that the benchmarks print beside their tables."""

import re
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

PRODUCT_COLOUR, BASELINE_COLOUR = "#8c2f23", "#b9b2a6"
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "drollery", "font.size": 9}
POINT = re.compile(r"<!-- plot (\w+): (.+) \| (\S+) \| (\S+) -->")

type Points = list[tuple[str, float, float]]


def plot_accuracy(axes: Axes, points: Points) -> None:
    _, ours, theirs = zip(*points, strict=True)
    for shift, values, colour, label in (
        (-0.2, ours, PRODUCT_COLOUR, "Drollery"),
        (0.2, theirs, BASELINE_COLOUR, "The paper's method"),
    ):
        rows = [row + shift for row in range(len(points))]
        axes.bar_label(axes.barh(rows, values, 0.4, color=colour, label=label), fmt=" %.2f")
    axes.set_xlim(0, 1.1)
    axes.figure.legend(loc="outside lower right", ncols=2, frameon=False)


def plot_speed(axes: Axes, points: Points) -> None:
    ratios = [ours / theirs for _, ours, theirs in points]
    bars = axes.barh(range(len(points)), [r - 1 for r in ratios], 0.6, left=1, color=PRODUCT_COLOUR)
    axes.bar_label(bars, [f" {ratio:,.1f}" for ratio in ratios])
    axes.set(xscale="log", xlim=(min(1, *ratios) / 1.5, 4 * max(ratios)))
    axes.set_xlabel("Times as fast as the peer; the line is at two")
    axes.axvline(2, color=BASELINE_COLOUR, zorder=0)


def draw_plots(docs_directory: Path) -> None:
    all_points = [
        p for page in sorted(docs_directory.glob("*.md")) for p in POINT.findall(page.read_text())
    ]
    for plot_name, plot in {"accuracy": plot_accuracy, "speed": plot_speed}.items():
        points = [
            (label, float(a), float(b)) for name, label, a, b in all_points if name == plot_name
        ]
        with mpl.rc_context(STYLE):
            figure = Figure((8, 0.9 + 0.4 * len(points)), layout="constrained")
            axes = figure.subplots()
            plot(axes, points)
            axes.set_yticks(range(len(points)), [label for label, *_ in points])
            axes.invert_yaxis()
            axes.spines[["top", "right"]].set_visible(False)
            figure.savefig(docs_directory / f"{plot_name}.svg", metadata={"Date": None})
