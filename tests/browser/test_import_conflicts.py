from playwright.async_api import expect

from tests.browser.screens import DESKTOP, check_screen
from tests.catalog.api.test_reimports import COINS, PRINTS, import_table, list_titles
from tests.catalog.importing.institution import upload_catalogue


async def open_edit_form(tab, curator, document):
    await tab.goto(f"{curator.url}/#/documents/{document}?show=about")
    await tab.get_by_role("button", name="Edit details and rights").click()


async def save_form(tab):
    await tab.get_by_role("button", name="Save").click()
    await expect(tab.get_by_role("dialog")).to_have_count(0)


async def test_a_preview_shows_conflicts_and_the_form_accepts_a_value(open_tab, curator):
    stag, _ = import_table(curator, PRINTS, "prints.csv")["documents"]
    curator.request_json("PATCH", f"/documents/{stag}", title="Hart", details={"place": "Lille"})
    tab = await open_tab(curator.create_sign_in_link(), **DESKTOP)
    await tab.get_by_role("link", name="Import", exact=True).wait_for()

    await tab.goto(f"{curator.url}/#/imports/new?file={upload_catalogue(curator, COINS.encode())}")
    await expect(tab.get_by_text("same number as “Hart”, which came from prints")).to_be_visible()
    await check_screen(tab, "import-match-conflicts")
    await tab.get_by_label("What to do with them").select_option("separate")
    await expect(tab.get_by_role("status")).to_contain_text("3 records are new.")

    await tab.goto(f"{curator.url}/#/imports/new?file={upload_catalogue(curator, PRINTS.encode())}")
    await expect(tab.get_by_text("Place: “Lille” here, “Ghent” in the catalogue.")).to_be_visible()
    await check_screen(tab, "import-edit-conflicts")
    await tab.get_by_role("button", name="Import").click()
    await expect(tab.get_by_text("In 1 record, what a curator wrote was kept.")).to_be_visible()

    await open_edit_form(tab, curator, stag)
    await tab.get_by_label("Place: use the catalogue").check()
    await check_screen(tab, "document-source-conflicts")
    await save_form(tab)
    assert curator.get_document(stag).details.place == "Ghent"
    assert list_titles(curator) == ["Hare", "Hart"]


async def test_the_edit_form_keeps_a_colleague_s_changes(open_tab, curator):
    document = curator.create_document("Hours").id
    tab = await open_tab(curator.create_sign_in_link(), **DESKTOP)
    await tab.get_by_role("link", name="Import", exact=True).wait_for()
    await open_edit_form(tab, curator, document)
    curator.request_json(
        "PATCH", f"/documents/{document}", title="Psalter", entry={"rights": "CC0"}
    )

    await tab.get_by_label("Summary").fill("Mine")
    await save_form(tab)

    saved = curator.get_document(document)
    assert (saved.title, saved.entry.rights) == ("Psalter", "CC0")
    assert saved.entry.summary[0].text == "Mine"
