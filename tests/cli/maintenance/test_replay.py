"""Every consumer is idempotent: replaying the whole stream on the final state changes nothing."""

import pytest

from tests.differences import assert_no_differences
from tests.history import capture_replies, create_box, create_history
from tests.installation import Installation, wait_until
from tests.recovery import list_consumers, read_rows, replay_events, wait_until_drained


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    """Not shared, since all of its rows are compared."""
    with Installation(tmp_path_factory.mktemp("replay"), "--no-models") as started:
        yield started


@pytest.fixture(scope="module")
def history(installation):
    history = create_history(installation)
    curator, ids = history.get_member(installation, "ada"), history.ids
    undo_merge_and_split(curator, ids)
    retry_failed_event(installation, curator, ids)
    rebuild_descriptors(installation, ids)
    with installation.open_database() as database:
        # Only the networks make such a row. This page was removed, and then restored.
        database["features.blocks"].insert_one({"_id": ids["print page 5"], "blob": "blocks"})
    wait_until_drained(installation)
    return history


def undo_merge_and_split(curator, ids):
    page = ids["print page 2"]
    first, second = (
        curator.request_json("POST", f"/pages/{page}/pictures", box=create_box(x, 4, 30, 30))[
            "pictures"
        ][0]
        for x in (4, 50)
    )
    curator.add_tags(second, "fox")
    curator.request_json("POST", f"/pictures/{first}/merge", others=[second])
    curator.request_json("POST", f"/pages/{page}/undo")
    boxes = [create_box(50, 4, 15, 30), create_box(65, 4, 15, 30)]
    curator.request_json("POST", f"/pictures/{second}/split", boxes=boxes)
    curator.request_json("POST", f"/pages/{page}/undo")
    curator.request_json("POST", f"/pictures/{second}/notes", text="Written after the undo")
    curator.request_json("POST", f"/pictures/{second}/commentary", text="A fox preaches.")
    curator.request_json("POST", f"/pictures/{first}/merge", others=[ids["print 2"]])


def retry_failed_event(installation, curator, ids):
    page = ids["print page 1"]
    with installation.open_database() as database:
        name = database["library.pages"].find_one({"_id": page})["pyramid"]
    pyramid = installation.data / "blobs" / name
    hidden = pyramid.rename(installation.data / "hidden")
    curator.request_json("POST", f"/pages/{page}/pictures", box=create_box(4, 4, 30, 30))
    (work,) = wait_until(lambda: curator.request_json("GET", "/parked")["work"])
    wait_until(lambda: curator.get_document(ids["prints"]).progress.failed)
    hidden.rename(pyramid)
    curator.request_json("POST", f"/parked/{work['id']}/retry")
    wait_until(lambda: not curator.request_json("GET", "/parked")["work"])


def rebuild_descriptors(installation, ids):
    """Restart the features service on a description that lacks its models' descriptors."""
    with installation.open_database() as database:
        update = {"$set": {"pictures.0.descriptors": []}}
        database["features.descriptions"].update_one({"_id": ids["print page 3"]}, update)
        (workers,) = (
            child for child in installation.list_child_processes() if "features" in child.cmdline()
        )
        workers.terminate()
        outdated = {"description_outdated": {"$exists": True}}
        wait_until(lambda: database["features.outbox"].find_one(outdated))
    wait_until(installation.admin.is_ready)


@pytest.mark.usefixtures("history")
def test_the_history_has_an_event_for_every_consumer(installation):
    outboxes = (rows for name, rows in read_rows(installation).items() if name.endswith(".outbox"))
    event_types = {field for rows in outboxes for row in rows.values() for field in row}
    consumers = list_consumers(installation)

    assert {"library-read", "features-describe", "tags-pages"} <= {c.name for c in consumers}
    assert [consumer for consumer in consumers if consumer.fact not in event_types] == []


def test_replaying_the_whole_stream_changes_no_row_blob_or_reply(installation, history):
    def capture_state():
        blobs = sorted(map(str, installation.data.glob("blobs/documents/**")))
        replies = capture_replies(installation, history)
        return {"replies": replies, "blobs": blobs, "rows": read_rows(installation)}

    expected = capture_state()

    replay_events(installation)

    assert_no_differences(expected, capture_state())
