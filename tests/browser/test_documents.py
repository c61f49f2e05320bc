import io
import re
import zipfile

from PIL import Image
from playwright.async_api import expect

from tests.browser.screens import DESKTOP, check_screen

DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    dispatchEvent(new DragEvent('drop', {dataTransfer}));
}"""


def create_png_zip(*names):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for shade, name in enumerate(names, 1):
            with archive.open(name, "w") as member:
                Image.new("RGB", (60, 80), (60 * shade, 40, 20)).save(member, "PNG")
    return content.getvalue()


def create_file_payload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


async def choose_action(tab, action):
    await tab.get_by_role("button", name="More actions").click()
    await tab.get_by_role("button", name=action).click()


async def test_pages_appear_outlined_and_bad_files_are_named(
    open_tab, curator, drawn_book, console
):
    scan = drawn_book[0].jpeg
    tab = await open_tab(curator.create_sign_in_link())
    await tab.get_by_role("button", name="New document").click()
    await tab.get_by_label("Title").fill("Uploads")
    await tab.get_by_role("button", name="Create").click()
    async with tab.expect_file_chooser() as chooser:
        await tab.get_by_role("button", name="Add files").click()
    await (await chooser.value).set_files(
        [
            create_file_payload("a.txt", b"Notes"),
            create_file_payload("b.jpg", scan[: len(scan) // 2]),
            create_file_payload("c.jpg", scan),
        ]
    )

    refused = tab.get_by_role("region", name="1 file could not be added").get_by_role("listitem")
    await expect(refused).to_have_text(re.compile(r"^a\.txt The file is not a JPEG"))
    assert "400" in console.pop()
    failed = tab.get_by_role("region", name="1 page failed").get_by_role("listitem")
    await expect(failed).to_have_text(re.compile(r"^b\.jpg .*cut short"))
    await expect(tab.get_by_role("link", name="Page c,")).to_have_text("c")
    document = next(own for own in curator.list_documents() if own.museum == curator.museum)
    found = sum(len(page.pictures) for page in curator.wait_until_processed(document.id))
    assert found
    await expect(tab.locator(".page-thumbnail span")).to_have_count(found)
    await check_screen(tab, "document-faults")

    failures = tab.get_by_role("region", name="1 page failed")
    async with tab.expect_response("**/retry") as retry:
        await failures.get_by_role("button", name="Try again").click()
    assert (await (await retry.value).json())["state"] == "pending"
    curator.wait_until_processed(document.id)
    await failures.get_by_role("button", name="Remove").click()
    await expect(tab.locator(".document-status span")).to_have_text(["1 page", "Private"])


async def test_a_visitor_sees_a_document_once_it_is_published(open_tab, drollery, curator):
    title = f"Plates of {curator.username}"
    document = curator.create_document(title).id
    visitor = await open_tab(drollery.url)
    await expect(visitor.get_by_role("status", name="Loading")).to_have_count(0)
    await expect(visitor.get_by_role("link", name=title)).to_have_count(0)

    tab = await open_tab(curator.create_sign_in_link())
    await tab.get_by_role("link", name=title).click()
    await tab.get_by_role("button", name="Publish").click()
    await tab.get_by_role("button", name="Withdraw").wait_for()
    await visitor.reload()
    await visitor.get_by_role("link", name=title).click()
    await expect(visitor.get_by_role("heading", name=title, level=1)).to_be_visible()
    await expect(visitor.get_by_role("button", name="Withdraw")).to_have_count(0)

    await tab.get_by_role("button", name="Withdraw").click()
    await tab.get_by_role("button", name="Publish").wait_for()
    assert not curator.get_document(document).published


async def test_a_deleted_document_comes_back_with_undo(open_tab, curator):
    document = curator.create_document("Doomed").id
    tab = await open_tab(curator.create_sign_in_link())
    await tab.get_by_role("link", name="Doomed").click()
    await choose_action(tab, "Delete this document")
    await tab.get_by_role("dialog").get_by_role("button", name="Delete").click()
    await expect(tab.get_by_text("Deleted “Doomed”.")).to_be_visible()
    assert curator.http.get(f"/api/v1/documents/{document}").status_code == 404

    await tab.get_by_role("button", name="Undo").click()
    await expect(tab.get_by_role("heading", name="Doomed", level=1)).to_be_visible()
    assert curator.get_document(document).title == "Doomed"

    curator.request_json("DELETE", f"/documents/{document}")
    await tab.get_by_role("link", name="Library", exact=True).click()
    await choose_action(tab, "Deleted documents")
    await check_screen(tab, "deleted")
    await tab.get_by_role("button", name="Restore").click()
    await expect(tab.get_by_text("Nothing has been deleted")).to_be_visible()
    assert curator.get_document(document).title == "Doomed"


async def test_an_administrator_erases_a_deleted_document(open_tab, drollery):
    administrator = drollery.create_member("administrator")
    document = administrator.create_document("Doomed").id
    administrator.delete_document(document)
    tab = await open_tab(administrator.create_sign_in_link(), **DESKTOP)

    await choose_action(tab, "Deleted documents")
    await tab.get_by_role("button", name="Erase").click()
    await tab.get_by_role("dialog").get_by_role("button", name="Erase").click()

    await expect(tab.get_by_text("Nothing has been deleted")).to_be_visible()
    assert administrator.http.post(f"/api/v1/documents/{document}/restore").status_code == 404


async def test_a_dropped_file_becomes_a_document_that_is_described_and_arranged(open_tab, curator):
    tab = await open_tab(curator.create_sign_in_link(), **DESKTOP)
    await tab.get_by_role("button", name="New document").wait_for()
    await tab.evaluate(DROP, ["Herbal.zip", list(create_png_zip("a.png", "b.png", "c.png"))])
    await expect(tab.get_by_label("Title", exact=True)).to_have_value("Herbal")
    await check_screen(tab, "new-document")
    await tab.get_by_label("Loose pictures").check()
    await tab.get_by_role("button", name="Create").click()
    labels = tab.get_by_role("list", name="Pages").get_by_role("listitem")
    await expect(labels).to_have_text(["a", "b", "c"])

    await choose_action(tab, "Edit details and rights")
    await tab.get_by_label("Shelfmark").fill("MS 7")
    await tab.get_by_label("Earliest year").fill("1420")
    await tab.get_by_label("Credit").fill("The Abbey")
    await check_screen(tab, "edit-document")
    await tab.get_by_role("button", name="Save").click()
    await expect(tab.get_by_text("MS 7 · 1420")).to_be_visible()

    await choose_action(tab, "Arrange pages")
    await tab.get_by_role("button", name="Page c").click()
    await check_screen(tab, "arranging")
    await tab.get_by_role("button", name="Move in front of a").click()
    await expect(labels).to_have_text(["c", "a", "b"])
    await tab.get_by_role("button", name="Pick all").click()
    await tab.get_by_role("button", name="Relabel").click()
    await tab.get_by_label("First label").fill("9v")
    await tab.keyboard.press("Enter")
    await expect(labels).to_have_text(["9v", "10r", "10v"])
    await tab.get_by_role("button", name="Page 10r").click()
    await tab.get_by_role("button", name="Remove").click()
    await expect(labels).to_have_text(["9v", "10v"])
    await tab.get_by_role("button", name="Undo").click()
    await expect(labels).to_have_text(["9v", "10r", "10v"])

    await tab.get_by_role("link", name="Done").click()
    await tab.get_by_role("link", name="About").click()
    await expect(tab.get_by_role("definition").filter(has_text="The Abbey")).to_be_visible()
    await check_screen(tab, "about")
