"""A whole import, from files to searchable, beside a plain script that uses `transformers`.

    uv run --group training --with transformers python -m benchmarks.import_speed \\
        ../shared/data/pages/test/images

The script decodes each file, finds its pictures and describes them, with the product's own
functions and the same two networks in fp32 on every core. It stores and indexes nothing. Both sides
first import a tenth of the pages, untimed; that gives the memory for a tenth as many pages.
"""

import argparse
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import psutil

from benchmarks import report
from benchmarks.plain_networks import PlainDinov2, PlainSiglip
from drollery.importing.discovery import discover_sources
from drollery.importing.uploader import ScanUploader
from drollery_core.numerics.types import ImageArray
from drollery_core.storage.model_download import download_weights
from drollery_core.stubs.records_pb2 import Page
from drollery_features.block_cache import PAGE_SIZE
from drollery_features.extractors.page_blocks import extract_block_features
from drollery_features.extractors.registry import create_extractors
from drollery_features.query_images import CROP_SIZE
from drollery_library.decoding.colour_conversion import normalize_to_srgb
from drollery_library.decoding.formats.registry import detect_format
from drollery_segmentation.algorithms.engines import ENGINES
from drollery_segmentation.algorithms.types import MAX_INPUT_SIZE, PageInput
from drollery_segmentation.domain.converters import encode_page_region
from tests.installation import Installation


class BaselineScript:
    def __init__(self) -> None:
        files = download_weights()
        self._dinov2, self._engine = PlainDinov2(files.dinov2), ENGINES["learned"]()
        self._extractors = create_extractors(self._dinov2, PlainSiglip(files.siglip))

    def process_directory(self, directory: Path) -> int:
        """Return the number of pictures."""
        return sum(map(self._process_page, sorted(directory.rglob("*.jpg"))))

    def _process_page(self, path: Path) -> int:
        pixels = normalize_to_srgb(partial(detect_format(path).READERS[0], path, 0)).numpy()
        page = Page(width=pixels.shape[1], height=pixels.shape[0])
        patches = extract_block_features(self._dinov2, resize_to_fit(pixels, PAGE_SIZE))
        scan = PageInput(resize_to_fit(pixels, MAX_INPUT_SIZE), patches)
        regions = [region for region in self._engine.segment(scan).regions if region.kind != "text"]
        for region in regions:
            box = encode_page_region(region, scan, page).box
            crop = resize_to_fit(
                pixels[box.y : box.y + box.height, box.x : box.x + box.width], CROP_SIZE
            )
            for extractor in self._extractors.values():
                extractor.extract(crop)
        return len(regions)


def resize_to_fit(pixels: ImageArray, longest: int) -> ImageArray:
    scale = min(1, longest / max(pixels.shape))
    return cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def import_directory(installation: Installation, directory: Path) -> int:
    """Import as `drollery import` does, and return the number of pictures."""
    job = ScanUploader()
    job.upload_sources(installation.admin, discover_sources([directory])[0], "book")
    job.wait_until_processed(installation.admin)
    assert not job.failures
    return sum(
        len(page.pictures) for d in job.document_ids for page in installation.admin.list_pages(d)
    )


def measure_usage(
    function: Callable[[], int], processes: Callable[[], list[psutil.Process]]
) -> tuple[int, float, float, dict[str, float]]:
    """Return the result, wall seconds, CPU seconds, and peak megabytes by process role."""
    peaks, cpu, done = {}, {}, threading.Event()
    before = {process: sum(process.cpu_times()[:2]) for process in processes()}

    def sample_usage() -> None:
        while not done.wait(0.5):
            for process in processes():
                with suppress(psutil.NoSuchProcess):
                    cpu[process] = sum(process.cpu_times()[:2]) - before.get(process, 0)
                    role = get_process_role(process)
                    peaks[role] = max(peaks.get(role, 0), process.memory_info().rss / 1e6)

    threading.Thread(target=sample_usage).start()
    started = time.perf_counter()
    try:
        return function(), time.perf_counter() - started, sum(cpu.values()), peaks
    finally:
        done.set()


def get_process_role(process: psutil.Process) -> str:
    arguments = process.cmdline()
    return (
        "workers"
        if "features" in arguments
        else "decoder"
        if "drollery_library.decoding.worker" in arguments
        else ""
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scans", type=Path, help="JPEG pages, in one directory per book")
    scans = parser.parse_args().scans
    files = sorted(scans.rglob("*.jpg"))
    with TemporaryDirectory() as name:
        (tenth := Path(name, "tenth")).mkdir()
        for number, file in enumerate(files[9::10]):
            shutil.copy(file, tenth / f"{number}.jpg")
        with Installation(Path(name, "data")) as installation:
            small_run, product = (
                measure_usage(
                    partial(import_directory, installation, directory),
                    installation.list_child_processes,
                )
                for directory in (tenth, scans)
            )
        script = BaselineScript()
        script.process_directory(tenth)
        plain = measure_usage(partial(script.process_directory, scans), lambda: [psutil.Process()])
    count = len(files)
    rows = [
        [implementation, count / seconds, plain[1] / seconds, cpu / count, pictures]
        for implementation, (pictures, seconds, cpu, _) in (
            ("Script", plain),
            ("Drollery", product),
        )
    ]
    header = ["", "Pages a second", "Against the script", "CPU s a page", "Pictures"]
    report.print_table(f"{count} pages", header, rows)
    rows = [
        [pages, peaks["workers"], peaks["decoder"]]
        for pages, (*_, peaks) in ((count // 10, small_run), (count, product))
    ]
    report.print_table("", ["Pages", "Workers' peak MB", "A decoder's"], rows)
    report.print_plot_point("speed", "A whole import, against a plain script", plain[1], product[1])


if __name__ == "__main__":
    main()
