"""Undoing corrections and page removals, and editing details, beside a colleague."""

from playwright.async_api import expect

from tests.browser.screens import DESKTOP, check_screen
from tests.images import create_picture_files, create_random_image


async def open_route(open_tab, member, route):
    tab = await open_tab(member.create_sign_in_link(), **DESKTOP)
    await tab.evaluate("hash => location.hash = hash", route)
    return tab


async def test_one_undo_restores_two_regions_and_keeps_a_colleagues(
    open_tab, drollery, curator, console
):
    colleague = drollery.create_member(museum=curator.museum)
    _, (page,) = curator.import_files(
        {"1.png": create_random_image(1, 600, 400).write_to_buffer(".png")}
    )
    boxes = [{"x": x, "y": 50, "width": 100, "height": 100} for x in (50, 250, 450)]
    for box in boxes[:2]:
        colleague.request_json("POST", f"/pages/{page.id}/pictures", box=box)
    tab = await open_route(open_tab, curator, f"#/pages/{page.id}?mode=correct")
    regions = tab.get_by_role("list", name="Regions").get_by_role("listitem")
    undo = tab.locator(".editor-tools").get_by_role("button", name="Undo")

    for name in ("Select Picture 2", "Select Picture 3"):
        await tab.get_by_role("checkbox", name=name).check()
    await tab.get_by_role("button", name="Delete").click()
    await expect(regions).to_have_count(1)
    colleague.request_json("POST", f"/pages/{page.id}/pictures", box=boxes[2])
    await undo.click()
    await expect(regions).to_have_count(4)
    await undo.click()
    await expect(tab.get_by_text("You have no correction to undo")).to_be_visible()

    colleague.request_json("DELETE", f"/pictures/{curator.get_page(page.id).pictures[-1].id}")
    await tab.get_by_role("button", name="Corrections of this page").click()
    rows = tab.get_by_role("dialog").get_by_role("listitem")
    await expect(rows).to_have_count(4)
    await rows.nth(1).get_by_role("button").click()
    await expect(rows.nth(1)).to_contain_text("would lose later work")
    await check_screen(tab, "correction-history")
    await rows.filter(has_text="Deleted").get_by_role("button").click()
    await expect(rows).to_have_count(3)
    assert len(curator.get_page(page.id).pictures) == 4
    assert ["409" in console.pop() for _ in range(2)] == [True, True]


async def test_removed_pages_are_restored_from_the_notice_and_the_list(open_tab, curator):
    truncated = create_random_image(1, 600, 400).write_to_buffer(".png")[:3000]
    document, (page, _) = curator.import_files(create_picture_files(1) | {"torn.png": truncated})
    curator.request_json("DELETE", f"/pages/{page.id}")
    tab = await open_route(open_tab, curator, f"#/documents/{document}")
    failures = tab.get_by_role("region", name="1 page failed")

    await failures.get_by_role("button", name="Remove").click()
    await expect(tab.get_by_text("Removed 1 page.")).to_be_visible()
    await tab.get_by_role("button", name="Undo").click()
    await expect(tab.get_by_text("Restored 1 page.")).to_be_visible()

    await tab.get_by_role("button", name="More actions").click()
    await tab.get_by_text("Removed pages").click()
    restore = tab.get_by_role("button", name=f"Restore page {page.label}")
    await restore.wait_for()
    await check_screen(tab, "removed-pages")
    await restore.click()
    await expect(tab.get_by_text("This document has no removed pages.")).to_be_visible()
    assert len(list(curator.list_pages(document))) == 2


async def test_the_details_form_sends_only_the_changed_field(open_tab, curator):
    document, (page,) = curator.import_files(create_picture_files(1))
    picture = page.pictures[0].id
    inherited = {"place": "Ghent", "earliest": 1400, "latest": 1500}
    curator.request_json("PATCH", f"/documents/{document}", details=inherited)
    tab = await open_route(open_tab, curator, f"#/pages/{page.id}?picture={picture}")

    await tab.get_by_role("button", name="Edit the details").click()
    await tab.get_by_label("Earliest year").fill("1450")
    curator.request_json("PATCH", f"/pictures/{picture}/details", details={"maker": "Bening"})
    await tab.get_by_role("button", name="Save").click()
    await expect(tab.get_by_role("definition")).to_have_text(
        ["Ghent", "Bening", "1450\N{EN DASH}1500"]
    )

    curator.request_json(
        "PATCH", f"/documents/{document}", details={"place": "Bruges", "latest": 1520}
    )
    await expect(tab.get_by_role("definition")).to_have_text(
        ["Bruges", "Bening", "1450\N{EN DASH}1520"]
    )
