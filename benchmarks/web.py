"""Times the web app in Chromium: the first load, a click until its results, and scrolling.

    python -m benchmarks.web [--sizes 0 100000] [--rounds 10]

It changes no tags. A click is timed inside the page, until the frame after its results are in the
document, and again until the pictures in the window have loaded. A library of under 10,000
pictures is repeated to fill the scrolling grid, so its images then come from the browser's cache.
"""

import argparse
import asyncio
import itertools
import shutil
from collections import defaultdict
from statistics import median

import numpy as np
from playwright.async_api import Browser, Locator, Page, Route, StorageState, async_playwright

from benchmarks import report
from benchmarks.installations import SIZES, open_populated_installation
from drollery_core.numerics.types import FloatArray
from tests.browser.conftest import EXECUTABLE_NAMES, OFFLINE_ARGUMENTS
from tests.browser.screens import DESKTOP, SCRIPT_BYTES
from tests.installation import Member

GRID_SIZE = 10_000
PIXELS_PER_SECOND, SCROLL_SECONDS = 3000, 5
TIMEOUT_MS = 300_000

type Times = dict[str, list[tuple[float, float]]]
"""For each action, the milliseconds until its results and until their images."""

PAINTED = """
const frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
const until = async holds => { while (!holds()) await new Promise(requestAnimationFrame); };
const loaded = () => [...document.images].every(image => {
    const {top, bottom} = image.getBoundingClientRect();
    return image.complete || top > innerHeight || bottom < 0;
});
window.painted = async (selector, start) => {
    await until(() => document.querySelector(selector));
    await frame();
    const results = performance.now() - start;
    await until(loaded);
    return [results, performance.now() - start];
};
"""
CLICK = """(target, selector) => {
    const start = performance.now();
    target.click();
    return painted(selector, start);
}"""
SCROLL = """async ([speed, seconds]) => {
    const times = [await new Promise(requestAnimationFrame)];
    while (times.at(-1) - times[0] < 1000 * seconds) {
        scrollTo(0, speed * (times.at(-1) - times[0]) / 1000);
        times.push(await new Promise(requestAnimationFrame));
    }
    return times;
}"""


async def open_tab(browser: Browser, state: StorageState | None, url: str) -> Page:
    tab = await browser.new_page(storage_state=state, **DESKTOP)
    tab.set_default_timeout(TIMEOUT_MS)
    await tab.add_init_script(PAINTED)
    await tab.goto(url, wait_until="commit")
    return tab


async def measure_first_load(browser: Browser, state: StorageState, url: str, times: Times) -> int:
    """Load with an empty cache, and return the compressed script size in bytes."""
    tab = await open_tab(browser, state, url)
    await tab.wait_for_function("() => 'painted' in window")
    times["First load of the library"].append(await tab.evaluate("painted('.document-grid li', 0)"))
    script = await tab.evaluate(SCRIPT_BYTES)
    await tab.close()
    return script


async def measure_clicks(tab: Page, url: str, picture_index: int, times: Times) -> None:
    """Time the clicks from the grid of all pictures through one search."""

    async def measure_click(name: str, target: Locator, selector: str) -> None:
        times[name].append(await target.evaluate(CLICK, selector))

    await tab.goto(f"{url}/#/search")
    await measure_click(
        "Pictures like this", tab.locator(".browse a.mount").nth(picture_index), ".hits li"
    )
    await tab.locator(".hit").nth(1).click()
    refined = ".marks [aria-label^='Take back']:enabled"
    await measure_click("Refine", tab.get_by_role("button", name="Refine", exact=True), refined)
    await measure_click("The map", tab.get_by_role("button", name="Map", exact=True), ".sammon li")
    spot = tab.locator(".sammon a").nth(1)
    picture = (await spot.get_attribute("href")).split("/")[-1].split("?")[0]
    await measure_click(
        "A new centre", spot, f".sammon li:first-child a[href$='picture={picture}']"
    )


async def measure_frame_times(tab: Page, url: str, count: int) -> FloatArray:
    async def serve_repeated_pictures(route: Route) -> None:
        reply = await (await route.fetch()).json()
        pictures = zip(range(GRID_SIZE), itertools.cycle(reply["pictures"]))
        repeated = [picture | {"id": f"p{number}"} for number, picture in pictures]
        await route.fulfill(json={"pictures": repeated, "next_page_token": ""})

    if count < GRID_SIZE:
        await tab.route("**/api/v1/pictures?*", serve_repeated_pictures)
    await tab.goto(f"{url}/#/search")
    await tab.wait_for_function(
        f"""() => {{
            scrollTo(0, document.body.scrollHeight);
            return document.querySelector('.grid > li')?.ariaSetSize >= {GRID_SIZE};
        }}"""
    )
    await tab.unroute_all()
    return np.diff(await tab.evaluate(SCROLL, [PIXELS_PER_SECOND, SCROLL_SECONDS]))


async def measure_app(member: Member, rounds: int) -> None:
    count = member.request_json("GET", "/navigator", limit=1)["pictures"]
    times = defaultdict(list)
    async with async_playwright() as playwright:
        path = next(filter(None, map(shutil.which, EXECUTABLE_NAMES)))
        browser = await playwright.chromium.launch(executable_path=path, args=OFFLINE_ARGUMENTS)
        tab = await open_tab(browser, None, member.create_sign_in_link())
        await tab.locator(".document-grid li").first.wait_for()
        state = await tab.context.storage_state()
        await measure_clicks(tab, member.url, 0, defaultdict(list))  # Fetches the views' code.
        for picture_index in range(1, rounds + 1):
            script = await measure_first_load(browser, state, member.url, times)
            await measure_clicks(tab, member.url, picture_index, times)
        frames = await measure_frame_times(tab, member.url, count)

    rows = []
    for name, pairs in times.items():
        results, images = np.transpose(pairs).tolist()
        rows.append([name, median(results), max(results), median(images)])
    header = ["Action", "Results, median ms", "Slowest", "With their images, median"]
    report.print_table(f"{count:,} pictures", header, rows)
    median_ms, p95_ms = np.percentile(frames, [50, 95])
    print(
        f"\nThe first load has {script / 1000:.0f} KB of script. When scrolling {GRID_SIZE:,}",
        f"pictures at\n{PIXELS_PER_SECOND:,} px a second, a frame takes {median_ms:.0f} ms,",
        f"or {p95_ms:.0f} at p95.",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    parser.add_argument("--rounds", type=int, choices=range(1, 21), default=10, metavar="1..20")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        with open_populated_installation(size) as installation:
            asyncio.run(measure_app(installation.admin, arguments.rounds))


if __name__ == "__main__":
    main()
