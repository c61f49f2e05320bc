import pytest
from playwright.async_api import expect

from tests.browser.screens import DESKTOP, check_screen

pytestmark = pytest.mark.networks


def get_tagged_ids(sample, tag):
    return {
        picture["id"]
        for picture in sample.curator.request_json("GET", "/pictures", tags=tag)["pictures"]
    }


async def test_the_navigator_joins_tags_of_several_levels(open_tab, sample):
    page = next(page for page in sample.pages if len(page.pictures) > 1)
    elsewhere = next(one for one in sample.motifs if one not in [p.id for p in page.pictures])
    sample.curator.request_json("POST", f"/pages/{page.id}/tags", tags=["nav leaf"])
    sample.curator.add_tags_to_pictures([page.pictures[0].id, elsewhere], "nav figure")

    tab = await open_tab(sample.curator.create_sign_in_link(), **DESKTOP)
    await tab.get_by_role("button", name="Tag navigator").click()
    of_pages = tab.get_by_role("list", name="Tags of pages")
    await of_pages.get_by_role("button", name=f"nav leaf {len(page.pictures)}").click()
    of_pictures = tab.get_by_role("list", name="Tags of pictures")
    await of_pictures.get_by_role("button", name="nav figure 1").press("Enter")
    await check_screen(tab, "navigator")
    await tab.get_by_role("button", name="Show 1 picture", exact=True).click()

    await tab.reload()
    shown = tab.get_by_role("list", name="nav leaf + nav figure").locator("a.mount")
    await expect(shown).to_have_attribute("href", f"#/pictures/{page.pictures[0].id}")


async def test_tags_are_renamed_merged_deleted_and_brought_back(
    open_tab, drollery, sample, similar_ids
):
    sample.curator.add_tags_to_pictures(similar_ids[:2], "tidy hart")
    sample.curator.add_tags(similar_ids[2], "tidy dear")
    tab = await open_tab(sample.curator.create_sign_in_link(), **DESKTOP)
    await tab.goto(f"{drollery.url}/#/tags?find=tidy")

    await tab.get_by_role("button", name="More for tidy dear").click()
    await tab.get_by_role("button", name="Rename").click()
    await tab.get_by_label("Name", exact=True).fill("tidy deer")
    await tab.keyboard.press("Enter")
    await tab.get_by_label("Pick tidy deer").check()
    await tab.get_by_label("Pick tidy hart").check()
    await check_screen(tab, "tidy")
    await tab.get_by_role("button", name="Merge").click()
    await tab.get_by_role("dialog").get_by_role("button", name="Merge").click()
    await tab.get_by_text("3 pictures", exact=True).wait_for()

    await tab.get_by_role("button", name="More for tidy hart").click()
    await tab.get_by_role("button", name="Delete").click()
    await tab.get_by_text("No tag has these letters").or_(tab.get_by_text("No tags yet")).wait_for()
    await tab.get_by_role("link", name="History").click()
    latest = tab.get_by_role("list", name="History").get_by_role("listitem").first
    await latest.get_by_role("button", name="Undo").click()
    await latest.get_by_role("button", name="Undone").wait_for()
    await check_screen(tab, "history")
    assert get_tagged_ids(sample, "tidy hart") == set(similar_ids[:3])


async def test_suggestions_are_reviewed_by_keyboard(open_tab, drollery, sample, similar_ids):
    async def press_button(key):
        async with tab.expect_response(lambda response: response.request.method == "POST"):
            await tab.keyboard.press(key)

    def list_queue_ids():
        suggestions = sample.curator.request_json("GET", "/suggestions", tag="queued")[
            "suggestions"
        ]
        return [suggestion["picture"]["id"] for suggestion in suggestions]

    sample.curator.add_tags_to_pictures(similar_ids[:2], "queued")
    first, second, third, fourth, *_ = list_queue_ids()
    tab = await open_tab(sample.curator.create_sign_in_link(), **DESKTOP)
    await tab.goto(f"{drollery.url}/#/tags/review?tag=queued")
    await tab.get_by_role("heading", name="Is this “queued”?").wait_for()
    await check_screen(tab, "review")
    await press_button("y")
    await press_button("n")
    await tab.keyboard.press("s")
    await press_button("y")
    await press_button("z")
    await tab.get_by_text("1 accepted, 1 rejected").wait_for()
    await tab.locator(f'.review-picture a[href$="{fourth}"]').wait_for()
    assert get_tagged_ids(sample, "queued") == {*similar_ids[:2], first}
    assert {first, second, third, fourth} & set(list_queue_ids()) == {third, fourth}

    await tab.goto(f"{drollery.url}/#/pictures/{third}")
    accept = tab.get_by_role("button", name="Accept the tag queued")
    others = tab.get_by_role("button", name="Less likely")
    await accept.or_(others).first.wait_for()
    if await others.count():
        await others.click()
    await accept.click()
    await tab.get_by_role("link", name="queued").wait_for()
