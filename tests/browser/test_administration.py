import re
from datetime import UTC, datetime

from playwright.async_api import expect
from pymongo import MongoClient

from tests.browser.screens import DESKTOP, PHONE, check_screen
from tests.catalog.servers import Reply, Server
from tests.installation import PASSWORD, Member
from tests.search.replicas import find_service_process


async def open_admin_section(open_tab, member, part):
    tab = await open_tab(member.create_sign_in_link(), **DESKTOP)
    await tab.get_by_role("link", name="Administration").click()
    await tab.get_by_role("link", name=part, exact=True).click()
    return tab


async def press_button(within, name):
    await within.get_by_role("button", name=name, exact=True).press("Enter")


async def confirm_action(tab, row, action):
    await press_button(row, action)
    await press_button(tab.get_by_role("dialog"), action)


async def read_issued_secret(tab, label):
    secret = await tab.get_by_role("textbox", name=label, exact=True).input_value()
    await check_screen(tab, f"issued-{label.lower().replace(' ', '-')}")
    await press_button(tab, "Done")
    return secret


async def test_the_operator_starts_a_museum_and_its_administrator_joins(open_tab, drollery):
    tab = await open_admin_section(open_tab, drollery.admin, "Museums")
    await check_screen(tab, "museums")
    await press_button(tab, "New museum")
    await tab.get_by_role("textbox", name="Name").fill("Estense")
    await tab.keyboard.press("Enter")
    await press_button(tab, "Invite someone")
    await expect(tab.get_by_role("radio", name=re.compile("^Administrator"))).to_be_checked()
    await check_screen(tab, "invite")
    await press_button(tab, "Make the link")

    guest = await open_tab(await read_issued_secret(tab, "Invitation link"), **PHONE)
    await guest.get_by_label("Username").fill("custode")
    await guest.get_by_label("New password").fill(PASSWORD)
    await check_screen(guest, "join")
    await press_button(guest, "Join")
    await expect(guest.get_by_label("IIIF address")).to_be_visible()
    await check_screen(guest, "library-empty")
    await guest.goto(f"{drollery.url}/#/administration/museums")
    await expect(guest.get_by_text("Your role does not reach this far")).to_be_visible()

    await tab.reload()
    await expect(tab.get_by_role("list", name="Members")).to_contain_text("custode Administrator")
    await expect(tab.get_by_text("No invitation is open.")).to_be_visible()


async def test_the_operator_stays_in_the_museum_that_they_opened(open_tab, drollery):
    museum = drollery.admin.request_json("POST", "/museums", name="Marciana")["id"]
    tab = await open_tab(drollery.admin.create_sign_in_link(), **DESKTOP)
    await tab.goto(f"{drollery.url}/#/administration/members?museum={museum}")

    await tab.get_by_role("link", name="API keys").click()
    await press_button(tab, "New key")
    await tab.get_by_role("dialog", name="New key for Marciana").wait_for()
    await tab.get_by_role("textbox", name="Name").fill("Catalogue")
    await press_button(tab, "Create")

    program = Member(drollery.url, await read_issued_secret(tab, "Key"))
    assert program.request_json("GET", "/me")["museum"] == museum
    await confirm_action(tab, tab.get_by_role("listitem").filter(has_text="by admin"), "Revoke")
    await expect(tab.get_by_text("No program has a key.")).to_be_visible()
    for part in ("Sources", "Webhooks", "Health"):
        link = tab.get_by_role("link", name=part, exact=True)
        await link.click()
        await expect(link).to_have_attribute("aria-current", "page")
        await expect(tab.get_by_text("Only the members of Marciana")).to_be_visible()
    await check_screen(tab, "other-museum")
    await tab.get_by_role("link", name="Open it for your own museum").click()
    await tab.get_by_role("list", name="Services").wait_for()
    await expect(tab.get_by_role("heading", level=1)).not_to_contain_text("Marciana")


async def test_an_administrator_manages_members_keys_and_webhooks(open_tab, drollery):
    administrator = drollery.create_member("administrator")
    colleague = drollery.create_member("visitor", administrator.museum)
    tab = await open_admin_section(open_tab, administrator, "Members")
    members = tab.get_by_role("list", name="Members", exact=True)
    row = members.get_by_role("listitem").filter(has_text=colleague.username)
    await press_button(row, "Change role")
    await tab.get_by_role("radio", name=re.compile("^Curator")).check()
    await press_button(tab, "Save")
    await expect(row).to_contain_text("Curator")
    await check_screen(tab, "members")
    await confirm_action(tab, row, "Withdraw")
    await expect(row).to_have_count(0)
    assert colleague.http.get("/api/v1/status").status_code == 401
    await check_screen(tab, "former-members")
    await confirm_action(tab, tab.get_by_role("list", name="Former members"), "Reinstate")
    await expect(row).to_contain_text("Curator")

    await tab.get_by_role("link", name="API keys").click()
    await press_button(tab, "New key")
    await tab.get_by_role("textbox", name="Name").fill("Catalogue")
    await press_button(tab, "Create")
    program = Member(drollery.url, await read_issued_secret(tab, "Key"))
    assert program.http.get("/api/v1/status").status_code == 200
    assert program.http.post("/api/v1/documents", json={"title": "No"}).status_code == 403
    await check_screen(tab, "keys")
    await confirm_action(tab, tab.get_by_role("listitem"), "Revoke")
    await expect(tab.get_by_text("No program has a key.")).to_be_visible()

    with Server() as receiver:
        receiver.routes["/hook"] = Reply(status=204)
        await tab.get_by_role("link", name="Webhooks").click()
        await press_button(tab, "New webhook")
        await tab.get_by_label("Address of the receiver").fill(f"{receiver.url}/hook")
        await press_button(tab, "Create")
        assert (await read_issued_secret(tab, "Signing secret")).startswith("whsec_")
        await press_button(tab, "Test")
        await expect(tab.get_by_text("The receiver accepted the test message.")).to_be_visible()
        await check_screen(tab, "webhooks")
        await press_button(tab, "Deliveries")
        await expect(tab.get_by_role("list", name="Deliveries")).to_contain_text("HTTP 204")
        await check_screen(tab, "deliveries")
        await tab.go_back()
        await confirm_action(tab, tab.get_by_role("listitem"), "Delete")
        await expect(tab.get_by_text("Changes are posted nowhere.")).to_be_visible()


async def test_a_curator_sees_the_services_and_retries_parked_work(open_tab, drollery, curator):
    work = {"museum": curator.museum, "consumer": "glyphs-remove", "error": "The disk is full."}
    event = {"museum": curator.museum, "page_removed": {"page": "gone"}}
    with MongoClient(
        find_service_process(drollery, "gateway").environ()["DROLLERY_MONGO_URL"]
    ) as client:
        row = {"_id": curator.museum, "event": event, "create_time": datetime.now(UTC)}
        client.drollery.parked.insert_one(work | row)
    tab = await open_admin_section(open_tab, curator, "Health")
    await expect(tab.get_by_text("Every service is ready.")).to_be_visible()
    await expect(tab.get_by_role("list", name="Parked work")).to_contain_text("The disk is full.")
    await check_screen(tab, "health")
    await press_button(tab, "Try again")
    await expect(tab.get_by_text("Nothing is parked.")).to_be_visible()
