"""What Review and the Learning panel say about the rest of a book."""

from playwright.async_api import expect

from tests.browser.screens import DESKTOP, check_screen


async def test_review_reports_the_pages_that_are_still_waiting(
    open_tab, drollery, curator, short_book
):
    _, (first, second) = short_book

    def update_second_page(**fields):
        with drollery.open_database() as database:
            database["library.pages"].update_one({"_id": second.id}, {"$set": fields})

    tab = await open_tab(curator.create_sign_in_link(), **DESKTOP)
    await tab.evaluate("hash => location.hash = hash", f"#/pages/{first.id}?mode=correct")

    update_second_page(state="pending", segmented=False, revision=0)  # Not yet segmented.
    await tab.get_by_role("button", name="This page is right").click()
    await expect(tab.get_by_text("1 page is still being processed")).to_be_visible()
    await expect(tab.locator(".learning")).to_contain_text("nothing new to learn")
    await check_screen(tab, "review-progress")

    update_second_page(revision=second.revision)  # Being redone.
    await tab.get_by_role("button", name="Next to review").click()
    await tab.wait_for_url(f"**/pages/{second.id}*")

    await tab.get_by_role("button", name="Skip", exact=True).click()
    await expect(tab.get_by_text("Only 1 page that you skipped is waiting")).to_be_visible()
    update_second_page(state="ready", segmented=True)
