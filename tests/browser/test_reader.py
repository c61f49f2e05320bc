import re

from playwright.async_api import expect

from tests.browser.gestures import drag_fingers
from tests.browser.screens import DESKTOP, PHONE, check_screen


async def open_page(open_tab, curator, page, **device):
    tab = await open_tab(curator.create_sign_in_link(), **device)
    await tab.evaluate("hash => location.hash = hash", f"#/pages/{page.id}")
    await tab.locator(".stage[aria-busy=false] .region").first.wait_for()
    return tab


async def test_a_curator_comments_tags_and_cites_beside_the_page(open_tab, curator, short_book):
    document, (page, second) = short_book
    entry = {"attribution": [{"text": "The <Abbey>"}], "rights": "Public domain"}
    curator.request_json(
        "PATCH", f"/documents/{document}", details={"shelfmark": "MS 7"}, entry=entry
    )
    curator.request_json("PATCH", f"/pages/{page.id}", label="1r")
    clipboard = ["clipboard-read", "clipboard-write"]
    tab = await open_page(open_tab, curator, page, permissions=clipboard, **DESKTOP)
    side = tab.get_by_role("complementary")

    await side.get_by_role("button", name="Edit the commentary").click()
    await side.get_by_role("textbox", name="Commentary").fill("A <i>wyvern</i> sleeps.")
    await side.get_by_role("button", name="Save").click()
    await expect(side.locator(".commentary")).to_have_text("A <i>wyvern</i> sleeps.")
    await expect(side.get_by_role("link", name="wyvern", exact=True)).to_be_visible()
    await side.get_by_role("button", name="Import commentaries").click()
    table = {"name": "notes.csv", "mimeType": "text/csv", "buffer": b"page,text\n2,A hare.\n9,No\n"}
    await tab.get_by_label("Files").set_input_files(table)
    await tab.get_by_role("button", name="Import", exact=True).click()
    await expect(tab.get_by_role("region", name="What was passed over")).to_contain_text("9")
    await tab.keyboard.press("Escape")
    await check_screen(tab, "reader")

    picture = page.pictures[0]
    await tab.locator(".region button").first.press("Enter")
    await side.get_by_role("button", name="Copy the citation").click()
    await expect(tab.get_by_text("Copied")).to_be_visible()
    words, crop = (await tab.evaluate("navigator.clipboard.readText()")).split("\nImage: ")
    citation, address = words.rsplit(" ", 1)
    assert citation == "Short book, MS 7, fol. 1r. The <Abbey>. Public domain."
    assert curator.http.get(crop).headers["content-type"] == "image/jpeg"
    assert curator.http.get(address).headers["location"].endswith(f"?picture={picture.id}")

    await side.get_by_label("Add a tag").fill("dragon")
    await tab.keyboard.press("Enter")
    await expect(side.get_by_role("link", name="dragon", exact=True)).to_be_visible()
    assert (
        curator.request_json("GET", f"/pictures/{picture.id}/tags")["tags"][0]["name"] == "dragon"
    )
    await check_screen(tab, "reader-picture")

    await tab.get_by_role("navigation", name="Thumbnails").get_by_role("link").last.click()
    await expect(side.locator(".commentary")).to_have_text("A hare.")
    assert second.id in tab.url
    await tab.go_back()
    await expect(side.get_by_role("link", name="dragon", exact=True)).to_be_visible()


async def test_a_right_to_left_book_is_swiped_and_pinched(open_tab, curator, short_book):
    document, (page, _) = short_book
    curator.request_json("PATCH", f"/documents/{document}", direction="right-to-left")
    tab = await open_page(open_tab, curator, page, **PHONE)
    title = tab.get_by_role("heading", level=1)

    await drag_fingers(tab, [{"x": 80, "y": 400}], [{"x": 300, "y": 400}])
    await expect(title).to_have_text("Page 2")
    await tab.keyboard.press("ArrowRight")
    await expect(title).to_have_text("Page 1")

    await expect(tab.locator(".stage")).to_have_attribute("aria-busy", "false")
    outline = tab.locator(".region").first
    width = (await outline.bounding_box())["width"]
    together, apart = ([{"x": 195 + way * gap, "y": 400} for way in (-1, 1)] for gap in (30, 120))
    await drag_fingers(tab, together, apart)
    grown = "width => document.querySelector('.region').clientWidth > 1.5 * width"
    await tab.wait_for_function(grown, arg=width)
    await drag_fingers(tab, [{"x": 80, "y": 400}], [{"x": 300, "y": 400}])
    await expect(tab).to_have_url(re.compile(page.id))
