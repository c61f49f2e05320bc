"""A real Chromium, whose console must stay clean."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

EXECUTABLE_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
"""The first is the same engine without the windows around it, and takes half the time."""
OFFLINE_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
TIMEOUT_MS = 180_000

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session", autouse=True)
def chromium():
    """Automatic, so that a skip comes before the installation starts."""
    path = next(filter(None, map(shutil.which, EXECUTABLE_NAMES)), None)
    if not path:
        package = EXECUTABLE_NAMES[0]
        pytest.skip(f"Chromium is not on PATH. Install it with `sudo apt-get install {package}`.")
    return path


@pytest.fixture
def console():
    """The console errors so far. A test that expects one must remove it."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture(scope="module")
async def browser(chromium):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=OFFLINE_ARGUMENTS)
        yield browser
        await browser.close()


@pytest.fixture
async def open_tab(browser, console):
    """Opens `address` in a browser context without cookies. `device` comes from `screens`."""

    def record_error(message):
        if message.type == "error":
            console.append(message.text)

    async def open_tab(address, **device):
        tab = await browser.new_page(reduced_motion="reduce", **device)
        tab.set_default_timeout(TIMEOUT_MS)
        tab.on("console", record_error)
        tab.on("pageerror", lambda error: console.append(str(error)))
        await tab.goto(address)
        await tab.wait_for_url(lambda url: "link=" not in url)
        await tab.locator("main :is(h1, h2)").first.wait_for()
        return tab

    yield open_tab
    for context in browser.contexts:
        await context.close()


@pytest.fixture
def short_book(curator, drawn_book):
    """The id and the pages of a short book that a test may change."""
    files = {f"{number}.jpg": page.jpeg for number, page in enumerate(drawn_book[:2], 1)}
    return curator.import_files(files, "book", "Short book")


@pytest.fixture
def similar_ids(sample):
    """The pictures of the commonest motif."""
    return max(map(sample.get_picture_ids, sorted(set(sample.motifs.values()))), key=len)
