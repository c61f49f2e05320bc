"""The data directory and the backup of the first release open without loss.

The tests share one installation for each, and those that change it come last.
"""

from dataclasses import dataclass
from pathlib import Path

import pytest

from drollery_core.storage.mongo import FORMAT_VERSION
from tests.catalog.importing.institution import upload_catalogue, wait_for_job
from tests.differences import assert_no_differences
from tests.history import ERASED_TEXTS, TABLE, History, create_box, fetch_reply
from tests.images import create_picture_files
from tests.installation import PASSWORD, Installation, run_command
from tests.recovery import (
    create_backup,
    read_rows,
    replay_events,
    search_backup,
    wait_until_drained,
)
from tests.upgrade.format_1_changes import apply_intended_changes
from tests.upgrade.released_data import unpack_released_data


@dataclass
class Upgraded:
    installation: Installation
    history: History
    expected_replies: dict

    def fetch_replies(self):
        return {
            request: fetch_reply(self.installation, self.history, request)
            for request in self.expected_replies
        }

    def get_member(self, name):
        return self.history.get_member(self.installation, name)


@pytest.fixture(scope="module", params=["backup", "data directory"])
def upgraded(request, tmp_path_factory):
    released = unpack_released_data(1, tmp_path_factory.mktemp("format-1"))
    if request.param == "backup":
        data_directory = released.restore_data_directory()
    else:
        data_directory = released.prepare_data_directory()
    with Installation(data_directory, "--no-models") as installation:
        wait_until_drained(installation)
        expected_replies = apply_intended_changes(released.replies, released.history.ids)
        yield Upgraded(installation, released.history, expected_replies)


@pytest.fixture
def ids(upgraded):
    return upgraded.history.ids


@pytest.fixture
def ada(upgraded):
    return upgraded.get_member("ada")


def test_every_reply_is_the_one_that_the_release_gave(upgraded):
    replies = upgraded.fetch_replies()

    assert_no_differences(upgraded.expected_replies, replies, allow_new_fields=True)
    assert read_rows(upgraded.installation)["format"]["drollery"]["version"] == FORMAT_VERSION


@pytest.mark.parametrize("upgraded", ["backup"], indirect=True)
def test_replaying_the_events_changes_nothing(upgraded):
    rows, replies = read_rows(upgraded.installation), upgraded.fetch_replies()

    replay_events(upgraded.installation)

    assert_no_differences(rows, read_rows(upgraded.installation))
    assert_no_differences(replies, upgraded.fetch_replies())


def test_a_new_backup_holds_nothing_of_the_document_that_the_release_erased(
    upgraded, ids, tmp_path
):
    backup = Path(create_backup(upgraded.installation, tmp_path)["backup"])
    glyph_page = read_rows(upgraded.installation)["glyphs.pages"][ids["erased page"]]

    assert search_backup(backup, ERASED_TEXTS.values()) == []
    assert (glyph_page["drawn"], glyph_page["rejected"]) == ([], [])


def test_the_blobs_and_indexes_agree_with_the_database(upgraded, ada, ids):
    result = run_command("doctor", "--data", upgraded.installation.data)
    hits = ada.search(picture=ids["print 1"], documents=[ids["prints"]], likeness="colour")
    glyphs = ada.request_json("GET", f"/pages/{ids['script page']}/glyphs")["glyphs"]
    query = {"page": ids["script page"], "boxes": [glyphs[1]["box"]]}

    assert result.returncode == 0, result.stdout + result.stderr
    assert {ids["print 2"], ids["print 5"], ids["part 1"]} <= {hit.picture.id for hit in hits}
    assert len(ada.request_json("POST", "/glyphs/search", **query)["hits"]) >= 3


def test_passwords_the_key_and_the_invitation_still_work(upgraded, ids):
    anonymous, key = upgraded.installation.anonymous, upgraded.get_member("key")

    statuses = {
        name: anonymous.http.post(
            "/api/v1/sign-in", json={"username": username, "password": PASSWORD}
        ).status_code
        for name, username in upgraded.history.usernames.items()
    }
    invited = {"invitation": ids["invitation"], "username": "carla", "password": PASSWORD}

    assert statuses == dict.fromkeys(statuses, 200) | {"withdrawn": 401}
    assert key.get_document(ids["prints"]).title == "Loose prints"
    assert key.http.delete(f"/api/v1/documents/{ids['prints']}").status_code == 403
    assert anonymous.request_json("POST", "/join", **invited)["account"]["museum"] == ids["museum"]


def test_a_correction_and_a_tag_change_of_the_release_can_be_undone(ada, ids):
    page = ada.request_json("POST", f"/pages/{ids['page 3']}/undo")["page"]
    ada.undo_change(ids["undoable change"])

    assert ids["undoable"] not in [picture["id"] for picture in page["pictures"]]
    assert ada.request_json("GET", "/pictures", tags="woodcut")["pictures"] == []


def test_the_removed_page_and_the_deleted_document_can_be_restored(ada, ids):
    ada.request_json("POST", f"/pages/{ids['print page 6']}/restore")
    ada.request_json("POST", f"/documents/{ids['deleted']}/restore")
    ada.wait_until_processed(ids["prints"])

    path = f"/pictures/{ids['deleted picture']}"
    assert (ada.list_tags(ids["print 6"]), ada.list_tags(ids["deleted picture"])) == (
        ["owl"],
        ["peacock"],
    )
    assert ada.request_json("GET", f"{path}/commentary")["text"] == "A peacock."
    assert ada.request_json("GET", f"{path}/notes")["notes"][0]["text"] == "In the deleted album"


def test_new_pages_corrections_and_tags_join_the_old_ones(ada, ids):
    _, (page,) = ada.import_files(create_picture_files(1, 30))
    box = create_box(100, 300, 60, 60)
    (drawn,) = ada.request_json("POST", f"/pages/{ids['page 1']}/pictures", box=box)["pictures"]
    ada.wait_until_processed(ids["book"])

    ada.add_tags_to_pictures([page.pictures[0].id, drawn], "hound")

    tagged = {
        picture["id"] for picture in ada.request_json("GET", "/pictures", tags="hound")["pictures"]
    }
    assert tagged == {page.pictures[0].id, drawn, ids["survivor"]}
    assert page.pictures[0].id in [hit.picture.id for hit in ada.search(picture=drawn, limit=100)]


def test_importing_the_table_again_keeps_the_title_that_a_curator_gave(ada, ids):
    document_count = len(list(ada.list_documents()))

    wait_for_job(ada, ada.request_json("POST", "/imports", file=upload_catalogue(ada, TABLE))["id"])

    assert ada.get_document(ids["stag print"]).title == "Stag in a forest"
    assert len(list(ada.list_documents())) == document_count
