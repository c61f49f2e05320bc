"""What corrections and their undoing do to a book's other pages, with the classic engine."""

from datetime import UTC, datetime
from unittest.mock import Mock

import pytest

from drollery_core.messaging.outbox import Outbox
from drollery_core.rpc.clients import ServiceClients
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.records_pb2 import REGION_KIND_PICTURE
from drollery_segmentation.migrations import create_classifier_migration
from drollery_segmentation.repository import SegmentationRepository
from tests.installation import wait_until
from tests.search.replicas import read_service_settings


@pytest.fixture
def book(curator, drawn_book):
    """The id and the pages of a book whose last page is a copy of its first."""
    scans = [drawn_book[index].jpeg for index in (0, 1, 0)]
    return curator.import_files({f"{index}.jpg": scan for index, scan in enumerate(scans)}, "book")


def get_pictures(page):
    return [picture for picture in page.pictures if picture.kind == REGION_KIND_PICTURE]


def get_results(pages):
    return [(list(page.pictures), list(page.text), page.certainty) for page in pages]


def delete_pictures(curator, page):
    curator.request_json(
        "POST", f"/pages/{page.id}/corrections", deletes=[item.id for item in get_pictures(page)]
    )


def undo_correction(curator, document, page):
    curator.request_json("POST", f"/pages/{page.id}/undo")
    return curator.wait_until_processed(document)


def get_outcome(curator, document):
    return curator.request_json("GET", f"/documents/{document}/classifier")["outcome"]


def replay_events(database, museum, service, fact, consumer):
    """Deliver all of a museum's events of one type to `consumer` again, as retried parked work."""
    work = {"consumer": consumer, "retrying": True, "museum": museum}
    query = {"museum": museum, fact: {"$exists": True}}
    database.parked.insert_many(
        work | {"_id": f"{consumer}-replay-{event['number']}", "event": event}
        for event in database[f"{service}.outbox"].find(query, {"_id": 0})
    )


def wait_until_replayed(database, museum):
    wait_until(lambda: not database.parked.count_documents({"museum": museum, "retrying": True}))
    assert not database.parked.count_documents({"museum": museum, "_id": {"$regex": "replay"}})


def test_each_undo_restores_the_other_pages_with_their_ids(curator, book):
    document, original = book
    delete_pictures(curator, original[0])
    after_deletion = curator.wait_until_processed(document)
    assert get_outcome(curator, document) == "adopted"
    assert len(get_pictures(after_deletion[2])) < len(get_pictures(original[2]))

    curator.request_json("POST", f"/pages/{original[1].id}/review")
    assert curator.wait_until_processed(document)[2] == after_deletion[2]
    assert get_outcome(curator, document) == "unchanged"

    curator.request_json("POST", f"/pages/{original[0].id}/review")
    curator.wait_until_processed(document)
    assert (
        get_results(undo_correction(curator, document, original[0]))[2]
        == (get_results(after_deletion)[2])
    )

    undo_correction(curator, document, original[0])
    assert get_outcome(curator, document) == "restored"
    # This page was reviewed, and so not redone, when the deletion was undone.
    assert get_results(undo_correction(curator, document, original[1])) == get_results(original)


def test_replay_changes_nothing_and_erasure_leaves_nothing(drollery, curator, book):
    document, pages = book
    delete_pictures(curator, pages[0])
    curator.wait_until_processed(document)

    def read_state():
        return [
            list(database[name].find({"$or": [{"_id": document}, {"document": document}]}))
            for name in (
                "segmentation.classifiers",
                "segmentation.layouts",
                "library.documents",
                "library.pages",
            )
        ]

    def assert_replay_changes_nothing():
        expected = read_state()
        for delivery in (
            ("library", "page_queued", "segmentation-segment"),
            ("library", "document_corrected", "segmentation-learn"),
            ("segmentation", "corrections_learnt", "library-redo"),
        ):
            replay_events(database, curator.museum, *delivery)
        wait_until_replayed(database, curator.museum)
        assert read_state() == expected

    with drollery.open_database() as database:
        assert all(read_state())
        assert_replay_changes_nothing()

        curator.delete_document(document)
        drollery.create_member("administrator", curator.museum).request_json(
            "POST", f"/documents/{document}/erase"
        )
        wait_until(lambda: list(map(len, read_state())) == [0, 0, 1, 0], 60)
        assert_replay_changes_nothing()


def test_a_page_being_redone_awaits_review_and_fails_only_once_per_failure(
    drollery, curator, drawn_book
):
    document, (page,) = curator.import_files({"1.jpg": drawn_book[0].jpeg}, "book")
    common = {"museum": curator.museum}
    failure = {"page": page.id, "error": "Out of memory."}

    def mark_pending():
        pending = {"$set": {"segmented": False, "state": "pending"}}
        database["library.pages"].update_one({"_id": page.id}, pending)

    def deliver_failure():
        event = common | {"work_parked": failure}
        work = {"_id": f"replay-{page.id}", "consumer": "library-fail", "retrying": True}
        database.parked.insert_one(common | work | {"event": event})
        wait_until_replayed(database, curator.museum)
        return curator.request_json("GET", f"/pages/{page.id}")["state"]

    with drollery.open_database() as database:
        mark_pending()
        assert [item.id for item in curator.list_pages(document, "to-review")] == [page.id]

        parked = {"_id": page.id, "consumer": "test", "create_time": datetime.now(UTC)}
        database.parked.insert_one(common | failure | parked)
        assert deliver_failure() == "failed"
        mark_pending()
        assert deliver_failure() == "pending"
        database.parked.delete_one({"_id": page.id})


async def test_the_migration_repairs_a_harmful_classifier_and_drops_an_erased_one(
    drollery, curator, book
):
    document, pages = book
    curator.request_json("POST", f"/pages/{pages[0].id}/review")
    curator.wait_until_processed(document)
    erased = curator.create_document("Erased", "book").id
    curator.delete_document(erased)
    drollery.create_member("administrator", curator.museum).request_json(
        "POST", f"/documents/{erased}/erase"
    )

    with drollery.open_database() as database:
        # Format 1 adopted a classifier for that review, which removed another page's regions.
        classifiers = database["segmentation.classifiers"]
        classifiers.update_one(
            {"_id": document},
            {"$set": {"revision": 1, "adaptation": b"harmful"}, "$unset": {"history": 1}},
        )
        database["segmentation.layouts"].delete_many({"document": document})
        database["library.documents"].update_one(
            {"_id": document}, {"$set": {"learning.classifier": 1}}
        )
        database["library.pages"].update_one({"_id": pages[1].id}, {"$set": {"pictures": []}})
        classifiers.insert_one({"_id": erased, "revision": 1})

        settings = read_service_settings(drollery)
        mongo, clients = MongoDatabase(settings, "segmentation"), ServiceClients(settings)
        repository = SegmentationRepository(Mock(database=mongo, clients=clients), model="")
        migration = create_classifier_migration(repository, Outbox(mongo, Mock(), "segmentation"))
        await mongo.run_transaction(lambda: migration.migrate_batch(""))
        await clients.close()
        mongo.close()

        assert not classifiers.count_documents({"_id": erased})
    wait_until(lambda: curator.get_document(document).learning.classifier == 2)
    restored = curator.wait_until_processed(document)[1]
    assert [p.box for p in restored.pictures] == [p.box for p in pages[1].pictures] != []
