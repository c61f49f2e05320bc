"""`drollery up`: starting, stopping and recovering."""

import os
import shutil
import signal
import socket
from urllib.parse import urlsplit

import psutil
import pytest

from drollery_core.proto.serialization import message_to_dict
from tests.images import create_picture_files, match_motifs
from tests.installation import Installation, run_command, wait_until


def summarize_pages(pages):
    return [
        (page.label, [(p.kind, message_to_dict(p.box)) for p in page.pictures]) for page in pages
    ]


def test_an_import_killed_twice_gives_the_same_pages_as_an_uninterrupted_one(
    tmp_path, drawn_book, curator
):
    scans = tmp_path / "scans"
    scans.mkdir()
    files = {f"{page.name}.jpg": page.jpeg for page in drawn_book[:6]}
    for name, content in files.items():
        (scans / name).write_bytes(content)
    _, expected_pages = curator.import_files(files, "book")

    with Installation(tmp_path / "data", scans, "--no-models") as drollery:
        port = urlsplit(drollery.url).port
        wait_until(lambda: any(d.progress.pending for d in drollery.admin.list_documents()))
        os.killpg(drollery.process.pid, signal.SIGKILL)
        drollery.process.wait()

        drollery.start(scans, "--no-models", port=port)
        wait_until(lambda: any(d.progress.ready for d in drollery.admin.list_documents()))
        orphans = drollery.list_child_processes()
        drollery.process.kill()
        drollery.process.wait()

        drollery.start(scans, "--no-models", port=port)
        (document,) = drollery.read_output_line()["documents"]
        assert summarize_pages(drollery.admin.wait_until_processed(document)) == summarize_pages(
            expected_pages
        )
        assert not any(o.is_running() and o.status() != psutil.STATUS_ZOMBIE for o in orphans)


def test_search_feedback_and_tags_work_without_models_and_survive_a_restart(tmp_path, drawn_book):
    with Installation(tmp_path / "d ü #1", "--demo", "--no-models") as drollery:
        (document,) = wait_until(lambda: list(drollery.admin.list_documents()))
        wait_until(lambda: drollery.admin.get_document(document.id).progress.ready == 12)
        query, *_ = motifs = match_motifs(drawn_book, drollery.admin.list_pages(document.id))
        session = drollery.admin.create_session(picture=query)
        relevant_id = session.hits[3].picture.id
        hits = drollery.admin.give_feedback(session.id, relevant=[relevant_id]).hits
        drollery.admin.propagate(session.id, "stag")
        assert len(motifs) >= 20

        children = drollery.list_child_processes()
        os.killpg(drollery.process.pid, signal.SIGINT)  # As Ctrl-C does.
        assert drollery.process.wait(60) == 0
        assert not any(child.is_running() for child in children)

        shutil.rmtree(drollery.data / "nats")
        mongodb_port = int((drollery.data / "secrets/mongodb-port").read_text())
        with socket.create_server(("127.0.0.1", mongodb_port)):
            drollery.start("--no-models")
        hits_after_restart = drollery.admin.give_feedback(session.id).hits
        assert [hit.picture.id for hit in hits_after_restart] == [hit.picture.id for hit in hits]
        assert drollery.admin.list_tags(relevant_id) == ["stag"]


def test_processing_continues_after_any_one_process_dies(tmp_path):
    with Installation(tmp_path, "--no-models") as drollery:
        for seed, child in enumerate(drollery.list_child_processes()):
            child.kill()
            wait_until(lambda child=child: not child.is_running())
            wait_until(drollery.admin.is_ready)

            _, (page,) = drollery.admin.import_files(create_picture_files(1, seed))
            assert len(drollery.admin.search(picture=page.pictures[0].id)) == seed


def test_a_data_directory_in_use_is_refused(drollery):
    result = run_command("up", "--data", drollery.data, "--port", 0)

    assert result.returncode == 1
    assert "is in use" in result.stderr
    assert drollery.admin.is_ready()


def test_the_error_names_a_port_in_use(drollery, tmp_path):
    port = urlsplit(drollery.url).port

    assert f"Port {port} is taken" in run_command("up", "--data", tmp_path, "--port", port).stderr


def test_missing_models_name_the_option(tmp_path):
    assert (
        "--models DIR"
        in run_command("up", "--data", tmp_path, "--port", 0, "--models", tmp_path).stderr
    )


@pytest.mark.parametrize("program", ["mongod", "nats-server"])
def test_the_error_quotes_the_log_of_a_server_that_fails_to_start(tmp_path, program):
    broken = tmp_path / program
    broken.write_text("#!/bin/sh\necho out of ink; exit 3\n")
    broken.chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}

    result = run_command("up", "--data", tmp_path / "data", "--port", 0, "--no-models", env=env)

    assert result.returncode == 1
    assert "would not start" in result.stderr
    assert "out of ink" in result.stderr
