"""`drollery backup --keep`."""

import os
import secrets
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from drollery.launcher.data_directory import DataDirectory
from drollery.maintenance import mongo_dump
from drollery.maintenance.backup import Backup, compute_checksum, copy_blobs, open_backup
from drollery.maintenance.backup import create_backup as write_backup
from drollery.maintenance.pruning import prune_backups
from drollery_core.errors import InvalidError
from drollery_core.storage.blob_store import BlobStore
from drollery_core.storage.mongo import FORMAT_COLLECTION, FORMAT_VERSION
from tests.images import create_picture_files
from tests.installation import run_command, wait_until
from tests.recovery import create_backup


class Source:
    """A database and a blob store, whose one page has a new scan at each backup."""

    def __init__(self, database, directory, root):
        self.database, self.directory, self.root = database, directory, root
        directory.mkdir()
        database[FORMAT_COLLECTION].insert_one({"_id": "drollery", "version": FORMAT_VERSION})
        database["gateway.museums"].insert_one({"_id": database.name})

    def replace_scan(self):
        shutil.rmtree(self.directory / "documents", ignore_errors=True)
        temporary_path = self.directory / "temporary"
        temporary_path.write_text(secrets.token_hex())
        name = f"documents/museum/{secrets.token_hex(4)}/scans/{compute_checksum(temporary_path)}"
        (self.directory / name).parent.mkdir(parents=True)
        temporary_path.rename(self.directory / name)
        self.database["library.pages"].replace_one({}, {"original": name}, upsert=True)

    def create_backup(self, *, replace_scan=True):
        if replace_scan:
            self.replace_scan()
        return write_backup(self.database, BlobStore(self.directory.as_uri()), self.root)[0]


@pytest.fixture
def create_source(installation, tmp_path, monkeypatch):
    monkeypatch.setattr("os.sync", lambda: None)  # It would flush every other test's files.
    names = []

    def add_source():
        names.append(f"t{secrets.token_hex(4)}")
        return Source(client[names[-1]], tmp_path / names[-1], tmp_path / "backups")

    with mongo_dump.create_client(
        DataDirectory(installation.data).read_runtime_env()["DROLLERY_MONGO_URL"]
    ) as client:
        yield add_source
        for name in names:
            client.drop_database(name)


@pytest.fixture
def source(create_source):
    return create_source()


def list_blobs(root):
    files = (path for path in (root / "blobs").rglob("*") if path.is_file())
    return {path.relative_to(root / "blobs").as_posix() for path in files}


def list_backups(root):
    return [Backup(path) for path in sorted(root.glob("[0-9]*"))]


def assert_only_these_remain(root, expected):
    directories = {path for path in root.iterdir() if path.is_dir()}
    assert directories == {root / "blobs", *(backup.directory for backup in expected)}
    assert list_blobs(root) == {name for backup in expected for name in backup.read_blob_names()}


def test_the_command_prunes_an_erased_documents_scans_only_with_keep(installation, tmp_path):
    admin, root = installation.admin, tmp_path / "backups"
    document, _ = admin.import_files(create_picture_files(1, 70))
    first = create_backup(installation, root)
    admin.delete_document(document)
    admin.request_json("POST", f"/documents/{document}/erase")
    wait_until(lambda: not any(document in name for name in list_blobs(installation.data)))

    second = create_backup(installation, root)
    blobs_before = list_blobs(root)
    third = create_backup(installation, root, "--keep", 2)

    assert (second["pruned"], third["pruned"]) == ([], [first["backup"]])
    assert any(document in name for name in blobs_before)
    assert not any(document in str(path) for path in root.rglob("*"))
    assert_only_these_remain(root, [Backup(Path(report["backup"])) for report in (second, third)])


def test_a_count_of_zero_and_an_installations_own_directory_are_refused(installation, tmp_path):
    zero = run_command("backup", tmp_path, "--data", installation.data, "--keep", 0)
    live = run_command("backup", installation.data, "--data", installation.data, "--keep", 1)

    assert (zero.returncode, "1 or more" in zero.stderr) == (2, True)
    assert (live.returncode, "own blobs" in live.stderr) == (1, True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda backup: (backup.directory / "library.pages.bson").write_bytes(b""),
        lambda backup: (backup.directory.parent / "blobs" / backup.read_blob_names()[0]).unlink(),
    ],
)
def test_a_damaged_backup_does_not_count_as_one_to_keep(source, damage):
    oldest, intact, damaged, latest = (source.create_backup() for _ in range(4))
    damage(damaged)

    assert prune_backups(latest, 2).backups == [oldest.directory]
    assert list_backups(source.root) == [intact, damaged, latest]


def test_renamed_backups_and_another_installations_are_retained(source, create_source):
    foreign, renamed, old = (
        create_source().create_backup(),
        source.create_backup(),
        source.create_backup(),
    )
    renamed = Backup(renamed.directory.rename(source.root / "before-upgrade"))
    latest = source.create_backup()

    assert prune_backups(latest, 1).backups == [old.directory]
    assert_only_these_remain(source.root, [foreign, renamed, latest])


def test_the_new_backup_is_retained_when_the_clock_was_set_back(source):
    future = Backup(
        source.create_backup().directory.rename(source.root / "2999-01-01T000000.000000Z")
    )
    latest = source.create_backup()

    prune_backups(latest, 1)

    assert_only_these_remain(source.root, [latest, future])


def test_the_only_copy_of_a_scan_that_the_installation_lost_is_retained(source):
    (scan,) = source.create_backup().read_blob_names()
    (source.directory / scan).unlink()
    latest = source.create_backup(replace_scan=False)

    prune_backups(latest, 1)

    assert (latest.read_blob_names(), list_blobs(source.root)) == ([scan], {scan})


@pytest.mark.parametrize(
    ("file_name", "content"), [("blobs.txt", ""), ("manifest.json", '{"format": 99}')]
)
def test_nothing_is_pruned_if_a_retained_backups_blobs_are_unknown(source, file_name, content):
    expected = [source.create_backup() for _ in range(4)]
    (expected[2].directory / file_name).write_text(content)

    with pytest.raises(InvalidError, match="Nothing was pruned"):
        prune_backups(expected[-1], 2)

    assert (list_backups(source.root), len(list_blobs(source.root))) == (expected, 4)


def test_an_interruption_at_any_step_leaves_complete_backups(source, tmp_path, monkeypatch):
    names = [source.create_backup().directory.name for _ in range(3)]
    (source.root / ".unfinished-killed").mkdir()
    (source.root / "blobs" / f"{'0' * 64}#1").touch()

    def inject_interrupt(step_index, patch):
        steps = count()

        def wrap_function(function):
            def wrapper(*arguments, **options):
                if next(steps) == step_index:
                    raise KeyboardInterrupt
                return function(*arguments, **options)

            return wrapper

        for name in ("rename", "unlink", "rmdir"):
            patch.setattr(os, name, wrap_function(getattr(os, name)))

    for step_index in count():
        root = shutil.copytree(source.root, tmp_path / f"copy-{step_index}")
        latest, is_finished = Backup(root / names[-1]), False
        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            inject_interrupt(step_index, patch)
            is_finished = bool(prune_backups(latest, 1))
        for backup in list_backups(root):
            backup.verify()
            assert set(backup.read_blob_names()) <= list_blobs(root)
        prune_backups(latest, 1)
        assert_only_these_remain(root, [latest])
        if is_finished:
            break
    assert step_index > 10


def test_pruning_waits_for_a_backup_that_has_copied_blobs_but_not_listed_them(source, monkeypatch):
    first, copied, may_finish = source.create_backup(), threading.Event(), threading.Event()

    async def copy_and_pause(*arguments):
        result = await copy_blobs(*arguments)
        copied.set()
        may_finish.wait(60)
        return result

    monkeypatch.setattr("drollery.maintenance.backup.copy_blobs", copy_and_pause)
    with ThreadPoolExecutor() as pool:
        second = pool.submit(source.create_backup)
        assert copied.wait(60)
        pruning = pool.submit(prune_backups, first, 1)
        wait([pruning], timeout=0.2)
        may_finish.set()

    assert pruning.result().blob_count == 0
    prune_backups(second.result(), 1)
    assert prune_backups(first, 1).backups == []
    assert_only_these_remain(source.root, [second.result()])


def test_pruning_waits_for_a_restore(source):
    old, latest = source.create_backup(), source.create_backup()

    with ThreadPoolExecutor() as pool, open_backup(old.directory) as backup:
        pruning = pool.submit(prune_backups, latest, 1)
        wait([pruning], timeout=0.2)
        backup.verify()

    assert pruning.result().backups == [old.directory]


def test_the_manifest_states_the_format_of_the_dumped_data(source):
    source.database[FORMAT_COLLECTION].update_one({}, {"$set": {"version": 1}})

    assert source.create_backup().read_manifest()["format"] == 1
