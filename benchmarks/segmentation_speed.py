"""Pages per second of both engines, beside the same network run by `transformers` in fp32.

    uv run --group training --with transformers python -m benchmarks.segmentation_speed

Each engine goes from a decoded page to its regions. The baseline is the learned engine with only
the network's runtime changed. They alternate by page, so that noise affects all equally.
"""

import argparse
import statistics
from collections.abc import Callable
from time import perf_counter

import cv2
import numpy as np
import torch
from threadpoolctl import threadpool_limits

from benchmarks import report
from benchmarks.plain_networks import PlainDinov2
from drollery.sample import draw_book
from drollery_core.numerics.types import ImageArray
from drollery_core.storage.model_download import download_weights
from drollery_features.block_cache import PAGE_SIZE
from drollery_features.extractors.page_blocks import extract_block_features
from drollery_features.networks.dinov2 import Dinov2
from drollery_segmentation.algorithms.engines import ENGINES
from drollery_segmentation.algorithms.types import Layout, PageInput

BASELINE = "learned, in transformers fp32"


def create_segmenters(threads: int) -> dict[str, Callable[[ImageArray, ImageArray], Layout]]:
    weights = download_weights().dinov2
    network, reference = Dinov2(weights, threads), PlainDinov2(weights)
    learned, classic = ENGINES["learned"](), ENGINES["classic"]()
    return {
        BASELINE: lambda page, small: learned.segment(
            PageInput(page, extract_block_features(reference, small))
        ),
        "learned": lambda page, small: learned.segment(
            PageInput(page, extract_block_features(network, small))
        ),
        "classic": lambda page, _: classic.segment(PageInput(page)),
    }


def decode_page(jpeg: bytes) -> tuple[ImageArray, ImageArray]:
    """Return the page at the engines' resolution, and at the network's."""
    page = np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB), np.uint8)
    scale = PAGE_SIZE / max(page.shape)
    small = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return page, np.asarray(small, np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--threads", type=int, default=1, help="for each page (default: 1)")
    threads = parser.parse_args().threads
    torch.set_num_threads(threads)
    cv2.setNumThreads(threads)
    threadpool_limits(threads)
    pages = [decode_page(page.jpeg) for page in draw_book()]
    segmenters = create_segmenters(threads)
    seconds: dict[str, list[float]] = {name: [] for name in segmenters}
    pictures = dict.fromkeys(segmenters, 0)
    for segment in segmenters.values():
        segment(*pages[0])
    for page in pages:
        for name, segment in segmenters.items():
            start = perf_counter()
            layout = segment(*page)
            seconds[name].append(perf_counter() - start)
            pictures[name] += sum(region.kind == "picture" for region in layout.regions)
    speeds = {name: 1 / statistics.median(times) for name, times in seconds.items()}
    rows = [
        [name, speed, speed / speeds[BASELINE], pictures[name]] for name, speed in speeds.items()
    ]
    report.print_table(
        "", ["Engine", "Pages a second", "Against the baseline", "Pictures found"], rows
    )
    report.print_plot_point(
        "speed", "Finding pictures, against transformers", speeds["learned"], speeds[BASELINE]
    )


if __name__ == "__main__":
    main()
