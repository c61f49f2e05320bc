"""Runs `drollery up` as a user would."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import psutil
from pymongo import MongoClient

from drollery.client import Client
from drollery.launcher.data_directory import DataDirectory

COMMAND = [sys.executable, "-m", "drollery"]
PASSWORD = "correct horse battery"
MOCK_SERVERS = {"DROLLERY_ALLOWED_NETWORKS": "127.0.0.1/32", "DROLLERY_HOST_PAUSE_SECONDS": "0"}


def run_command(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def wait_until(condition, seconds=600):
    """Poll `condition`, and return its first true value. Fail after `seconds`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out waiting for the condition"
        time.sleep(0.05)
    return value


class Member(Client):
    """A client that can also send raw requests, through `http`."""

    def __init__(self, url, token=None, username=""):
        super().__init__(url, token)
        self.username = username
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False)

    def request_json(self, verb, path, **body):
        """Send a request under /api/v1, require status 200, and return the JSON body."""
        content = {"params" if verb in ("GET", "DELETE") else "json": body}
        response = self.http.request(verb, f"/api/v1{path}", **content)
        assert response.status_code == 200, response.text
        return response.json()

    def wait_until_processed(self, document):
        """Wait until no page is pending and retraining has finished. Return the pages."""

        def is_processed():
            current = self.get_document(document)
            return (
                not current.progress.pending
                and current.learning.learnt == current.learning.corrections
            )

        wait_until(is_processed)
        return list(self.list_pages(document))

    def import_files(self, files, kind="pictures", title="Test"):
        """Create a document from `files`, names to contents. Return its id and its pages."""
        document = self.create_document(title, kind).id
        for name, content in files.items():
            self.add_pages(document, name, content)
        return document, self.wait_until_processed(document)


class Installation:
    def __init__(self, data, *arguments):
        self.data = data
        self.token = secrets.token_hex(16)
        self.start(*arguments)

    def start(self, *arguments, port=0):
        options = ["--data", self.data, "--port", port, "--no-browser", "--json", *arguments]
        self.process = subprocess.Popen(
            [*COMMAND, "up", *map(str, options)],
            env=os.environ | MOCK_SERVERS | {"DROLLERY_ADMIN_TOKEN": self.token},
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        announcement = self.read_output_line()
        self.url, self.link = announcement["url"], announcement["link"]
        self.admin = Member(self.url, self.token, "admin")
        self.anonymous = Member(self.url)

    def read_output_line(self):
        line = self.process.stdout.readline()
        assert line, "`drollery up` ended"
        return json.loads(line)

    @contextmanager
    def open_database(self):
        with MongoClient(
            DataDirectory(self.data).read_runtime_env()["DROLLERY_MONGO_URL"]
        ) as client:
            yield client["drollery"]

    def list_child_processes(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def create_museum(self):
        return self.admin.request_json("POST", "/museums", name="Another museum")["id"]

    def create_member(self, role="curator", museum=None):
        """Create an account in `museum`, or in a new museum, and return its client."""
        account = {"username": f"{role}-{secrets.token_hex(4)}", "password": PASSWORD}
        museum = museum or self.create_museum()
        self.admin.request_json("POST", "/accounts", **account, role=role, museum=museum)
        token = Member(self.url).request_json("POST", "/sign-in", **account)["token"]
        member = Member(self.url, token, account["username"])
        member.museum = museum
        return member
