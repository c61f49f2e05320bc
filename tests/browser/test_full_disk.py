"""A full disk, through HTTP, the command and the web app. The free space is simulated."""

import io
import os
from pathlib import Path

import pytest
from PIL import Image
from playwright.async_api import expect

from drollery_core.storage.disk_space import MEGABYTE, RESERVE_MEGABYTES
from tests.browser.screens import check_screen
from tests.images import create_picture_files, create_zip
from tests.installation import Installation, run_command, wait_until

AMPLE_MEGABYTES = 100_000
SHORTAGE_TITLE = "The server is out of disk space"


class SimulatedDisk:
    def __init__(self, path):
        self.path = path
        self.set_free(AMPLE_MEGABYTES)

    def set_free(self, megabytes):
        draft = self.path.with_suffix(".draft")
        draft.write_text(str(megabytes * MEGABYTE))
        draft.replace(self.path)


@pytest.fixture(scope="module")
def simulated_disk(tmp_path_factory):
    return SimulatedDisk(tmp_path_factory.mktemp("disk") / "free")


@pytest.fixture(scope="module")
def drollery(tmp_path_factory, simulated_disk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIMULATED_FREE_BYTES", str(simulated_disk.path))
        patch.setenv("PYTHONPATH", str(Path(__file__).parent / "simulated_disk"), os.pathsep)
        installation = Installation(tmp_path_factory.mktemp("data"), "--no-models")
    with installation:
        yield installation


@pytest.fixture
def disk(simulated_disk):
    yield simulated_disk
    simulated_disk.set_free(AMPLE_MEGABYTES)


def post_file(member, path, name, content):
    return member.http.post(f"/api/v1{path}", files={"file": (name, content)})


def create_blank_png(side):
    content = io.BytesIO()
    Image.new("L", (side, side), 200).save(content, "PNG")
    return content.getvalue()


def test_uploads_are_refused_and_everything_else_works(drollery, curator, disk, tmp_path):
    document, (page,) = curator.import_files(create_picture_files(1))
    ((name, content),) = create_picture_files(1, 1).items()
    (tmp_path / name).write_bytes(content)
    pages_path = f"/documents/{document}/pages"

    disk.set_free(RESERVE_MEGABYTES - 1)

    for path in (pages_path, "/uploads", "/catalogues", "/annotations"):
        response = post_file(curator, path, name, content)
        assert (response.status_code, response.headers["Retry-After"]) == (507, "30"), path
        assert f"is full: {RESERVE_MEGABYTES - 1} MB is free" in response.json()["detail"]
    readiness = drollery.anonymous.http.get("/readyz")
    assert readiness.status_code == 200
    assert "uploads are refused" in readiness.json()["warning"]
    for command in (["status"], ["import", tmp_path]):
        result = run_command(*command, "--data", drollery.data)
        assert result.returncode == 1
        assert "is full" in result.stdout + result.stderr
    assert curator.http.get(f"{page.image}/full/max/0/default.jpg").status_code == 200
    curator.request_json("POST", f"/pictures/{page.pictures[0].id}/tags", tags=["stag"])

    disk.set_free(AMPLE_MEGABYTES)

    assert post_file(curator, pages_path, name, content).status_code == 200
    assert drollery.anonymous.http.get("/readyz").json() == {}
    assert len(curator.wait_until_processed(document)) == 2


def test_a_file_or_a_zip_member_that_would_use_the_reserve_is_refused(curator, disk):
    document = curator.create_document("Large", "pictures").id
    disk.set_free(RESERVE_MEGABYTES + 1)
    large = create_blank_png(8) + bytes(3 * MEGABYTE)

    for name, content in {
        "a.png": large,
        "a.zip": create_zip({"a.txt": bytes(3 * MEGABYTE)}),
    }.items():
        response = post_file(curator, f"/documents/{document}/pages", name, content)
        assert response.status_code == 507, response.text

    assert list(curator.list_pages(document)) == []


async def test_a_page_waits_visibly_for_space_for_its_pyramid(open_tab, curator, disk):
    document = curator.create_document("Waiting", "pictures").id
    disk.set_free(RESERVE_MEGABYTES + 1)
    curator.add_pages(document, "blank.png", create_blank_png(1000))

    assert "is full" in wait_until(lambda: curator.get_status().storage_shortage, 60)
    tab = await open_tab(curator.create_sign_in_link())
    await tab.goto(f"{curator.url}/#/documents/{document}")
    notice = tab.get_by_role("region", name=SHORTAGE_TITLE)
    await expect(notice).to_contain_text("imports wait until")

    disk.set_free(AMPLE_MEGABYTES)

    curator.wait_until_processed(document)
    assert curator.get_document(document).progress.ready == 1
    assert curator.get_status().storage_shortage == ""
    await expect(notice).to_have_count(0)


async def test_the_upload_queue_pauses_and_resumes(open_tab, curator, disk, console):
    document = curator.create_document("Paused", "pictures").id
    files = [
        {"name": name, "mimeType": "image/png", "buffer": content}
        for name, content in create_picture_files(2).items()
    ]
    tab = await open_tab(curator.create_sign_in_link())
    await tab.goto(f"{curator.url}/#/documents/{document}")
    notice = tab.get_by_role("region", name=SHORTAGE_TITLE)
    disk.set_free(RESERVE_MEGABYTES - 1)

    async with tab.expect_file_chooser() as chooser:
        await tab.get_by_role("button", name="Add files").click()
    await (await chooser.value).set_files(files)
    await expect(notice).to_contain_text("Sending is paused")
    await check_screen(tab, "upload-paused")

    await notice.get_by_role("button", name="Stop sending").click()
    refusals = tab.get_by_role("region", name="2 files could not be added")
    await expect(refusals).to_contain_text("out of disk space")
    await refusals.get_by_role("button", name="Try again").click()
    await expect(notice).to_be_visible()

    await tab.goto(f"{curator.url}/#/administration/health")
    disks = tab.get_by_role("list", name="Disk space").get_by_role("listitem")
    await expect(disks.filter(has_text="Scans")).to_contain_text("Full")
    await check_screen(tab, "health-disk-full")

    disk.set_free(AMPLE_MEGABYTES)

    await expect(notice).to_have_count(0)
    wait_until(lambda: curator.get_document(document).progress.ready == 2)
    assert all("507" in message for message in console)
    console.clear()
