"""`drollery backup` and `drollery restore`."""

import json
import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import bson
import pytest

from drollery.launcher.data_directory import DataDirectory
from drollery.maintenance import mongo_dump
from tests.images import create_picture_files
from tests.installation import PASSWORD, Installation, Member, run_command, wait_until


def run_backup(installation, directory):
    result = run_command("backup", directory, "--data", installation.data, "--json")
    assert result.stdout, result.stderr
    return result.returncode, json.loads(result.stdout)


def read_database(installation):
    with installation.open_database() as database:
        names = [n for n in database.list_collection_names() if not n.endswith("snapshots")]
        # Each start creates a sign-in link.
        row_filter = {"purpose": {"$ne": "link"}}
        return {n: rows for n in names if (rows := list(database[n].find(row_filter).sort("_id")))}


def read_blobs(data):
    files = (path for path in (data / "blobs/documents").rglob("*") if path.is_file())
    return {path.relative_to(data): path.read_bytes() for path in files}


def capture_responses(member, document, picture, session):
    paths = [f"/documents/{document}/pages", f"/pictures/{picture}/tags", f"/sessions/{session}"]
    replies = [
        member.request_json("GET", path) for path in [*paths, "/documents", "/changes", "/notes"]
    ]
    replies.append(member.request_json("POST", "/search", picture=picture))
    return json.dumps(replies).replace(member.url, "")


def test_a_restored_installation_is_the_one_that_was_backed_up(installation, tmp_path, drawn_book):
    curator = installation.create_member()
    document, pages = curator.import_files({p.name: p.jpeg for p in drawn_book[:2]}, "book")
    curator.import_files(create_picture_files(4))
    box = {"x": 10, "y": 10, "width": 90, "height": 90}
    (picture,) = curator.request_json("POST", f"/pages/{pages[0].id}/pictures", box=box)["pictures"]
    curator.wait_until_processed(document)
    session = curator.create_session(picture=picture)
    curator.give_feedback(session.id, [session.hits[1].picture.id])
    curator.propagate(session.id, "hart")
    curator.request_json("POST", f"/pictures/{picture}/notes", text="Compare the border.")
    before = capture_responses(curator, document, picture, session.id)
    rows, blobs = read_database(installation), read_blobs(installation.data)

    assert run_backup(installation, tmp_path / "backups")[0] == 0
    curator.add_tags(picture, "too late")
    restored = run_command("restore", tmp_path / "backups", "--data", tmp_path / "new")

    assert restored.returncode == 0, restored.stderr
    with Installation(tmp_path / "new", "--no-models") as new:
        assert (read_database(new), read_blobs(new.data)) == (rows, blobs)
        account = {"username": curator.username, "password": PASSWORD}
        restored_member = Member(
            new.url, new.anonymous.request_json("POST", "/sign-in", **account)["token"]
        )
        assert capture_responses(restored_member, document, picture, session.id) == before
        assert restored_member.import_files(create_picture_files(1, 50))[1][0].pictures
        assert (
            "is running" in run_command("restore", tmp_path / "backups", "--data", new.data).stderr
        )
    assert "--replace" in run_command("restore", tmp_path / "backups", "--data", new.data).stderr


def test_a_dump_is_consistent_during_concurrent_transactions(installation, tmp_path):
    url = DataDirectory(installation.data).read_runtime_env()["DROLLERY_MONGO_URL"]
    stop, transfers, rng = threading.Event(), [], random.Random(0)
    with mongo_dump.create_client(url) as client:
        bank = client["bank"]
        for side in ("left", "right"):
            bank[side].insert_many({"_id": n, "sum": 0, "pad": "x" * 2000} for n in range(3000))

        def run_transfer(session):
            bank.left.update_one(
                {"_id": rng.randrange(3000)}, {"$inc": {"sum": -1}}, session=session
            )
            bank.right.delete_one({"sum": 0}, session=session)
            bank.right.insert_one({"sum": 1}, session=session)

        def run_transfers():
            with client.start_session() as session:
                while not stop.is_set():
                    transfers.append(session.with_transaction(run_transfer))

        bank.create_collection("format")
        with ThreadPoolExecutor() as pool:
            pool.submit(run_transfers)
            try:
                wait_until(lambda: transfers)
                mongo_dump.dump_database(bank, tmp_path)
            finally:
                stop.set()
        client.drop_database(bank)

    left, right = (
        bson.decode_all((tmp_path / f"{s}.bson").read_bytes()) for s in ("left", "right")
    )
    assert (len(left), len(right)) == (3000, 3000)
    assert -sum(row["sum"] for row in left) == sum(row["sum"] for row in right) > 0


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda backup: (backup / "library.pages.bson").write_bytes(b""), "library.pages.bson"),
        (lambda backup: (backup / "format.bson").unlink(), "format.bson"),
        (lambda backup: (backup / "manifest.json").write_text('{"format": 99}'), "format 99"),
        (lambda backup: (backup / "manifest.json").unlink(), "no backup"),
    ],
)
def test_a_damaged_backup_is_refused_before_anything_is_written(backups, tmp_path, damage, cause):
    shutil.copytree(backups, tmp_path / "copy")
    damage(*(tmp_path / "copy").glob("2*"))

    result = run_command("restore", tmp_path / "copy", "--data", tmp_path / "new")

    assert (result.returncode, cause in result.stderr) == (1, True)
    assert not (tmp_path / "new").exists()


@pytest.fixture(scope="module")
def backups(installation, tmp_path_factory):
    installation.admin.import_files(create_picture_files(1))
    run_backup(installation, directory := tmp_path_factory.mktemp("backups"))
    return directory


def test_a_damaged_blob_is_reported_and_never_overwrites_an_intact_copy(installation, tmp_path):
    document, _ = installation.admin.import_files(create_picture_files(1, 60))
    run_backup(installation, tmp_path / "earlier")
    blob = next((installation.data / "blobs").glob(f"documents/*/{document}/scans/*"))
    name, content = str(blob.relative_to(installation.data / "blobs")), blob.read_bytes()
    blob.write_bytes(content[:-1])

    status, report = run_backup(installation, tmp_path / "fresh")
    run_backup(installation, tmp_path / "earlier")
    blob.write_bytes(content)

    assert (status, report["damaged"]) == (1, [name])
    assert (tmp_path / "earlier/blobs" / name).read_bytes() == content
