from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from tests.browser.screens import DESKTOP, SCRIPT_BYTES, check_screen

pytestmark = pytest.mark.networks

RESOURCE_URLS_SCRIPT = "performance.getEntriesByType('resource').map(entry => entry.name)"


async def test_the_first_view_is_light_and_asks_no_other_host(open_tab, drollery, sample):
    tab = await open_tab(sample.curator.create_sign_in_link(), **DESKTOP)
    await check_screen(tab, "library")
    assert 0 < await tab.evaluate(SCRIPT_BYTES) < 300_000

    # A shared link can make the heaviest view the first.
    await tab.goto(f"{drollery.url}/#/pages/{sample.pages[0].id}?mode=correct")
    await tab.locator(".editor").wait_for()
    assert await tab.evaluate(SCRIPT_BYTES) < 300_000
    hosts = {urlsplit(address).netloc for address in await tab.evaluate(RESOURCE_URLS_SCRIPT)}
    assert hosts == {urlsplit(drollery.url).netloc}


async def test_language_and_theme_follow_the_browser_until_chosen(open_tab, drollery):
    tab = await open_tab(f"{drollery.url}/#/nowhere", locale="it-IT", color_scheme="dark")
    await expect(tab.get_by_role("link", name="Vai alla biblioteca")).to_be_visible()
    await expect(tab.locator("body")).to_have_css("background-color", "rgb(23, 21, 19)")
    await tab.get_by_role("button", name="Menu").click()
    await check_screen(tab, "menu")
    await tab.get_by_role("button", name="English").click()
    await tab.get_by_role("button", name="Light").click()

    await tab.reload()
    await expect(tab.get_by_role("link", name="Go to the library")).to_be_visible()
    await expect(tab.locator("html")).to_have_attribute("lang", "en")
    await expect(tab.locator("body")).to_have_css("background-color", "rgb(250, 248, 244)")


async def test_a_grid_of_ten_thousand_holds_few_and_is_walked_by_keyboard(open_tab, sample):
    async def inject_pictures(route):
        reply = await (await route.fetch()).json()
        page = next(page for page in reply["pages"] if page["pictures"])
        picture = page["pictures"][0] | {"kind": "picture"}
        pictures = [picture | {"id": f"p{number}"} for number in range(10_000)]
        await route.fulfill(json=reply | {"pages": [page | {"pictures": pictures}]})

    tab = await open_tab(sample.curator.create_sign_in_link(), **DESKTOP)
    await tab.route("**/documents/*/pages?*", inject_pictures)
    await tab.evaluate(
        "hash => location.hash = hash", f"#/documents/{sample.document}?show=pictures"
    )
    grid = tab.get_by_role("list", name="Pictures")
    await grid.get_by_role("link").first.press("End")
    await tab.keyboard.press("ArrowLeft")
    picked = grid.locator('a[href="#/pictures/p9998"]')
    await expect(picked).to_be_focused()
    await expect(picked).to_be_in_viewport()
    assert await grid.get_by_role("listitem").count() < 150

    await tab.get_by_role("link", name="Library", exact=True).dispatch_event("click")
    await tab.get_by_role("heading", name="Library", level=1).wait_for()
    await tab.go_back()
    await expect(picked).to_be_in_viewport()
