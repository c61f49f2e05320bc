"""A second `drollery serve search`, beside an installation that these tests may damage."""

import cv2
import numpy as np
import pytest

from drollery_core.stubs.search_pb2 import FindCandidatesRequest, SearchRequest
from tests.installation import Installation, wait_until
from tests.search.replicas import (
    ReplicaClient,
    find_service_process,
    read_service_settings,
    start_search_replica,
)


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DROLLERY_SNAPSHOT_SECONDS", "0.2")
        started = Installation(tmp_path_factory.mktemp("nodes"), "--no-models")
    with started:
        yield started


@pytest.fixture(scope="module")
def database(installation):
    with installation.open_database() as database:
        yield database


@pytest.fixture
def log(tmp_path):
    return tmp_path / "node.log"


def create_noise_png(seed):
    pixels = np.random.default_rng(seed).integers(256, size=(8, 8, 3), dtype=np.uint8)
    return cv2.imencode(".png", cv2.resize(pixels, (64, 64)))[1].tobytes()


def import_document(installation, count):
    document, pages = installation.admin.import_files(
        {f"{n}.png": create_noise_png(n) for n in range(count)}
    )
    return document, [page.pictures[0].id for page in pages]


def fetch_descriptors(replica, document, picture):
    """What the node itself holds of a document, unchecked by the library."""
    query = SearchRequest(picture=picture, documents=[document])
    response = replica.call("FindCandidates", FindCandidatesRequest(query=query, include=[picture]))
    rows = np.frombuffer(response.descriptors, np.float32).reshape(-1, 49)
    return dict(zip(response.pictures, rows.tolist(), strict=True))


def wait_for_snapshot(database):
    last = database["features.outbox"].find_one(sort=[("number", -1)])["number"]
    return wait_until(lambda: database["search.snapshots"].find_one({"position": last}))


def test_a_node_starts_from_a_snapshot_catches_up_and_follows(installation, database, log):
    admin, first = installation.admin, ReplicaClient(read_service_settings(installation))
    document, (query, moved, deleted) = import_document(installation, 3)
    early = wait_for_snapshot(database)
    blob = installation.data / "blobs" / early["blob"]
    content = blob.read_bytes()
    for n in range(2):
        admin.add_pages(document, f"later-{n}.png", create_noise_png(10 + n))
        admin.wait_until_processed(document)
        wait_for_snapshot(database)
    assert not blob.exists()
    assert len(list(blob.parent.iterdir())) == 2

    # A database of its own keeps the early snapshot from being replaced.
    (installation.data / "blobs/early").write_bytes(content)
    database.client["early"]["search.snapshots"].insert_one(early | {"blob": "early"})
    with start_search_replica(installation, log, DROLLERY_DATABASE="early") as second:
        before = fetch_descriptors(second, document, query)
        assert len(before) == 5
        assert before == fetch_descriptors(first, document, query)
        assert '"source":"snapshot"' in log.read_text().replace(" ", "")

        admin.add_pages(document, "last.png", create_noise_png(20))
        box = {"x": 0, "y": 0, "width": 30, "height": 30}
        admin.request_json("PATCH", f"/pictures/{moved}", box=box)
        admin.request_json("DELETE", f"/pictures/{deleted}")

        def has_followed(replica):
            now = fetch_descriptors(replica, document, query)
            return len(now) == 5 and deleted not in now and now[moved] != before[moved]

        wait_until(lambda: has_followed(first) and has_followed(second), 30)


def test_a_damaged_snapshot_is_skipped(installation, database, log):
    document, pictures = import_document(installation, 3)
    blob = installation.data / "blobs" / wait_for_snapshot(database)["blob"]
    blob.write_bytes(blob.read_bytes()[:-100])
    with start_search_replica(installation, log) as replica:
        assert sorted(fetch_descriptors(replica, document, pictures[0])) == sorted(pictures)
    assert "the snapshot is unusable" in log.read_text()


def test_search_covers_the_whole_collection_through_a_change_of_model(installation, database, log):
    document, pictures = import_document(installation, 4)
    wait_for_snapshot(database)
    new = fetch_descriptors(
        ReplicaClient(read_service_settings(installation)), document, pictures[0]
    )
    # As things stand when a new model has described just one picture.
    descriptions = database["features.descriptions"]
    for page in descriptions.find({"pictures": {"$size": 1}}):
        (picture,) = page["pictures"]
        descriptor, *others = picture["descriptors"]
        values = (2 * np.frombuffer(descriptor["values"], np.float32)).tobytes()
        former = descriptor | {"model": "former", "values": values}
        picture["descriptors"] = [former, descriptor] if picture["id"] == pictures[0] else [former]
        picture["descriptors"] += others
        descriptions.replace_one({"_id": page["_id"]}, page)
    blob = installation.data / "blobs" / wait_for_snapshot(database)["blob"]
    blob.unlink()

    with start_search_replica(installation, log) as replica:
        old = {picture: [2 * value for value in values] for picture, values in new.items()}
        assert (
            fetch_descriptors(replica, document, pictures[0])
            == fetch_descriptors(replica, document, pictures[1])
            == old
        )
        find_service_process(installation, "features").terminate()  # The launcher starts it again.

        def has_switched():
            now = fetch_descriptors(replica, document, pictures[1])
            assert now in (old, new)
            return now == new

        wait_until(has_switched)
    for page in descriptions.find({"document": document}):
        assert "former" in [kept["model"] for kept in page["pictures"][0]["descriptors"]]
