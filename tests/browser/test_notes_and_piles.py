"""Drafts, undo and moderation of notes and piles."""

from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from tests.browser.screens import DESKTOP, check_screen
from tests.images import create_picture_files


@pytest.fixture
def museum(drollery):
    administrator = drollery.create_member("administrator")
    document, pages = administrator.import_files(create_picture_files(2, 330))

    def set_published(published):
        administrator.request_json("PATCH", f"/documents/{document}", published=published)

    set_published(True)
    yield SimpleNamespace(
        administrator=administrator,
        visitor=drollery.create_member("visitor", administrator.museum),
        pictures=[page.pictures[0].id for page in pages],
        set_published=set_published,
    )
    set_published(False)


async def click_button(scope, name):
    await scope.get_by_role("button", name=name, exact=True).click()


async def test_a_draft_survives_and_undo_restores_the_note(drollery, museum, open_tab, console):
    visitor = museum.visitor
    tab = await open_tab(visitor.create_sign_in_link(), **DESKTOP)
    await tab.goto(f"{drollery.url}/#/pictures/{museum.pictures[0]}")
    textbox = tab.get_by_role("textbox", name="Note")
    await click_button(tab, "Write a note")
    await textbox.fill("A hare")
    await click_button(tab, "Cancel")
    await tab.reload()
    await click_button(tab, "Continue your note")
    await expect(textbox).to_have_value("A hare")
    await click_button(tab, "Save")

    await click_button(tab, "Edit the note")
    await textbox.fill("A hare with a bow")
    path = "/notes/" + visitor.request_json("GET", "/notes")["notes"][0]["id"]
    visitor.request_json("PATCH", path, text="A rabbit")
    await click_button(tab, "Save")
    await expect(tab.get_by_role("dialog")).to_contain_text("A rabbit")
    assert "409" in console.pop()
    await check_screen(tab, "note-conflict")
    visitor.request_json("DELETE", path)
    await click_button(tab, "Replace it with mine")
    await tab.get_by_text("the note was deleted meanwhile").wait_for()
    assert "404" in console.pop()
    await click_button(tab, "Replace it with mine")
    await expect(tab.get_by_role("dialog")).to_have_count(0)
    note = visitor.request_json("GET", path)
    assert note["text"] == "A hare with a bow"

    await click_button(tab, "Delete the note")
    await tab.get_by_text("The note is deleted.").wait_for()
    museum.set_published(False)
    await click_button(tab, "Undo")
    await tab.get_by_text("Undone.").wait_for()
    assert visitor.request_json("GET", "/notes")["notes"] == [note]
    await tab.close()
    console[:] = [error for error in console if "404" not in error]  # The unpublished picture.


async def test_an_administrator_deletes_a_shared_note_and_pile(drollery, museum, open_tab):
    visitor, picture = museum.visitor, museum.pictures[0]
    visitor.request_json("POST", f"/pictures/{picture}/notes", text="Buy my book", shared=True)
    pile = visitor.request_json(
        "POST", "/piles", name="Adverts", pictures=museum.pictures, shared=True
    )
    tab = await open_tab(museum.administrator.create_sign_in_link(), **DESKTOP)

    await tab.goto(f"{drollery.url}/#/pictures/{picture}")
    await click_button(tab, "Delete the note")
    await tab.get_by_text("The note is deleted.").wait_for()
    assert visitor.request_json("GET", "/notes")["notes"] == []

    await tab.goto(f"{drollery.url}/#/piles/{pile['id']}")
    await click_button(tab, "Delete")
    await check_screen(tab, "pile-moderation")
    await click_button(tab.get_by_role("dialog"), "Delete")
    await tab.get_by_text("Deleted “Adverts”.").wait_for()
    assert visitor.request_json("GET", "/piles")["piles"] == []
    await click_button(tab, "Undo")
    await tab.get_by_role("heading", name="Adverts").wait_for()
    assert visitor.request_json("GET", f"/piles/{pile['id']}") == pile


async def test_undo_returns_a_picture_to_its_position_in_a_pile(drollery, museum, open_tab):
    pile = museum.visitor.request_json("POST", "/piles", name="Hares", pictures=museum.pictures)
    tab = await open_tab(museum.visitor.create_sign_in_link(), **DESKTOP)
    await tab.goto(f"{drollery.url}/#/piles/{pile['id']}")

    await tab.get_by_role("button", name="Take off the pile").first.press("Enter")
    await click_button(tab, "Undo")

    await tab.get_by_text("Put 1 picture").wait_for()
    assert museum.visitor.request_json("GET", f"/piles/{pile['id']}") == pile
    await tab.goto(f"{drollery.url}/#/pictures/{museum.pictures[0]}")
    await click_button(tab, "Add to a pile")
    await tab.get_by_role("dialog").get_by_role("combobox").select_option(label="Hares")
    await click_button(tab, "Add")
    await expect(tab.locator(".toast p")).to_have_text("1 picture was already on “Hares”.")
