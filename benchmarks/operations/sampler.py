"""Chooses the objects that the jobs use, at random from the whole collection."""

import random
import secrets
import time
from typing import Any

from benchmarks.operations.interfaces import HttpCaller
from tests.installation import wait_until
from training.dataset import DATASETS


class Sampler:
    def __init__(self, url: str, token: str) -> None:
        self.url, self.untimed = url, HttpCaller(url, token)
        self.random = random.Random(time.time())
        self.museum = self.untimed("GetMe")["museum"]
        documents = self.untimed("ListDocuments", page_size=1000)["documents"]
        self.books = [d["id"] for d in documents if d["title"].startswith(("Book", "Pages"))]
        self.glyph_document_id = next(d["id"] for d in documents if d["title"] == "Writing")
        self.scans = sorted((DATASETS / "pictures/crests").rglob("*.jpg"))

    def choose_book(self) -> str:
        return self.random.choice(self.books)

    def sample_pictures(self, count: int) -> list[dict[str, Any]]:
        """Return at most `count` pictures of one book."""
        pictures = self.untimed(
            "ListTaggedPictures", documents=[self.choose_book()], page_size=1000
        )["pictures"]
        pictures = [picture for picture in pictures if picture["kind"] != "ornament"]
        return self.random.sample(pictures, min(count, len(pictures)))

    def choose_tag(self) -> str:
        """Return one of the 20 most frequent tags."""
        return f"tag {self.random.randrange(20)}"

    def create_name(self) -> str:
        return f"name-{secrets.token_hex(4)}"

    def choose_scan(self) -> tuple[str, bytes]:
        path = self.random.choice(self.scans)
        return path.name, path.read_bytes()

    def wait_until_processed(self, document: str) -> None:
        wait_until(
            lambda: not self.untimed("GetDocument", document=document)["progress"]["pending"]
        )
