"""Times `drollery up` through its API: python -m benchmarks.one_machine SCANS_DIRECTORY"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import psutil
import pyvips

from benchmarks.installations import open_empty_installation
from benchmarks.report import measure_seconds, print_table
from tests.installation import Installation, Member, run_command

MEGAPIXELS = (2, 20, 200)

type Rows = Iterator[tuple[str, str]]


def get_resident_megabytes(processes: list[psutil.Process]) -> list[float]:
    return [process.memory_info().rss / 1e6 for process in processes]


def measure_peak_megabytes(processes: list[psutil.Process], action: Callable[[], object]) -> float:
    """Return the peak resident size of the largest process while `action` runs."""
    worker, peak = threading.Thread(target=action), 0
    worker.start()
    while worker.is_alive():
        peak = max(peak, *get_resident_megabytes(processes))
        time.sleep(0.02)
    return peak


def measure_idle_memory(installation: Installation) -> Rows:
    installation.stop()
    installation.start()
    time.sleep(3)
    processes = [psutil.Process(installation.process.pid), *installation.list_child_processes()]
    yield "Memory when idle, servers included", f"{sum(get_resident_megabytes(processes)):.0f} MB"


def measure_retraining(admin: Member) -> Rows:
    """Review three pages of the longest book, each with its first picture deleted."""
    document_id = max(admin.list_documents(), key=lambda document: document.progress.ready).id
    for page in [page for page in admin.list_pages(document_id) if page.pictures][:3]:
        admin.request_json("DELETE", f"/pictures/{page.pictures[0].id}")
        admin.request_json("POST", f"/pages/{page.id}/review")
    admin.wait_until_processed(document_id)
    classifier = admin.request_json("GET", f"/documents/{document_id}/classifier")
    yield "Retraining on three corrected pages", f"{classifier['seconds']:.1f} s"


def measure_large_scans(installation: Installation, scan: Path) -> Rows:
    image = pyvips.Image.new_from_file(scan)
    for megapixels in MEGAPIXELS:
        scale = (megapixels * 1e6 / (image.width * image.height)) ** 0.5
        files = {"large.jpg": image.resize(scale).write_to_buffer(".jpg")}
        started = time.perf_counter()
        peak = measure_peak_megabytes(
            installation.list_child_processes(),
            partial(installation.admin.import_files, files, "book"),
        )
        figures = f"{time.perf_counter() - started:.1f} s; largest process {peak:.0f} MB"
        yield f"One page of {megapixels} megapixels, until it can be searched", figures


def main(scans: Path) -> None:
    with open_empty_installation() as installation:
        duration = measure_seconds(run_command, "import", scans, "--data", installation.data)
        rows = [
            (f"Importing {len(list(scans.rglob('*.jpg')))} pages", f"{duration:.0f} s"),
            *measure_idle_memory(installation),
            *measure_large_scans(installation, min(scans.rglob("*.jpg"))),
            *measure_retraining(installation.admin),
        ]
    print_table("", ["With models and servers cached", ""], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
