import json

import pytest
from playwright.async_api import expect

from tests.browser.screens import DESKTOP, check_screen
from tests.catalog.importing.institution import Institution
from tests.catalog.servers import Reply


@pytest.fixture
def institution():
    with Institution() as institution:
        yield institution


def get_row(tab, words):
    return tab.get_by_role("listitem").filter(has_text=words)


async def test_a_iiif_book_comes_in_is_retried_and_goes_out(open_tab, curator, institution):
    address = institution.manifest("Psalter", ["1r", "1v"])
    institution.routes["/Psalter/1v.jpg"] = Reply(status=404)
    tab = await open_tab(curator.create_sign_in_link(), **DESKTOP)
    await tab.get_by_role("link", name="Import", exact=True).click()
    await expect(tab.get_by_text("Nothing has been imported yet.")).to_be_visible()
    await check_screen(tab, "imports")
    await tab.get_by_label("IIIF address").fill(address)
    await tab.keyboard.press("Enter")
    await expect(get_row(tab, "2 pages")).to_contain_text("Psalter")
    await tab.get_by_label("New documents hold").select_option("pictures")
    await tab.get_by_role("button", name="Import").click()

    await expect(tab.get_by_text("Ended with failures")).to_be_visible()
    await tab.get_by_role("button", name="Failed", exact=True).click()
    await expect(get_row(tab, "1v")).to_contain_text("404")
    await check_screen(tab, "import-failed")
    del institution.routes["/Psalter/1v.jpg"]
    await tab.get_by_role("button", name="Retry what failed").click()
    await expect(tab.get_by_text("2 of 2 pages fetched")).to_be_visible()

    await tab.get_by_role("list", name="Documents").get_by_role("link").click()
    await expect(tab.get_by_role("link", name="Page 1v, 1 picture")).to_be_visible()
    await tab.get_by_role("button", name="More actions").click()
    await tab.get_by_role("button", name="Export").click()
    manifest = await tab.get_by_label("IIIF manifest").input_value()
    assert len(curator.http.get(manifest).json()["items"]) == 2
    await check_screen(tab, "export")
    async with tab.expect_download() as download:
        await tab.get_by_role("link", name="Download: COCO").click()
    coco = json.loads((await (await download.value).path()).read_text())
    await tab.keyboard.press("Escape")

    coco["annotations"] = [coco["annotations"][0] | {"bbox": [10, 10, 30, 30], "id": 99}]
    file = {
        "name": "more.json",
        "mimeType": "application/json",
        "buffer": json.dumps(coco).encode(),
    }
    await tab.get_by_role("button", name="More actions").click()
    await tab.get_by_role("button", name="Import regions and tags").click()
    await tab.get_by_label("Files").set_input_files(file)
    await tab.get_by_role("button", name="Import", exact=True).click()
    await expect(tab.get_by_text("Imported 1 region and 0 tags.")).to_be_visible()


async def test_a_table_is_mapped_in_a_dry_run(open_tab, curator):
    table = "Id;Title;Dove\n1;<i>Ore;Forlì\n".encode("cp1252")
    tab = await open_tab(curator.create_sign_in_link(), **DESKTOP)
    await tab.get_by_role("link", name="Import", exact=True).click()
    async with tab.expect_file_chooser() as chooser:
        await tab.get_by_role("button", name="Choose a file").click()
    await (await chooser.value).set_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": table}
    )
    await expect(tab.get_by_role("status")).to_contain_text("1 record is new.")
    await tab.get_by_role("combobox", name="Place").select_option("Dove")
    await tab.reload()
    await expect(get_row(tab, "<i>Ore")).to_contain_text("Forlì")
    await check_screen(tab, "import-table")
    assert not curator.request_json("GET", "/documents", museum=curator.museum)["documents"]

    await tab.get_by_role("button", name="Import").click()
    await tab.get_by_role("list", name="Documents").get_by_role("link").click()
    await expect(tab.locator(".byline")).to_have_text("Forlì")


async def test_a_source_is_harvested_and_deleted(open_tab, curator, institution):
    record = "<header><identifier>a</identifier></header><metadata><dc><title>Herbal</title></dc>"
    listing = f"<OAI-PMH><ListRecords><record>{record}</metadata></record></ListRecords></OAI-PMH>"
    address = institution.serve("/oai", listing.encode())
    tab = await open_tab(curator.create_sign_in_link(), **DESKTOP)
    await tab.get_by_role("link", name="Administration").click()
    await expect(tab.get_by_role("link", name="Members")).to_have_count(0)
    await tab.get_by_role("button", name="New source").click()
    await tab.get_by_role("textbox", name="Address").fill(address)
    await tab.get_by_label("OAI-PMH format").fill("oai_dc")
    await check_screen(tab, "source-new")
    await tab.get_by_role("button", name="Add and harvest").click()
    await expect(tab.get_by_role("heading", name="Herbal")).to_be_visible()

    await tab.go_back()
    await expect(get_row(tab, address)).to_contain_text("oai_dc · Every day")
    await check_screen(tab, "sources")
    await tab.get_by_role("button", name="Delete").click()
    await tab.get_by_role("dialog").get_by_role("button", name="Delete").click()
    await expect(tab.get_by_text("No catalogue is being followed.")).to_be_visible()
