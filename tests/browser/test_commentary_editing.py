"""Drafts and concurrent edits of a commentary."""

from playwright.async_api import expect

from tests.browser.screens import DESKTOP, check_screen
from tests.browser.test_documents import choose_action
from tests.browser.test_reader import open_page
from tests.images import create_random_image


async def test_a_draft_survives_navigation_and_a_colleagues_edit(
    open_tab, console, drollery, curator
):
    document, (page,) = curator.import_files(
        {"1r.png": create_random_image(1, 300, 400).write_to_buffer(".png")}
    )
    path = f"/pages/{page.id}/commentary"
    tab = await open_page(open_tab, curator, page, **DESKTOP)
    side = tab.get_by_role("complementary")
    editor = side.get_by_role("textbox", name="Commentary")

    await side.get_by_role("button", name="Edit the commentary").click()
    await editor.fill("A stag.")
    await tab.locator(".region button").first.press("Enter")
    await expect(editor).to_be_hidden()
    await tab.evaluate("hash => location.hash = hash", f"#/pages/{page.id}")
    await tab.reload()
    await expect(editor).to_have_value("A stag.")
    await side.get_by_role("button", name="Cancel").click()
    await tab.get_by_role("button", name="Undo").click()
    await expect(editor).to_have_value("A stag.")

    drollery.create_member(museum=curator.museum).request_json("POST", path, text="A hart.")
    await side.get_by_role("button", name="Save").click()
    await expect(side.get_by_role("blockquote")).to_have_text("A hart.")
    await expect(side.get_by_role("alert")).to_contain_text("not saved")
    assert "409" in console.pop()
    await check_screen(tab, "commentary-conflict")

    await editor.fill("A stag, or a hart.")
    await side.get_by_role("button", name="Replace it with my text").click()
    await expect(editor).to_be_hidden()
    assert curator.request_json("GET", path)["text"] == "A stag, or a hart."

    await tab.evaluate("hash => location.hash = hash", f"#/documents/{document}")
    await choose_action(tab, "Edit details and rights")
    await tab.get_by_role("dialog").get_by_label("Shelfmark").fill("MS 7")
    async with tab.expect_event("dialog") as question:
        tab.once("dialog", lambda dialog: dialog.dismiss())
        await tab.keyboard.press("Escape")
    assert "without saving" in (await question.value).message
    await expect(tab.get_by_role("dialog").get_by_label("Shelfmark")).to_have_value("MS 7")
