"""Withdrawn content leaves the kiosk's screen without any action by the visitor."""

import pytest
from playwright.async_api import expect

from tests.browser.screens import DESKTOP
from tests.images import create_picture_files

REMOVAL_TIMEOUT_MS = 60_000
"""Allows for a loaded machine, and is far shorter than the wall's 10-minute renewal."""


@pytest.fixture
def publish_document(curator):
    documents = []

    def publish_pages(page_count, first_seed=0):
        document, pages = curator.import_files(create_picture_files(page_count, first_seed))
        curator.request_json("PATCH", f"/documents/{document}", published=True)
        documents.append(document)
        return document, pages

    yield publish_pages
    for document in documents:
        curator.delete_document(document)


async def test_the_wall_and_the_hits_drop_withdrawn_content(
    open_tab, drollery, curator, publish_document, console
):
    _, (query, hit, removed_page, cleared_page) = publish_document(4)
    withdrawn, (withdrawn_page,) = publish_document(1, 4)
    tab = await open_tab(drollery.url, **DESKTOP)
    # Other tests publish documents too, and the wall samples only a few of them.
    await tab.route(
        "**/api/v1/navigator?*",
        lambda route: route.continue_(url=f"{route.request.url}&museum={curator.museum}"),
    )
    await tab.goto(f"{drollery.url}/?kiosk")

    async def expect_removal(page, verb, path, **body):
        images = tab.locator(f"img[src*='{page.id}']")
        await expect(images.first).to_be_attached()
        curator.request_json(verb, path, **body)
        await expect(images).to_have_count(0, timeout=REMOVAL_TIMEOUT_MS)

    await expect_removal(cleared_page, "DELETE", f"/pictures/{cleared_page.pictures[0].id}")
    await expect_removal(withdrawn_page, "PATCH", f"/documents/{withdrawn}", published=False)
    await expect(tab.locator(".welcome img")).to_have_count(3)

    search = f"pictures/{query.pictures[0].id}?documents={query.document}"
    await tab.goto(f"{drollery.url}/?kiosk#/{search}")
    marked_hit = tab.locator(f".hit:has(img[src*='{hit.id}'])")
    await marked_hit.click()
    await expect_removal(removed_page, "DELETE", f"/pages/{removed_page.id}")
    await expect(marked_hit).to_have_attribute("aria-pressed", "true")

    await expect_removal(query, "PATCH", f"/documents/{query.document}", published=False)
    await expect(tab.locator("main img")).to_have_count(0)
    await tab.close()
    console[:] = [error for error in console if "404" not in error]
