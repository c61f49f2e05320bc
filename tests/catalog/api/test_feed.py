import os
import sqlite3
import subprocess
import sys
from pathlib import Path

from drollery_tags.feed_cursor import CURSOR_TTL, parse_cursor
from tests.images import create_picture_files

EXAMPLE = Path(__file__).parents[3] / "examples/catalogue_sync.py"


class FeedConsumer:
    """Maintains a copy of the tags from the feed, one entry per request."""

    def __init__(self, curator):
        self.curator, self.cursor, self.pages = curator, "", {}

    def read(self):
        entries, more = [], True
        while more:
            feed = self.curator.request_json("GET", "/feed", cursor=self.cursor, page_size=1)
            entries, self.cursor, more = entries + feed["entries"], feed["cursor"], feed["more"]
        return entries

    def sync_tags(self):
        for entry in self.read():
            if entry["withdrawn"] and not entry["page"]:
                self.pages.clear()
            nodes = (entry, *entry["pictures"])
            self.pages[entry["page"]] = {tag["name"] for node in nodes for tag in node["tags"]}
        return set().union(*self.pages.values())


def test_a_copy_follows_every_kind_of_change(album):
    curator, consumer = album.curator, FeedConsumer(album.curator)
    others = {"Ferrara", "opening", "Gänse & 龍"}
    assert consumer.sync_tags() == others | {"dragon", "tail"}
    assert consumer.read() == []

    change = curator.add_tags(album.tail, "vine")
    assert "vine" in consumer.sync_tags()
    curator.undo_change(change.id)
    curator.request_json("PATCH", "/tags", tag="dragon", name="wyvern")
    assert consumer.sync_tags() == others | {"wyvern", "tail"}

    curator.request_json("POST", "/tags", name="beast")
    curator.request_json("POST", "/tags/merge", tags=["wyvern", "tail"], into="beast")
    assert consumer.sync_tags() == others | {"beast"}
    deletion = curator.request_json("DELETE", "/tags", tag="beast")
    assert consumer.sync_tags() == others
    curator.undo_change(deletion["id"])
    assert consumer.sync_tags() == others | {"beast"}

    curator.request_json("DELETE", f"/pictures/{album.initial}")
    assert consumer.sync_tags() == {"Ferrara", "opening"}
    curator.request_json("DELETE", f"/pages/{album.pages[0]}")
    assert consumer.sync_tags() == {"Ferrara"}
    assert [tag["name"] for tag in curator.request_json("GET", "/tags")["tags"]] == ["Ferrara"]
    curator.request_json("POST", f"/pages/{album.pages[0]}/restore")
    curator.delete_document(album.document)
    assert consumer.sync_tags() == set()
    curator.request_json("POST", f"/documents/{album.document}/restore")
    assert consumer.sync_tags() == {"Ferrara", "opening"}


def test_a_change_in_the_middle_of_a_reading_is_not_lost(album):
    consumer = FeedConsumer(album.curator)
    consumer.cursor = album.curator.request_json("GET", "/feed", page_size=1)["cursor"]
    album.curator.request_json("POST", f"/documents/{album.document}/tags", tags=["late"])
    assert "late" in consumer.sync_tags()


def test_a_feed_and_its_cursors_are_one_museums(drollery, album):
    outsider = FeedConsumer(drollery.create_member())
    assert outsider.read() == []
    album.publish()
    album.curator.add_tags(album.tail, "vine")
    assert outsider.read() == []
    for cursor in (outsider.cursor, "nonsense", "WzFd", "é"):
        assert album.curator.http.get("/api/v1/feed", params={"cursor": cursor}).status_code == 400


def test_a_cursor_that_is_too_old_says_so(curator):
    cursor = parse_cursor(curator.request_json("GET", "/feed")["cursor"], curator.museum, 0)
    old = cursor._replace(seconds=cursor.seconds - int(CURSOR_TTL.total_seconds()) - 1)
    response = curator.http.get("/api/v1/feed", params={"cursor": old.encode()})
    assert response.status_code == 410
    assert "without a cursor" in response.json()["detail"]


def test_the_example_sends_a_catalogues_objects_and_gets_their_tags_back(curator, tmp_path):
    (tmp_path / "hare.png").write_bytes(create_picture_files(1)["0.png"])
    catalogue = sqlite3.connect(tmp_path / "catalogue.sqlite", isolation_level=None)
    catalogue.execute("CREATE TABLE objects (number, title, maker, image)")
    catalogue.execute("INSERT INTO objects VALUES ('1902.7', 'Hare', 'Dürer', 'hare.png')")

    def run_sync():
        token = curator.http.headers["Authorization"].split()[1]
        env = os.environ | {"DROLLERY_URL": curator.url, "DROLLERY_TOKEN": token}
        command = [sys.executable, EXAMPLE, tmp_path / "catalogue.sqlite"]
        subprocess.run(command, env=env, check=True, timeout=120)
        return catalogue.execute("SELECT number, tag FROM subjects").fetchall()

    assert run_sync() == []
    (document,) = curator.request_json("GET", "/documents", museum=curator.museum)["documents"]
    (page,) = curator.wait_until_processed(document["id"])
    curator.add_tags(page.pictures[0].id, "animal")
    assert run_sync() == [("1902.7", "animal")]
    assert [node.id for node in curator.list_pages(document["id"])] == [page.id]
    catalogue.close()
