import re

import cv2
import pytest
from playwright.async_api import expect

from tests.browser.screens import DESKTOP, PHONE, check_screen
from tests.glyphs.synthetic_pages import create_vertical_page

PAGE_IMAGES = [create_vertical_page(seed) for seed in (0, 1)]


@pytest.fixture
def sutra(curator):
    """The id and the pages of a book whose writing has not been chosen."""
    files = {
        f"{number}.png": cv2.imencode(".png", image.pixels[..., ::-1])[1].tobytes()
        for number, image in enumerate(PAGE_IMAGES, 1)
    }
    return curator.import_files(files, "book", "Sutra")


async def test_a_curator_recuts_and_a_reader_finds_a_character(open_tab, drollery, curator, sutra):
    document, (page, second) = sutra
    tab = await open_tab(curator.create_sign_in_link(), **DESKTOP)
    await tab.evaluate("hash => location.hash = hash", f"#/pages/{page.id}")
    await tab.get_by_role("button", name="Search the writing").click()
    await tab.get_by_label("Columns, from right to left").check()
    await check_screen(tab, "glyphs-writing")
    await tab.get_by_role("button", name="Prepare the pages").click()
    glyphs = tab.get_by_role("listbox", name="Glyphs of this page").get_by_role("option")
    await expect(glyphs).to_have_count(len(PAGE_IMAGES[0].boxes))
    curator.wait_until_processed(document)

    await correct_glyphs(
        tab, glyphs, lambda: curator.request_json("GET", f"/pages/{page.id}/glyphs")["glyphs"]
    )
    await mark_phrases(tab, glyphs)

    curator.request_json("PATCH", f"/documents/{document}", published=True)
    await search_as_visitor(
        await open_tab(f"{drollery.url}/#/pages/{page.id}?mode=glyphs", **PHONE), second
    )


async def correct_glyphs(tab, glyphs, stored):
    before = [glyph["box"] for glyph in stored()]
    saved = expect(tab.locator(".glyph-panel")).to_have_attribute
    await tab.get_by_role("button", name="Correct the cut").click()
    await glyphs.nth(0).click()
    await glyphs.nth(1).click()
    await tab.get_by_role("button", name="Merge").click()
    await expect(glyphs).to_have_count(len(before) - 1)
    await check_screen(tab, "glyphs-cut")
    await tab.get_by_role("button", name="Split").click()
    await tab.get_by_role("button", name="Split here").click()
    await expect(glyphs).to_have_count(len(before))

    await glyphs.nth(4).click()
    await tab.keyboard.press("Alt+ArrowLeft")
    await saved("aria-busy", "false")
    assert stored()[4]["box"]["x"] < before[4]["x"]
    for _ in range(3):
        await tab.keyboard.press("Control+z")
        await saved("aria-busy", "false")
    assert [glyph["box"] for glyph in stored()] == before
    await tab.get_by_role("button", name="Done").click()


async def mark_phrases(tab, glyphs):
    marked = glyphs.and_(tab.locator("[aria-selected=true]"))
    await glyphs.nth(2).drag_to(glyphs.nth(5))
    await expect(marked).to_have_count(4)
    await tab.keyboard.press("Escape")
    await tab.get_by_role("listbox").press("ArrowDown")
    await tab.keyboard.press("Shift+ArrowDown")
    await expect(marked).to_have_count(2)
    await expect(marked.first).to_have_accessible_name("Glyph 7")


async def search_as_visitor(tab, second):
    """A visitor, with a finger."""
    texts = PAGE_IMAGES[0].texts
    common = max(set(texts) & set(PAGE_IMAGES[1].texts), key=texts.count)
    await expect(tab.get_by_role("button", name="Correct the cut")).to_have_count(0)
    await tab.get_by_role("option").nth(texts.index(common)).tap()
    hits = tab.get_by_role("list", name="Hits").get_by_role("listitem")
    await expect(hits.first).to_be_visible()
    await expect(tab.locator(".stage .glyph-hit").first).to_be_visible()

    await tab.get_by_label("Tolerance").fill("0")
    await check_screen(tab, "glyphs-strict")
    strict = await hits.count()
    await tab.get_by_label("Tolerance").fill("10")
    await expect(hits.nth(strict)).to_be_attached()

    wrong = await hits.last.get_by_role("link").get_attribute("href")
    await hits.first.get_by_role("button", name="Right").tap()
    await hits.last.get_by_role("button", name="Wrong").tap()
    await check_screen(tab, "glyphs")
    await tab.get_by_role("button", name="Refine").tap()
    left_out = tab.locator(f".phrase-hits a[href$='{wrong.partition('hit=')[2]}']")
    await expect(left_out).to_have_count(0)

    await tab.reload()
    await expect(tab.get_by_text("1 right, 1 wrong")).to_be_visible()
    await hits.get_by_role("link", name="Sutra, Page 2").first.tap()
    await expect(tab).to_have_url(re.compile(f"/pages/{second.id}"))
    await expect(tab.locator(".stage .glyph-hit[data-current=true]")).to_be_visible()
    await tab.go_back()
    await tab.go_back()
    await expect(left_out).to_have_count(1)
