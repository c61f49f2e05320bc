"""`drollery import`, `status` and `link`."""

import json
import os

from tests.images import create_picture_files
from tests.installation import run_command


def write_files(directory, files):
    directory.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (directory / name).write_bytes(content)


def test_import_groups_by_directory_reports_bad_files_and_is_idempotent(drollery, tmp_path):
    image = create_picture_files(1, 9)["9.png"]
    write_files(
        tmp_path / "Psalter", {**create_picture_files(2), ".DS_Store": b"x", "Thumbs.db": b"x"}
    )
    write_files(tmp_path / "Hours" / "vol [1]", {"torn.png": image[:900], "notes.jpg": b"no image"})
    write_files(tmp_path / "Hours" / "vol [1]", {os.fsdecode(b"caf\xe9.PNG"): image})
    (tmp_path / "Psalter" / "loop").symlink_to(tmp_path)
    command = ("import", tmp_path, "--kind", "pictures", "--data", drollery.data)

    first, second = run_command(*command), run_command(*command, "--json")

    assert first.returncode == 1
    assert first.stdout == "4 pages in 2 documents, 4 of them new. 2 files failed.\n"
    assert "notes.jpg: The file is not a JPEG" in first.stderr
    assert "torn.png: The file is cut short" in first.stderr
    report = json.loads(second.stdout)
    assert (report["pages"], report["added"], len(report["failures"])) == (4, 0, 2)
    documents = [drollery.admin.get_document(document) for document in report["documents"]]
    assert [(d.title, d.progress.ready) for d in documents] == [
        ("Hours / vol [1]", 1),
        ("Psalter", 2),
    ]


def test_status_shows_titles_as_text(drollery):
    drollery.admin.create_document("[red]\x1b[2JHours")

    text = run_command("status", "--data", drollery.data).stdout
    status = json.loads(run_command("status", "--data", drollery.data, "--json").stdout)

    assert "every service is ready" in text
    assert "[red]\ufffd[2JHours" in text
    assert all(service["ready"] for service in status["services"])


def test_link_prints_a_working_sign_in_link(drollery):
    secret = run_command("link", "--data", drollery.data).stdout.strip().partition("link=")[2]

    assert drollery.anonymous.http.post("/api/v1/sign-in", json={"link": secret}).is_success
    drollery.anonymous.http.cookies.clear()


def test_errors_say_what_to_do(drollery, tmp_path):
    assert "drollery up" in run_command("status", "--data", tmp_path).stderr
    assert "does not exist" in run_command("import", tmp_path / "none").stderr
    assert "no scans" in run_command("import", tmp_path, "--data", drollery.data).stderr
    assert "token is wrong" in run_command("status", "--url", drollery.url, "--token", "x").stderr
    assert "DROLLERY_MONGO_URL" in run_command("serve", "tags").stderr
