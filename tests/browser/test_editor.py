import re

import pytest
from playwright.async_api import expect

from tests.browser.gestures import drag_fingers
from tests.browser.screens import DESKTOP, PHONE, check_screen


class Editor:
    """The editor on one page, with what the server holds of that page."""

    def __init__(self, tab, curator, page):
        self.tab, self._curator, self.page = tab, curator, page

    def get_button(self, name):
        return self.tab.get_by_role("button", name=name, exact=True)

    async def get_saved_page(self):
        await expect(self.tab.locator(".editor")).to_have_attribute("aria-busy", "false")
        return self._curator.request_json("GET", f"/pages/{self.page.id}")

    async def wait_for_correction(self, action):
        """The page once the correction that `action` makes has been answered."""
        async with self.tab.expect_response(lambda reply: reply.request.method != "GET"):
            await action
        return await self.get_saved_page()

    async def press_key(self, key):
        return await self.wait_for_correction(self.tab.keyboard.press(key))

    async def to_screen(self, x, y):
        scan = await self.tab.locator(".handles").bounding_box()
        scale = scan["width"] / self.page.width
        return {"x": scan["x"] + x * scale, "y": scan["y"] + y * scale}

    async def drag(self, start, end):
        await self.tab.mouse.move(**await self.to_screen(*start))
        await self.tab.mouse.down()
        await self.tab.mouse.move(**await self.to_screen(*end), steps=2)
        await self.tab.mouse.up()

    async def drag_finger(self, start, end):
        await drag_fingers(self.tab, [await self.to_screen(*start)], [await self.to_screen(*end)])


@pytest.fixture
def open_editor(open_tab, curator, short_book):
    page = short_book[1][0]

    async def open_editor(device):
        tab = await open_tab(curator.create_sign_in_link(), **device)
        await tab.evaluate("hash => location.hash = hash", f"#/pages/{page.id}?mode=correct")
        await tab.locator(".stage[aria-busy=false] .handles").wait_for()
        return Editor(tab, curator, page)

    return open_editor


def get_region(page, picture_id):
    return next(picture for picture in page["pictures"] if picture["id"] == picture_id)


def approximate_box(*box, pixels=6):
    return pytest.approx(dict(zip(("x", "y", "width", "height"), box, strict=True)), abs=pixels)


async def test_every_correction_is_made_by_mouse_or_keyboard_and_undone(open_editor, short_book):
    editor = await open_editor(DESKTOP)
    tab, before = editor.tab, await editor.get_saved_page()
    first = max(editor.page.pictures, key=lambda picture: picture.box.width * picture.box.height)
    x, y, width, height = first.box.x, first.box.y, first.box.width, first.box.height
    middle = (x + width / 2, y + height / 2)

    await tab.mouse.click(**await editor.to_screen(*middle))
    await tab.locator(".a9s-annotation.selected").wait_for()
    await check_screen(tab, "editor")
    page = await editor.wait_for_correction(editor.drag(middle, (middle[0] + 30, middle[1])))
    assert get_region(page, first.id)["box"] == approximate_box(x + 30, y, width, height)
    corner = (x + 30 + width, y + height)
    page = await editor.wait_for_correction(editor.drag(corner, (corner[0] - 30, corner[1])))
    assert get_region(page, first.id)["box"] == approximate_box(x + 30, y, width - 30, height)
    assert get_region(await editor.press_key("ArrowDown"), first.id)["box"]["y"] > y
    assert get_region(await editor.press_key("3"), first.id)["kind"] == "ornament"

    await tab.keyboard.press("s")
    await expect(tab.get_by_role("slider")).to_be_focused()
    known = {picture["id"] for picture in (await editor.get_saved_page())["pictures"]}
    page = await editor.press_key("Enter")
    (part,) = (picture for picture in page["pictures"] if picture["id"] not in known)
    name = f"Select Ornament {page['pictures'].index(part) + 1}"
    await tab.get_by_role("checkbox", name=name, exact=True).check()
    assert {picture["id"] for picture in (await editor.press_key("m"))["pictures"]} == known

    await tab.keyboard.press("o")
    await tab.get_by_text("Drag around a thing").wait_for()
    page = await editor.wait_for_correction(editor.drag(middle, (middle[0] + 40, middle[1] + 40)))
    assert [(picture["parent"], picture["box"]) for picture in page["objects"]] == [
        (first.id, approximate_box(*middle, 40, 40))
    ]
    assert (await editor.press_key("Delete"))["objects"] == []

    for _ in range(8):
        page = await editor.press_key("Control+z")
    was = get_region(before, first.id)
    assert [get_region(page, first.id)[field] for field in ("box", "kind")] == [
        was["box"],
        was["kind"],
    ]

    outcome = re.compile("nothing new to learn|has discarded")
    await expect(tab.get_by_role("status").filter(has_text=outcome)).to_be_visible()
    assert (await editor.press_key("r"))["reviewed"]
    await tab.wait_for_url(f"**/pages/{short_book[1][1].id}?mode=correct")


async def test_a_region_is_drawn_and_moved_with_a_finger(open_editor):
    editor = await open_editor(PHONE)
    known = {picture.id for picture in editor.page.pictures}
    await editor.get_button("Draw").tap()
    page = await editor.wait_for_correction(editor.drag_finger((20, 20), (420, 320)))
    (drawn,) = (
        picture
        for picture in page["pictures"]
        if picture["id"] not in known and picture["confirmed"]
    )
    assert drawn["box"] == approximate_box(20, 20, 400, 300, pixels=12)

    await editor.tab.locator(".a9s-annotation.selected").wait_for()
    page = await editor.wait_for_correction(editor.drag_finger((220, 170), (320, 170)))
    assert get_region(page, drawn["id"])["box"] == approximate_box(120, 20, 400, 300, pixels=12)
    page = await editor.wait_for_correction(editor.get_button("Initial").tap())
    assert get_region(page, drawn["id"])["kind"] == "initial"
