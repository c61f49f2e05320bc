"""Format 1 stored a commentary's words as tags. They become keywords."""

from pymongo import MongoClient

from drollery_core.storage import migrations
from drollery_core.storage.mongo import MongoDatabase
from drollery_core.stubs.changes_pb2 import Change
from drollery_core.stubs.outline_pb2 import OutlinePart, PageOutline
from drollery_core.stubs.records_pb2 import Document
from drollery_tags.domain.hierarchy import Hierarchy
from drollery_tags.domain.projection import TagProjection
from drollery_tags.keyword_migration import create_keyword_migrations
from drollery_tags.presenters import get_node_tags, list_pending_keywords
from tests.core.conftest import data_directory, settings  # noqa: F401

WORDS = ["cub", "lion", "bear", "day", "angelo"]
FORMAT_1_ROWS = [
    {
        "action": "comment",
        "commented": ["p1"],
        "coined": [{"tag": f"id-{word}", "name": word} for word in WORDS],
        "steps": [{"tags": [f"id-{word}" for word in WORDS], "places": ["p1"]}],
    },
    {
        "action": "comment",
        "commented": ["p2"],
        "steps": [{"tags": ["id-cub", "id-bear"], "places": ["p2"]}],
    },
    {"action": "tag", "pages": ["p1"], "steps": [{"tags": ["id-lion"], "places": ["p1"]}]},
    {
        "action": "untag",
        "pages": ["p1"],
        "steps": [{"tags": ["id-bear"], "places": ["p1"], "absent": True}],
    },
    {"action": "delete-tag", "edits": [{"tag": "id-day", "deleted": True}]},
    {"action": "update-tag", "edits": [{"tag": "id-angelo", "name": "angel"}]},
]


async def test_words_become_keywords_and_curated_tags_stay(settings, monkeypatch):  # noqa: F811
    monkeypatch.setattr(migrations, "BATCH_SIZE", 1)
    with MongoClient(settings.mongo_url.get_secret_value()) as client:
        client[settings.database]["keywords.journal"].insert_many(
            {"_id": str(n), "number": n, "revision": n, "museum": "m", "undone": False, **row}
            for n, row in enumerate(FORMAT_1_ROWS, 1)
        )
    store = MongoDatabase(settings, "keywords")
    changes = store.get_collection("journal", Change)

    for index in range(2):  # Each has a new converter, as after a restart.
        await migrations.run_migrations(store, [create_keyword_migrations(changes)[index]])

    projection, pages = (
        TagProjection(Hierarchy()),
        [PageOutline(id=p, document="d") for p in ("p1", "p2")],
    )
    projection.hierarchy.apply(OutlinePart(documents=[Document(id="d", museum="m")], pages=pages))
    for change in await changes.find({}, order=["revision"]):
        projection.apply(change)
    projection.rebuild_dirty_entries()
    store.close()
    first, second = (projection.hierarchy.nodes[page.id] for page in pages)
    assert [[tag.name for tag in get_node_tags(projection, page)] for page in (first, second)] == [
        ["lion"],
        [],
    ]
    assert [each.name for each in list_pending_keywords(projection, first)] == ["cub", "angel"]
    assert [each.name for each in list_pending_keywords(projection, second)] == ["cub", "bear"]
    assert sorted(projection.get_vocabulary("m").tags) == ["angel", "lion"]
    assert projection.get_vocabulary("m").find("angelo").name == "angel"
    assert projection.revision == len(FORMAT_1_ROWS) + 2, "the change feed must resend both pages"
