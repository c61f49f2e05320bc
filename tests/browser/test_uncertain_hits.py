"""The web app shows uncertain hits apart, and makes no claim about them."""

import pytest
from playwright.async_api import expect

from tests.browser.screens import DESKTOP, check_screen

pytestmark = pytest.mark.networks


@pytest.fixture
async def tab(open_tab, sample):
    return await open_tab(sample.curator.create_sign_in_link(), **DESKTOP)


async def test_a_picture_without_copies_says_so(tab, drollery, sample):
    # An initial has no copy among the miniatures.
    initial = next(p for p in sample.pages[0].pictures if p.id not in sample.motifs)
    query = f"likeness=copy&kinds=picture&documents={sample.document}"
    await tab.goto(f"{drollery.url}/#/pictures/{initial.id}?{query}")
    await tab.get_by_role("heading", name="No copies found").wait_for()
    await expect(tab.locator(".hit")).to_have_count(0)
    await check_screen(tab, "no-copies")

    await tab.get_by_role("button", name="uncertain results").click()
    await tab.locator(".uncertain-hits .hit").first.wait_for()
    await expect(tab.get_by_text("Mirrored", exact=True)).to_have_count(0)
    await check_screen(tab, "uncertain-copies")


async def test_compare_claims_nothing_for_a_shared_frame(tab, drollery, sample):
    castle, stags = sample.get_picture_ids("castle")[0], sample.get_picture_ids("stag")
    hits = sample.curator.search(picture=castle, likeness="copy", documents=[sample.document])
    nearest_stag = next(hit.picture.id for hit in hits if hit.picture.id in stags)
    await tab.goto(f"{drollery.url}/#/compare/{castle}/{nearest_stag}")
    await tab.get_by_text("No shared composition was found").wait_for()
    await expect(tab.locator(".shared-part")).to_have_count(0)


async def test_words_show_their_matches_first_and_say_when_nothing_fits(tab, drollery, sample):
    search = f"{drollery.url}/#/search?documents={sample.document}&text="
    await tab.goto(f"{search}aeroplane")
    await tab.get_by_role("heading", name="No picture clearly shows this").wait_for()

    hits = sample.curator.search(text="fish", documents=[sample.document])
    confident = [hit.picture.id for hit in hits if hit.confident]
    await tab.goto(f"{search}fish")
    await expect(tab.locator(".hit")).to_have_count(len(confident))
    await tab.get_by_role("button", name="uncertain results").click()
    await check_screen(tab, "uncertain-words")

    await tab.locator(".uncertain-hits .hit").first.click()
    async with tab.expect_response("**/feedback") as feedback:
        await tab.get_by_role("button", name="Refine", exact=True).click()
    assert (await (await feedback.value).json())["irrelevant"] == confident
    await expect(tab.locator(".uncertain-hits")).to_have_count(0)
