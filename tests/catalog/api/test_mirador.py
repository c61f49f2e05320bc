import json
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.browser.conftest import browser, chromium  # noqa: F401
from tests.catalog.servers import Reply, Server


@pytest.fixture
def mirador(tmp_path):
    """Serves the viewer at an origin of its own."""
    if not shutil.which("npm"):
        pytest.skip("npm is not on PATH.")
    directory = shutil.copytree(Path(__file__).parent / "mirador", tmp_path / "mirador")
    subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit"], cwd=directory, check=True)
    with Server() as server:
        server.routes["/mirador.js"] = (
            directory / "node_modules/mirador/dist/mirador.min.js"
        ).read_bytes()
        yield server


def create_viewer_page(manifest):
    window = {"manifestId": manifest, "sideBarOpen": True, "sideBarPanel": "annotations"}
    settings = {"id": "viewer", "windows": [window], "window": {"panels": {"search": True}}}
    html = (
        '<!doctype html><meta charset="utf-8"><div id="viewer"></div>'
        '<script src="/mirador.js"></script>'
        f"<script>Mirador.viewer({json.dumps(settings)})</script>"
    )
    return Reply(html.encode(), headers={"Content-Type": "text/html"})


async def test_a_published_book_opens_with_its_annotations(album, mirador, browser):  # noqa: F811
    album.publish(entry={"rights": "Ask the abbey first"})
    url = album.curator.url
    mirador.routes["/"] = create_viewer_page(f"{url}/iiif/documents/{album.document}/manifest")
    tab, failures = await browser.new_page(reduced_motion="reduce"), []
    tab.on("pageerror", failures.append)
    tab.on("response", lambda r: r.ok or not r.url.startswith(url) or failures.append(r.url))
    async with tab.expect_response(f"{url}/iiif/3/{album.pages[0]}/**/default.jpg"):
        await tab.goto(mirador.url)
    await expect(tab.get_by_role("heading", name="Bestiary")).to_be_visible()
    for text in ("opening", "initial", "dragon", "Gänse & 龍", "tail"):
        await expect(tab.get_by_text(text, exact=True)).to_be_visible()

    await tab.get_by_role("tab", name="Rights").click()
    await expect(tab.get_by_text("Ask the abbey first")).to_be_visible()
    await tab.get_by_role("tab", name="Search").click()
    await tab.get_by_role("combobox", name="search terms").fill("ganse")
    await tab.get_by_role("button", name="Submit search").click()
    await expect(tab.locator("strong", has_text="Gänse & 龍")).to_be_visible()
    assert failures == []
