"""Load tests on the large collection: many visitors, overload, and searches during an import.

    python -m benchmarks.visitors [--visitors 200] [--minutes 10]

Each visitor has an address of their own, and pauses for 5 to 25 seconds between steps: a page with
six tiles, a search with the twelve thumbnails that a screen shows, and a round of feedback with the
new ones among them. The visitors run on the same cores as Drollery.
"""

import argparse
import asyncio
import os
import random
import time
from collections import Counter, defaultdict
from typing import Any

import aiohttp
import numpy as np
import uvloop

from benchmarks import report
from benchmarks.installations import open_populated_installation
from drollery.importing.discovery import discover_sources
from drollery.importing.uploader import ScanUploader
from drollery_core.imaging.pyramid_layout import TILE_SIZE, compute_levels
from tests.images import iterate_viewer_tiles
from tests.installation import Installation
from training.dataset import DATASETS

PAUSE_SECONDS, THUMBNAIL_COUNT, TILE_COUNT = (5, 25), 12, 6
OVERLOAD_CALLERS, OVERLOAD_SECONDS = 600, 10
WORDS = ("a stag", "a king on a throne", "a ship", "angels", "a dragon", "an initial with vines")


class LoadGenerator:
    def __init__(self, http: aiohttp.ClientSession, pictures: list[str]) -> None:
        self._http, self.pictures = http, pictures
        self.milliseconds: dict[str, list[float]] = defaultdict(list)
        self.statuses: Counter[int] = Counter()

    async def send_request(self, kind: str, visitor: int, url: str, **body: object) -> Any:
        address = {"X-Forwarded-For": f"10.0.{visitor // 256}.{visitor % 256}"}
        verb, start = "POST" if body else "GET", time.perf_counter()
        async with self._http.request(verb, url, json=body or None, headers=address) as reply:
            content = await (reply.json() if "json" in reply.content_type else reply.read())
        self.milliseconds[kind if reply.ok else "Refused"].append(
            1000 * (time.perf_counter() - start)
        )
        self.statuses[reply.status] += 1
        return content if reply.ok else None

    async def search(self, visitor: int) -> None:
        await self.send_request(
            "Search", visitor, "/api/v1/search", picture=random.choice(self.pictures)
        )

    async def visit(self, visitor: int, deadline: float) -> None:
        seen: set[str] = set()

        async def load_thumbnails(session: Any) -> None:
            shown = [hit["picture"] for hit in session["hits"][:THUMBNAIL_COUNT]]
            box = "{image}/{box[x]},{box[y]},{box[width]},{box[height]}/!400,400/0/default.jpg"
            urls = set(map(box.format_map, shown)) - seen
            seen.update(urls)
            await asyncio.gather(*(self.send_request("Thumbnail", visitor, url) for url in urls))
            await asyncio.sleep(random.uniform(*PAUSE_SECONDS))

        await asyncio.sleep(random.uniform(0, 2 * PAUSE_SECONDS[1]))
        while time.monotonic() < deadline:
            by_words = random.random() < 0.2
            query = (
                {"text": random.choice(WORDS)}
                if by_words
                else {"picture": random.choice(self.pictures)}
            )
            session = await self.send_request("Search", visitor, "/api/v1/sessions", **query)
            await load_thumbnails(session)
            hits = [hit["picture"] for hit in session["hits"][:THUMBNAIL_COUNT]]
            judgements = {
                "relevant": [hits[1]["id"], hits[4]["id"]],
                "shown": [h["id"] for h in hits],
            }
            path = f"/api/v1/sessions/{session['id']}/feedback"
            await load_thumbnails(await self.send_request("Feedback", visitor, path, **judgements))
            await self._load_page(visitor, hits[1]["page"])
            await asyncio.sleep(random.uniform(*PAUSE_SECONDS))

    async def _load_page(self, visitor: int, page_id: str) -> None:
        page = await self.send_request("Page", visitor, f"/api/v1/pages/{page_id}")
        size = page["width"], page["height"]
        tiles = list(
            iterate_viewer_tiles(
                *size, TILE_SIZE, [level.factor for level in compute_levels(*size)]
            )
        )
        urls = [
            "{}/{},{},{},{}/{},{}/0/default.jpg".format(page["image"], *r, *s) for r, s in tiles
        ]
        await asyncio.gather(
            *(self.send_request("Tile", visitor, url) for url in urls[-TILE_COUNT:])
        )

    def print_summary(self, title: str) -> None:
        rows = [
            [kind, f"{len(times):,}", *map(float, np.percentile(times, [50, 95]))]
            for kind, times in sorted(self.milliseconds.items())
        ]
        statuses = ", ".join(f"{count:,} of {status}" for status, count in self.statuses.items())
        report.print_table(
            f"{title}; replies were {statuses}", ["Request", "Count", "Median, ms", "p95"], rows
        )


def measure_megabytes(installation: Installation) -> tuple[float, float]:
    """Return the resident size of Drollery, and of the servers, which limit their own caches."""
    sizes = Counter[bool]()
    for process in installation.list_child_processes():
        sizes[process.name() in ("mongod", "nats-server")] += process.memory_info().rss / 1e6
    return sizes[False], sizes[True]


async def simulate_visitors(
    installation: Installation, load: LoadGenerator, visitors: int, minutes: int
) -> None:
    deadline, memory = time.monotonic() + 60 * minutes, []
    async with asyncio.TaskGroup() as tasks:
        for visitor in range(visitors):
            tasks.create_task(load.visit(visitor, deadline))
        for minute in range(1, minutes + 1):
            await asyncio.sleep(60)
            memory.append((minute, *measure_megabytes(installation)))
    load.print_summary(f"{visitors} visitors for {minutes} minutes")
    minute, ours, servers = zip(*memory, strict=True)
    report.print_table(
        "Megabytes", ["Minute", *map(str, minute)], [["Drollery", *ours], ["Servers", *servers]]
    )


async def simulate_overload(load: LoadGenerator) -> None:
    async def search_repeatedly(visitor: int) -> None:
        while time.monotonic() < deadline:
            await load.search(visitor)
            await asyncio.sleep(random.uniform(0, 1))

    deadline = time.monotonic() + OVERLOAD_SECONDS
    await asyncio.gather(*map(search_repeatedly, range(OVERLOAD_CALLERS)))
    load.print_summary(f"Overload: {OVERLOAD_CALLERS} callers who each search twice a second")


async def search_during_import(
    installation: Installation, idle: LoadGenerator, busy: LoadGenerator
) -> None:
    def run_import() -> None:
        job.upload_sources(
            installation.admin, discover_sources([DATASETS / "pages/train/images"])[0][:12], "book"
        )
        job.wait_until_processed(installation.admin)

    for _ in range(300):
        await idle.search(0)
        await asyncio.sleep(0.05)
    job = ScanUploader()
    importing = asyncio.create_task(asyncio.to_thread(run_import))
    while not importing.done():
        await busy.search(0)
        await asyncio.sleep(0.05)
    await importing
    for document in job.document_ids:
        installation.admin.delete_document(document)
    times = {"Idle": idle.milliseconds["Search"], "During an import": busy.milliseconds["Search"]}
    rows = [
        [name, *map(float, np.percentile(durations, [50, 95]))] for name, durations in times.items()
    ]
    report.print_table("One caller's searches", ["", "Median, ms", "p95"], rows)


async def run_scenarios(installation: Installation, visitors: int, minutes: int) -> None:
    pictures = [
        picture.id
        for document in installation.anonymous.list_documents()
        for page in installation.anonymous.list_pages(document.id)
        for picture in page.pictures
    ]
    connector = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(installation.url, connector=connector) as http:
        await simulate_visitors(installation, LoadGenerator(http, pictures), visitors, minutes)
        await simulate_overload(LoadGenerator(http, pictures))
        await search_during_import(
            installation, LoadGenerator(http, pictures), LoadGenerator(http, pictures)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--visitors", type=int, default=200)
    parser.add_argument("--minutes", type=int, default=10)
    arguments = parser.parse_args()
    os.environ["DROLLERY_PROXIES"] = "1"
    with open_populated_installation(100_000) as installation:
        uvloop.run(run_scenarios(installation, arguments.visitors, arguments.minutes))


if __name__ == "__main__":
    main()
