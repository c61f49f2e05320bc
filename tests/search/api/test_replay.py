"""Old events change nothing when the search service handles them again."""

from tests.images import create_picture_files
from tests.installation import wait_until


def test_replayed_descriptions_change_no_page_and_no_hit(drollery, curator):
    document, (query, corrected, removed) = curator.import_files(create_picture_files(3))
    erased, _ = curator.import_files(create_picture_files(1, 3))
    boxes = [{"x": x, "y": 0, "width": 40, "height": 60} for x in (0, 50)]
    curator.request_json("POST", f"/pictures/{corrected.pictures[0].id}/split", boxes=boxes)
    curator.request_json("DELETE", f"/pages/{removed.id}")
    curator.delete_document(erased)
    drollery.create_member("administrator", curator.museum).request_json(
        "POST", f"/documents/{erased}/erase"
    )
    curator.wait_until_processed(document)

    def get_state(database):
        pages = list(database["library.pages"].find({"document": document}))
        return pages, curator.search(picture=query.pictures[0].id, museums=[curator.museum])

    with drollery.open_database() as database:
        wait_until(lambda: len(get_state(database)[1]) == 2, 60)
        expected = get_state(database)
        create_picture = {"museum": curator.museum, "page_described": {"$exists": True}}
        # The retry of parked work delivers an event to one consumer, here in reverse order.
        work = {"consumer": "search-report", "retrying": True, "museum": curator.museum}
        database.parked.insert_many(
            work | {"_id": f"search-report-{event['number']}", "event": event}
            for event in database["features.outbox"]
            .find(create_picture, {"_id": 0})
            .sort("number", -1)
        )
        wait_until(lambda: not database.parked.count_documents(work), 60)

        assert not database.parked.count_documents({"museum": curator.museum})
        assert get_state(database) == expected
