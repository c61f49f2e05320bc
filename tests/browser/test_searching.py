import re

import pytest
from playwright.async_api import expect

from tests.browser.screens import DESKTOP, check_screen

pytestmark = pytest.mark.networks


async def test_one_box_takes_words_tags_and_an_image(open_tab, sample, similar_ids, drawn_book):
    motif = sample.motifs[similar_ids[0]]
    sample.curator.add_tags_to_pictures(similar_ids[:2], "boxed")
    tab = await open_tab(sample.curator.create_sign_in_link(), **DESKTOP)
    await tab.keyboard.press("/")
    await tab.keyboard.type(f"a {motif}\n")
    first = tab.locator(".hits a.corner").first
    await expect(first).to_have_attribute("href", re.compile("|".join(similar_ids)))

    box = tab.get_by_role("combobox", name="Search")
    await box.fill("boxe")
    await tab.get_by_role("option", name="boxed").wait_for()
    await check_screen(tab, "search-box")
    await box.press("ArrowDown")
    await box.press("Enter")
    await expect(tab.get_by_role("list", name="boxed").get_by_role("listitem")).to_have_count(2)

    image = {"name": "page.jpg", "mimeType": "image/jpeg", "buffer": drawn_book[0].jpeg}
    await tab.locator(".search-box [type=file]").set_input_files(image)
    hits = tab.get_by_role("list", name="Pictures like your image").get_by_role("listitem")
    await expect(hits).to_have_count(2)
    await tab.get_by_role("button", name="Take off the filter boxed").click()
    await hits.nth(2).wait_for()

    await tab.get_by_role("button", name="Filters").click()
    await tab.get_by_label("Shelfmark").fill("no such shelfmark")
    await tab.get_by_role("button", name="Apply").click()
    await tab.get_by_text("No picture passes these filters").wait_for()
    await tab.go_back()
    await hits.nth(2).wait_for()


async def test_the_map_moves_to_a_new_centre_and_two_pictures_are_compared(
    open_tab, drollery, sample, similar_ids
):
    tab = await open_tab(
        sample.curator.create_sign_in_link(),
        **DESKTOP,
        permissions=["clipboard-read", "clipboard-write"],
    )
    await tab.goto(f"{drollery.url}/#/pictures/{similar_ids[0]}?show=map")
    spots = tab.get_by_role("list", name="Map").get_by_role("link")
    nearest = re.search(r"pictures/(\w+)", await spots.nth(1).get_attribute("href"))[1]
    await check_screen(tab, "map")
    await spots.nth(1).click()
    await expect(spots.first).to_have_attribute("href", re.compile(f"picture={nearest}"))
    await tab.go_back()
    await expect(spots.first).to_have_attribute("href", re.compile(f"picture={similar_ids[0]}"))

    await tab.get_by_role("button", name="Grid").click()
    await tab.get_by_role("link", name="Compare").first.press("Enter")
    await tab.get_by_role("button", name="Overlaid").click()
    await tab.get_by_role("slider").press("End")
    await expect(tab.locator(".overlaid img").last).to_have_css("opacity", "1")
    await check_screen(tab, "compare")

    await tab.get_by_role("button", name="Copy the citation").last.click()
    await tab.get_by_text("Copied").wait_for()
    assert f"/{nearest}" in await tab.evaluate("navigator.clipboard.readText()")
