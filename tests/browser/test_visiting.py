import pytest
from playwright.async_api import expect

from tests.browser.screens import DESKTOP, PHONE, check_screen
from tests.installation import wait_until

pytestmark = pytest.mark.networks


@pytest.fixture
def published(drollery, sample, similar_ids):
    def set_published(published):
        sample.curator.request_json("PATCH", f"/documents/{sample.document}", published=published)

    set_published(True)
    wait_until(
        lambda: drollery.anonymous.search(picture=similar_ids[0], documents=[sample.document])
    )
    yield
    set_published(False)


@pytest.mark.usefixtures("published")
async def test_a_visitor_keeps_favourites_notes_and_a_shared_pile(open_tab, drollery, similar_ids):
    visitor = drollery.create_member("visitor")
    tab = await open_tab(visitor.create_sign_in_link(), **DESKTOP)
    await tab.goto(f"{drollery.url}/#/pictures/{similar_ids[0]}")
    await tab.get_by_role("button", name="Favourite").first.click()
    await tab.get_by_role("button", name="Write a note").click()
    await tab.get_by_role("textbox", name="Note").fill("<i>Ask</i> about this")
    await tab.get_by_role("button", name="Save").click()
    await tab.locator(".hit").first.click()
    await expect(tab.get_by_label("Tag name")).to_have_count(0)
    await tab.get_by_role("button", name="More for the marked").click()
    await tab.get_by_role("group", name="Marked").get_by_text("Add to a pile").click()
    await tab.get_by_label("Name", exact=True).fill("For my essay")
    await tab.get_by_role("button", name="Add", exact=True).click()
    await tab.get_by_text("Put 2 pictures").wait_for()

    await tab.get_by_role("link", name="Piles").click()
    await tab.get_by_role("link", name="Favourites 1 picture").wait_for()
    await tab.get_by_text("<i>Ask</i> about this").wait_for()
    await check_screen(tab, "piles")
    await tab.get_by_role("link", name="For my essay").click()
    await tab.get_by_role("button", name="Export").click()
    async with tab.expect_download() as download:
        await tab.get_by_role("link", name="(CSV)").click()
    assert similar_ids[0] in (await (await download.value).path()).read_text()

    await tab.get_by_role("button", name="Share").click()
    friend = await open_tab(await tab.get_by_label("Shared").input_value(), **PHONE)
    pile = friend.get_by_role("list", name="For my essay")
    await expect(pile.get_by_role("listitem")).to_have_count(2)
    await expect(friend.get_by_role("button", name="Take off the pile")).to_have_count(0)
    await check_screen(friend, "pile")


@pytest.mark.usefixtures("published")
async def test_the_kiosk_is_read_only_and_forgets_its_visitor(open_tab, drollery, sample):
    # A curator left this browser signed in.
    tab = await open_tab(sample.curator.create_sign_in_link(), **DESKTOP, has_touch=True)
    await tab.clock.install()
    await tab.goto(f"{drollery.url}/?kiosk")
    welcome = tab.get_by_role("heading", name="Touch a picture")
    await welcome.wait_for()
    await check_screen(tab, "kiosk")
    await tab.locator(".welcome a").first.tap()
    await tab.locator(".hit").nth(1).tap()
    async with tab.expect_response("**/feedback") as feedback:
        await tab.get_by_role("button", name="Refine", exact=True).tap()
    assert (await feedback.value).ok
    await expect(tab.get_by_label("Tag name")).to_have_count(0)
    await tab.get_by_role("button", name="Italiano").tap()
    await tab.get_by_role("combobox", name="Cerca").fill("a secret")

    await tab.clock.fast_forward("02:01")
    await welcome.wait_for()
    await expect(tab.get_by_role("combobox", name="Search")).to_have_value("")
    await tab.go_back()
    await expect(tab).to_have_url(f"{drollery.url}/?kiosk#/welcome")
    await expect(tab.locator(".hit")).to_have_count(0)
