"""Notices state what changed, tags survive a colleague's rename, and keywords are shown apart."""

import pytest
from playwright.async_api import expect

from tests.browser.screens import DESKTOP, check_screen
from tests.images import create_picture_files


@pytest.fixture
def pages(curator):
    return curator.import_files(create_picture_files(3))[1]


@pytest.fixture
def pictures(pages):
    return [page.pictures[0].id for page in pages]


async def test_notices_state_what_changed(open_tab, drollery, curator, pictures):
    tab = await open_tab(curator.create_sign_in_link(), **DESKTOP)
    await tab.goto(f"{drollery.url}/#/pictures/{pictures[0]}")
    for _ in pictures[1:]:
        await tab.locator('.hit[aria-pressed="false"]').first.click()
    bar, undo = tab.locator(".marks"), tab.get_by_role("button", name="Undo", exact=True)

    async def tag_all(expected_notice):
        await bar.get_by_label("Tag name").first.fill("lion")
        await bar.get_by_role("button", name="Tag all 3").click()
        await tab.get_by_text(expected_notice).wait_for()

    async def remove_tag(name, expected_notice):
        await bar.get_by_role("button", name="More").click()
        await tab.get_by_role("button", name="Take a tag off them all").click()
        await tab.get_by_role("dialog").get_by_label("Tag name").fill(name)
        await tab.get_by_role("button", name="Apply").click()
        await tab.get_by_text(expected_notice).wait_for()

    await tag_all("Tagged 3 pictures with “lion”.")
    await remove_tag("loin", "Nothing changed. There is no tag “loin”.")
    await expect(undo).to_have_count(0)
    await remove_tag("lion", "Removed “lion” from 3 pictures.")
    await expect(tab.locator(".hit-tag")).to_have_count(0)
    await tag_all("Tagged 3 pictures with “lion”.")
    await tag_all("Nothing changed. 3 pictures had “lion” already.")
    await expect(undo).to_have_count(0)
    await check_screen(tab, "tagging-without-effect")
    assert [curator.list_tags(picture) for picture in pictures] == [["lion"]] * 3

    curator.request_json("PATCH", "/tags", tag="lion", name="leopard")
    curator.request_json("POST", "/tags", name="lion")
    await tab.get_by_role("button", name="Remove the tag lion").click()
    await tab.get_by_text("Removed “leopard”.").wait_for()
    curator.undo_change(curator.request_json("GET", "/changes")["changes"][0]["id"])
    await undo.click()
    await tab.get_by_text("That had been undone already.").wait_for()


async def test_links_and_the_queue_follow_a_rename(open_tab, drollery, curator, pictures, console):
    curator.add_tags(pictures[0], "hart")
    curator.request_json("PATCH", "/tags", tag="hart", name="stag")
    tab = await open_tab(curator.create_sign_in_link(), **DESKTOP)
    await tab.goto(f"{drollery.url}/#/search?tags=hart")
    await tab.get_by_role("heading", name="stag 1 picture").wait_for()
    await tab.goto(f"{drollery.url}/#/tags/review?tag=hart")
    await tab.get_by_role("heading", name="Is this “stag”?").wait_for()
    await check_screen(tab, "review-by-former-name")

    curator.request_json("PATCH", "/tags", tag="stag", name="deer")
    async with tab.expect_response(lambda response: response.request.method == "POST"):
        await tab.keyboard.press("y")
    (tag,) = curator.request_json("GET", "/tags", unused=True)["tags"]
    assert (tag["name"], tag["pictures"]) == ("deer", 2)

    curator.request_json("DELETE", "/tags", tag="deer")
    # That was the last suggestion, so the queue reloads and is refused too.
    async with tab.expect_response(lambda response: "/suggestions?" in response.url):
        await tab.keyboard.press("y")
    await tab.get_by_text("The tag “stag” has been deleted.").wait_for()
    await tab.goto("about:blank")
    assert curator.request_json("GET", "/tags", unused=True)["tags"] == []
    console[:] = [error for error in console if "404" not in error]


async def test_keywords_are_accepted_dismissed_and_navigated(open_tab, drollery, curator, pages):
    text = "The lioness bears her cub to a den."
    curator.request_json("POST", f"/pages/{pages[0].id}/commentary", text=text)
    tab = await open_tab(curator.create_sign_in_link(), **DESKTOP)
    await tab.goto(f"{drollery.url}/#/pages/{pages[0].id}")

    await tab.get_by_role("button", name="Accept lioness as a tag").click()
    await tab.get_by_role("button", name="Remove the tag lioness").wait_for()
    await tab.get_by_role("button", name="Dismiss the keyword den").click()
    await expect(tab.get_by_role("list", name="Keywords").get_by_role("link")).to_have_text(["cub"])
    await check_screen(tab, "page-keywords")

    await tab.get_by_role("button", name="Tag navigator").click()
    offered = tab.get_by_role("list", name="Keywords from commentaries")
    await offered.get_by_role("button", name="cub 1").click()
    await tab.get_by_role("button", name="Take off the filter cub (keyword)").wait_for()
    await check_screen(tab, "navigator-keywords")
    await tab.get_by_role("button", name="Show 1 picture", exact=True).click()
    await tab.get_by_role("heading", name="cub (keyword) 1 picture").wait_for()
