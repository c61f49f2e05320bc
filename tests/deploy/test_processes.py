"""Each service in a process of its own, with the command and environment that is deployed."""

import json
import shutil
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from ipaddress import ip_address
from threading import Event

import httpx
import psutil
import pytest
from pymongo import MongoClient
from pymongo.errors import ConnectionFailure

from benchmarks.faults import injection, outcome, trial
from tests.deploy.cluster import Cluster
from tests.images import create_picture_files
from tests.installation import wait_until
from tests.upgrade.released_data import unpack_released_data

SETTINGS = trial.SETTINGS | {"DROLLERY_LOG_LEVEL": "debug"}


@pytest.fixture(scope="class")
def cluster(request, tmp_path_factory):
    deployment = getattr(Cluster, request.cls.deployment)
    with deployment(tmp_path_factory.mktemp("cluster"), SETTINGS) as cluster:
        yield cluster


def test_a_backup_restores_into_a_new_cluster(tmp_path):
    """It has the S3 server of `small`, and MongoDB and NATS behind TLS."""
    released = unpack_released_data(1, tmp_path / "released")
    cluster = Cluster.production(tmp_path)
    with ExitStack() as stack:
        stack.push(cluster)
        cluster.start_servers()

        result = cluster.run_command("restore", released.directory / "backups", "--json")

    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["lost"] == []


def add_picture(cluster, seed):
    document = cluster.admin.create_document("Loose", "pictures").id
    ((name, content),) = create_picture_files(1, seed).items()
    cluster.admin.add_pages(document, name, content)
    return document


def assert_searchable(cluster, document):
    (page,) = cluster.admin.wait_until_processed(document)
    assert not cluster.admin.get_document(document).progress.failed
    assert not cluster.admin.get_status().parked
    assert cluster.admin.search(picture=page.pictures[0].id)


class MainJob:
    def test_pictures_are_found_and_tagged(self, cluster, drawn_book):
        admin = cluster.admin
        _, pages = admin.import_files({page.name: page.jpeg for page in drawn_book[:2]}, "book")

        session = admin.create_session(picture=pages[0].pictures[0].id)
        chosen = session.hits[0].picture.id
        admin.give_feedback(session.id, relevant=[chosen])
        admin.propagate(session.id, "stag")

        assert admin.list_tags(chosen) == ["stag"]
        assert admin.http.get(f"{pages[0].image}/full/200,/0/default.jpg").status_code == 200

    def test_nothing_listens_beyond_loopback(self, cluster):
        running = [psutil.Process(p.process.pid) for p in cluster.pods.values() if p.is_running()]
        running += [
            psutil.Process(pod.process.pid).children()[0] for pod in cluster.list_pods("nats")
        ]
        sockets = [
            connection for process in running for connection in process.net_connections("tcp")
        ]

        assert {
            connection.laddr.ip
            for connection in sockets
            if not ip_address(connection.laddr.ip).is_loopback
        } <= {
            f"::ffff:{address}"
            for address in ["127.0.0.1", *(p.address for p in cluster.pods.values())]
        }


class TestCompose(MainJob):
    deployment = "compose"

    def test_one_id_follows_an_upload_through_grpc_and_nats(self, cluster):
        add_picture(cluster, 0)
        *_, trace = (
            e["trace"]
            for e in cluster.pods["library-0"].read_log_entries()
            if e.get("method") == "AddPages"
        )

        def list_steps():
            entries = [entry for pod in cluster.list_services() for entry in pod.read_log_entries()]
            return {
                e.get("consumer") or e.get("method") for e in entries if e.get("trace") == trace
            }

        wait_until(lambda: {"AddPages", "features-describe", "MarkSearchable"} <= list_steps())

    def test_work_waits_in_its_queue_while_the_blob_store_is_down(self, cluster):
        features, s3 = cluster.pods["features-0"], cluster.pods["s3-0"]
        assert features.stop() == 0
        document = add_picture(cluster, 1)
        (page,) = cluster.admin.list_pages(document)
        wait_until(lambda: cluster.admin.get_page(page.id).pictures)
        s3.kill()

        features.start()
        wait_until(features.is_ready)
        wait_until(
            lambda: features.get_metric("drollery_queue_length", consumer="features-describe")
        )
        wait_until(lambda: features.get_metric("drollery_outages_total") > 5, seconds=60)
        s3.start()

        assert_searchable(cluster, document)
        assert features.get_metric("drollery_event_seconds_count", outcome="done")
        assert features.get_metric("process_resident_memory_bytes")

    def test_the_bucket_has_the_rule_that_makes_writes_durable(self, cluster):
        url = f"http://{cluster.pods['s3-0'].address}:8888/etc/seaweedfs/filer.conf"

        (rule,) = httpx.get(url, trust_env=False).json()["locations"]

        assert (rule["locationPrefix"], rule["fsync"]) == ("/buckets/", True)

    def test_denied_access_to_s3_fails_a_page_visibly_until_it_is_retried(self, cluster):
        features = cluster.pods["features-0"]
        valid_env = features.env
        features.stop()
        features.env = valid_env | {"AWS_SECRET_ACCESS_KEY": "wrong"}
        features.start()
        try:
            document = add_picture(cluster, 4)
            (page,) = cluster.admin.wait_until_processed(document)
        finally:
            features.stop()
            features.env = valid_env
            features.start()

        assert "denied access (HTTP 403 SignatureDoesNotMatch)" in page.error
        (work,) = cluster.admin.request_json("GET", "/parked")["work"]
        cluster.admin.request_json("POST", f"/parked/{work['id']}/retry")
        wait_until(lambda: cluster.admin.get_document(document).progress.ready)
        wait_until(lambda: not cluster.admin.get_status().parked)

    @pytest.mark.parametrize("restored", [True, False])
    def test_work_survives_the_loss_of_nats_storage(self, cluster, tmp_path, restored):
        nats = cluster.pods["nats-0"]
        shutil.copytree(nats.data, tmp_path / "backup")
        assert_searchable(cluster, add_picture(cluster, 2))

        nats.delete_storage()
        document = add_picture(cluster, 3)
        if restored:
            shutil.copytree(tmp_path / "backup", nats.data)
        nats.start()

        assert_searchable(cluster, document)

    def test_work_under_random_kills_ends_as_an_undisturbed_run(self, cluster):
        kills = partial(injection.kill_random_pods, count=4, seed=0)

        disturbed = trial.Trial(cluster).run(kills, min_rounds=1, curators=1).outcome
        expected = trial.Trial(cluster).run(injection.inject_nothing, len(disturbed)).outcome

        assert disturbed
        assert outcome.list_differences(disturbed, expected) == []


class TestProduction(MainJob):
    deployment = "production"

    def test_mongodb_and_nats_accept_only_tls(self, cluster):
        mongodb, nats = cluster.pods["mongodb-0"], cluster.pods["nats-0"]

        client = MongoClient(mongodb.address, directConnection=True, serverSelectionTimeoutMS=500)
        with client, pytest.raises(ConnectionFailure):
            client.admin.command("ping")
        assert "only allow SSL connections" in mongodb.log.read_text()
        with socket.create_connection((nats.address, 4222)) as connection:
            assert b'"tls_required":true' in connection.makefile("rb").readline()
        with socket.create_connection((nats.address, 6222)) as connection:
            connection.settimeout(60)
            with pytest.raises(ssl.SSLCertVerificationError):
                ssl.create_default_context().wrap_socket(connection, server_hostname="nats")

    def test_adding_and_removing_replicas_fails_no_search(self, cluster):
        (page,) = cluster.admin.wait_until_processed(add_picture(cluster, 1))
        done = Event()

        def search_until_done():
            while not done.is_set():
                cluster.admin.request_json("POST", "/search", picture=page.pictures[0].id)

        with ThreadPoolExecutor() as pool:
            visitors = [pool.submit(search_until_done) for _ in range(3)]
            try:
                added = [cluster.add("search") for _ in range(2)]
                for pod in added:
                    wait_until(pod.is_ready)
                    wait_until(
                        lambda p=pod: p.get_metric("drollery_call_seconds_count"), seconds=10
                    )
                cluster.pods["search-0"].kill()
                assert added[0].stop() == 0
            finally:
                done.set()
        assert [visitor.exception() for visitor in visitors] == [None] * 3

    def test_work_continues_without_the_primary_and_one_member_of_nats(self, cluster):
        document = add_picture(cluster, 2)

        cluster.find_primary().kill()
        cluster.pods["nats-0"].kill()
        cluster.find_primary()

        assert_searchable(cluster, document)
        assert_searchable(cluster, add_picture(cluster, 3))
