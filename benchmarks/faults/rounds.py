"""One round of a curator's work: three imports, corrections, searches and tags.

A round depends only on its number, so two clusters must reach the same state.
"""

import json
import time
from functools import cache
from itertools import islice

import numpy as np
import pyvips

from benchmarks.faults.retrying_client import TIMEOUT_SECONDS, Json, RetryingClient
from drollery.sample import draw_book
from tests.catalog.servers import Server
from tests.images import create_picture_files, create_random_image

BOOK_PAGES, LOOSE_PAGES, CATALOGUE_PAGES = 2, 4, 3
PAGES = BOOK_PAGES + LOOSE_PAGES + CATALOGUE_PAGES


def run_round(curator: RetryingClient, server: Server, number: int) -> None:
    manifest = _publish_manifest(server, number)
    job = curator.send("POST", "/imports", url=manifest, kind="pictures")["id"]
    book = import_document(
        curator, f"{number} book", _create_book_files(number), writing="horizontal-lr"
    )
    files = create_picture_files(LOOSE_PAGES, 100 * number)
    loose = import_document(curator, f"{number} loose", files, kind="pictures")

    pages = curator.wait_until_processed(loose)
    _apply_tags(curator, number, loose, [page["pictures"][0]["id"] for page in pages])
    _apply_corrections(curator, pages)

    first, _ = curator.wait_until_processed(book)
    curator.send_correction(
        first["id"], "POST", f"/pages/{first['id']}/pictures", box=_create_box(8, 8, 40, 40)
    )
    for page in curator.wait_until_processed(_wait_for_import(curator, job)):
        _add_tag(curator, f"/pages/{page['id']}/tags", f"{number} fetched")
    curator.wait_until_processed(book)
    curator.wait_until_processed(loose)


def import_document(
    curator: RetryingClient, title: str, files: dict[str, bytes], **fields: str
) -> str:
    document = curator.send("POST", "/documents", title=title, external_id=title, **fields)["id"]
    for name, content in files.items():
        curator.upload(document, name, content)
    return document


def _apply_tags(curator: RetryingClient, number: int, document: str, pictures: list[str]) -> None:
    first, second, third, fourth = pictures
    _add_tag(curator, f"/pictures/{first}/tags", f"{number} kept")
    _add_tag(curator, f"/pictures/{third}/tags", f"{number} hare")
    _add_tag(curator, f"/documents/{document}/tags", f"{number} loose")
    mistake = _add_tag(curator, f"/pictures/{second}/tags", f"{number} mistake")
    curator.send("POST", f"/changes/{mistake['id']}/undo")

    session = curator.send("POST", "/sessions", picture=first, documents=[document])["id"]
    judged = {"relevant": [second, third], "irrelevant": [fourth]}
    curator.send("POST", f"/sessions/{session}/feedback", **judged)
    _add_tag(curator, f"/sessions/{session}/propagate", f"{number} stag")


def _add_tag(curator: RetryingClient, path: str, tag: str) -> Json:
    return curator.send("POST", path, tags=[tag], request_id=f"{tag} {path}")


def _apply_corrections(curator: RetryingClient, pages: list[Json]) -> None:
    drawn, moved, split, deleted = (
        (page["id"], f"/pictures/{page['pictures'][0]['id']}") for page in pages
    )
    halves = [_create_box(0, 0, 48, 64), _create_box(48, 0, 48, 64)]
    curator.send_correction(
        drawn[0], "POST", f"/pages/{drawn[0]}/pictures", box=_create_box(10, 10, 50, 40)
    )
    curator.send_correction(moved[0], "PATCH", moved[1], box=_create_box(4, 4, 80, 50))
    curator.send_correction(split[0], "POST", f"{split[1]}/split", boxes=halves)
    curator.send_correction(deleted[0], "DELETE", deleted[1])


def _wait_for_import(curator: RetryingClient, job: str) -> str:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while (job_state := curator.get(f"/imports/{job}"))["state"] == "running":
        assert time.monotonic() < deadline, job_state
        time.sleep(0.3)
    assert job_state["state"] == "done", job_state
    (document,) = job_state["documents"]
    return document


def _publish_manifest(server: Server, number: int) -> str:
    """Serve a IIIF manifest and its images from the mock server, and return its URL."""
    canvases = []
    for name, content in create_picture_files(CATALOGUE_PAGES, 100 * number + 50).items():
        server.routes[f"/{name}"] = content
        body = {"id": f"{server.url}/{name}", "type": "Image"}
        painting = {"type": "Annotation", "motivation": "painting", "body": body}
        canvases.append(
            {
                "id": f"{server.url}/canvas/{name}",
                "type": "Canvas",
                "label": {"none": [name]},
                "width": 96,
                "height": 64,
                "items": [{"type": "AnnotationPage", "items": [painting]}],
            }
        )
    manifest = {
        "@context": "http://iiif.io/api/presentation/3/context.json",
        "id": f"{server.url}/{number}.json",
        "type": "Manifest",
        "label": {"none": [f"{number} catalogue"]},
        "items": canvases,
    }
    server.routes[f"/{number}.json"] = json.dumps(manifest).encode()
    return manifest["id"]


def _create_book_files(number: int) -> dict[str, bytes]:
    """Add different noise in each round, so that no two pictures tie in a search."""
    files = {}
    for page_index, pixels in enumerate(_draw_pages()):
        height, width, _ = pixels.shape
        page = pyvips.Image.new_from_array(pixels, interpretation="srgb")
        noisy = (
            page * 0.9 + create_random_image(100 * number + 90 + page_index, width, height) * 0.1
        )
        files[f"{page_index}.jpg"] = noisy.cast("uchar").write_to_buffer(".jpg")
    return files


@cache
def _draw_pages() -> list[np.ndarray]:
    pages = islice(draw_book(), BOOK_PAGES)
    return [pyvips.Image.thumbnail_buffer(page.jpeg, 750).numpy() for page in pages]


def _create_box(x: int, y: int, width: int, height: int) -> Json:
    return {"x": x, "y": y, "width": width, "height": height}
