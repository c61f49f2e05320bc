"""Installations with real books, plus a given number of synthetic pictures.

Synthetic books are written directly to the database. Each page is a real scan with four random
boxes, whose descriptors are mixtures of real ones. There are five tag assignments per picture, a
tenth of them on pages, and tag frequencies follow Zipf's law. All books are published.
"""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from platformdirs import user_cache_path
from pymongo.database import Database

from drollery.evaluation.temporary_dataset import import_temporarily
from drollery_core.domain.ids import create_id
from drollery_core.numerics.vector_encoding import decode_vector, encode_vector
from drollery_core.proto.serialization import message_to_dict
from drollery_core.storage.mongo import FORMAT_VERSION, Row
from drollery_core.stubs.changes_pb2 import ACTION_TAG, Change
from tests.installation import Installation, wait_until
from training.dataset import DATASETS

CACHE = user_cache_path("drollery") / "libraries"
SIZES = (0, 100_000)
TAG_COUNT, PICTURES_PER_PAGE, PAGES_PER_BOOK, TARGETS_PER_CHANGE = 2000, 4, 250, 100

rng = np.random.default_rng(0)


def format_size(synthetic_count: int) -> str:
    return f"{synthetic_count:,}" if synthetic_count else "Small"


@contextmanager
def open_populated_installation(synthetic_count: int) -> Iterator[Installation]:
    """Create the data directory on first use, and keep it in the user's cache."""
    directory = CACHE / f"{synthetic_count}-format-{FORMAT_VERSION}"
    if not directory.exists():
        temporary_directory = CACHE / "draft"
        shutil.rmtree(temporary_directory, ignore_errors=True)
        if synthetic_count:
            with open_populated_installation(0) as real:
                pass
            shutil.copytree(real.data, temporary_directory)
        with Installation(temporary_directory) as installation:
            if synthetic_count:
                with installation.open_database() as database:
                    _add_synthetic_books(database, synthetic_count)
            else:
                _import_real_books(installation)
        temporary_directory.rename(directory)
    with Installation(directory) as installation:
        yield installation


@contextmanager
def open_empty_installation(*options: str) -> Iterator[Installation]:
    with TemporaryDirectory() as directory, Installation(Path(directory), *options) as installation:
        yield installation


def _import_real_books(installation: Installation) -> None:
    def list_images(step: int, directory: str) -> list:
        return sorted((DATASETS / directory).rglob("*.jpg"))[::step]

    admin = installation.admin
    for title, scans, kind, writing in (
        ("Pages", list_images(3, "pages/test/images"), "book", ""),
        ("Icons", list_images(5, "pictures/icons"), "pictures", ""),
        ("Writing", list_images(6, "glyphs/latin-glauber-fraktur"), "book", "horizontal-lr"),
    ):
        with import_temporarily(admin, {title: scans}, kind, True, writing) as dataset:
            (document,) = dataset.document_ids
            admin.request_json("PATCH", f"/documents/{document}", title=title, published=True)
            pictures = [picture.id for page in dataset.pages.values() for picture in page.pictures]
            for number in range(20):
                if picture_ids := pictures[number % 7 :: number + 2]:
                    admin.add_tags_to_pictures(picture_ids, f"tag {number}")
    with installation.open_database() as database:
        described = sum(len(page["pictures"]) for page in database["library.pages"].find())
        wait_until(lambda: database["features.compositions"].count_documents({}) >= described)


def _add_synthetic_books(database: Database[Row], count: int) -> None:
    document = database["library.documents"].find_one({"title": "Pages"})
    scans = list(database["library.pages"].find({"document": document["_id"]}))
    pictures = (picture for page in scans for picture in page["pictures"])
    picture = next(picture for picture in pictures if picture["kind"] == "picture") | {
        "outline": []
    }
    descriptions = list(database["features.descriptions"].find())
    described = [picture for page in descriptions for picture in page["pictures"]]
    compositions = list(database["features.compositions"].find())
    page_ids, picture_ids = [], []
    for number in range(count // PICTURES_PER_PAGE // PAGES_PER_BOOK):
        book = document | {"_id": create_id(), "title": f"Book {number}", "external_id": ""}
        pages = [
            scan
            | {"_id": create_id(), "document": book["_id"], "sort_key": f"{folio:04}"}
            | {
                "pictures": [
                    picture | {"id": create_id(), "box": _sample_box(scan)}
                    for _ in range(PICTURES_PER_PAGE)
                ]
            }
            for folio, scan in enumerate(rng.choice(scans, PAGES_PER_BOOK))
        ]
        database["library.documents"].insert_one(book | {"cover": pages[0]["_id"]})
        database["library.pages"].insert_many(pages)
        database["features.descriptions"].insert_many(
            descriptions[0]
            | {"_id": page["_id"], "document": book["_id"], "pyramid": page["pyramid"]}
            | {"page_revision": page["revision"]}
            | {
                "pictures": [
                    _create_mixed_description(item, described) for item in page["pictures"]
                ]
            }
            for page in pages
        )
        database["features.compositions"].insert_many(
            compositions[rng.integers(len(compositions))]
            | {
                "_id": item["id"],
                "box": item["box"],
                "page": page["_id"],
                "pyramid": page["pyramid"],
            }
            for page in pages
            for item in page["pictures"]
        )
        page_ids += [page["_id"] for page in pages]
        picture_ids += [item["id"] for page in pages for item in page["pictures"]]
    database["tags.journal"].delete_many({})
    database["tags.journal"].insert_many(
        _generate_tag_changes(document["museum"], page_ids, picture_ids)
    )
    for snapshots in database.list_collection_names(filter={"name": {"$regex": "^search.snap"}}):
        database[snapshots].delete_many({})


def _sample_box(page: Row) -> Row:
    sides = np.array([page["width"], page["height"]])
    size = (rng.uniform(0.1, 0.6, 2) * sides).astype(int)
    numbers = [*rng.integers(sides - size).tolist(), *size.tolist()]
    return dict(zip(("x", "y", "width", "height"), numbers, strict=True))


def _create_mixed_description(picture: Row, real: Sequence[Row]) -> Row:
    first, second = (real[number] for number in rng.integers(len(real), size=2))
    weight, descriptors = rng.uniform(0.5, 1), []
    for one, other in zip(first["descriptors"], second["descriptors"], strict=True):
        values = weight * decode_vector(one["values"])
        values += (1 - weight) * decode_vector(other["values"])
        values /= np.linalg.norm(values) if one["likeness"] == "subject" else 1
        descriptors.append(one | {"values": encode_vector(values)})
    return (
        first | {key: picture[key] for key in ("id", "box", "kind")} | {"descriptors": descriptors}
    )


def _generate_tag_changes(
    museum: str, pages: Sequence[str], pictures: Sequence[str]
) -> Iterator[Row]:
    weights = 1 / np.arange(2, TAG_COUNT + 2)
    counts = np.ceil(5 * len(pictures) * weights / weights.sum()).astype(int)
    number = 0
    for tag, count in enumerate(counts):
        targets = [
            target_ids[row]
            for target_ids, part in ((pages, count // 10), (pictures, count - count // 10))
            for row in rng.choice(len(target_ids), part, replace=False)
        ]
        for start in range(0, count, TARGETS_PER_CHANGE):
            number += 1
            change = Change(museum=museum, action=ACTION_TAG, number=number, revision=number)
            change.coined.add(tag=f"t{tag}", name=f"tag {tag}")
            change.steps.add(tags=[f"t{tag}"], places=targets[start : start + TARGETS_PER_CHANGE])
            yield message_to_dict(change, internal=True) | {"_id": create_id()}
