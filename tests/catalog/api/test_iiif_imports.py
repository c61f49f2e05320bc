"""Imports of IIIF manifests and collections."""

import json

from tests.catalog.domain.formats.test_iiif import COLLECTIONS, MANIFESTS
from tests.catalog.importing.institution import ImageServer, list_job_items, run_import


def test_every_shared_manifest_imports(curator, institution, interchange):
    """Each is cut to its first canvas, for speed."""
    files = {str(f.relative_to(interchange))[:-5] for f in interchange.glob("iiif*/*.json")}
    assert files == {*MANIFESTS, *COLLECTIONS}
    small, large, members = institution.otherwise, ImageServer(3600, 4600), []
    institution.otherwise = lambda request: (large if "newspaper" in request.path else small)(
        request
    )
    for name in MANIFESTS:
        manifest = json.loads(institution.own((interchange / f"{name}.json").read_bytes()))
        for container in manifest.get("sequences", [manifest]):
            del container.get("canvases", container.get("items", []))[1:]
        members.append({"type": "Manifest", "id": institution.serve(f"/{name}", manifest)})

    job = run_import(
        curator, url=institution.serve("/all", {"type": "Collection", "items": members})
    )

    assert (job["state"], job["error"]) == ("done", "")
    assert job["records"]["done"] == job["pages"]["done"] == len(MANIFESTS)
    documents = dict(zip(MANIFESTS, job["documents"], strict=True))
    pages = {
        name: curator.wait_until_processed(document)[0] for name, document in documents.items()
    }
    assert not any(page.error for page in pages.values())
    for name, (title, _, year, direction) in MANIFESTS.items():
        document = curator.request_json("GET", f"/documents/{documents[name]}")
        assert document["title"].startswith(title)
        assert document["details"].get("earliest", 0) == year
        assert (document["direction"][0], document["published"]) == (direction or "l", False)
    cropped, scaled = (pages[f"iiif3-cookbook/{n}"] for n in ("0299-region", "0004-canvas-size"))
    assert (cropped.width, cropped.height) == (1768, 2080)
    assert (scaled.width, scaled.canvas.width) == (120, 1920)
    manifest = curator.http.get(f"/iiif/documents/{documents['iiif3/riksarkivet']}/manifest").json()
    assert manifest["items"][0]["label"] == {"sv": ["Bild 1"], "en": ["Image 1"]}
    assert "National Archives of Sweden" in manifest["requiredStatement"]["value"]["en"]


def test_a_paged_collection_is_followed_to_its_limit(curator, institution, interchange):
    top, page = (
        institution.own((interchange / f"iiif2/collection-bsb-paged-{part}.json").read_bytes())
        for part in ("top", "page")
    )
    path = json.loads(top)["first"].removeprefix(institution.url).partition("?")[0]
    institution.routes[path] = lambda request: page if request.query else top
    for number, member in enumerate(json.loads(page)["manifests"][:3]):
        manifest = {"@type": "sc:Manifest", "label": f"Book {number}"}
        institution.serve(member["@id"].removeprefix(institution.url), manifest)

    job = run_import(curator, url=institution.url + path, limit=3)

    assert (job["state"], job["limited"]) == ("done", True)
    museum_documents = curator.request_json("GET", "/documents", museum=curator.museum)["documents"]
    assert sorted(document["title"] for document in museum_documents) == [
        "Book 0",
        "Book 1",
        "Book 2",
    ]


def test_collections_that_hold_each_other_are_read_once(curator, institution):
    book = {"type": "Manifest", "id": institution.manifest("book", [])}
    for name, other in ("ab", "ba"):
        members = [book, {"type": "Collection", "id": other}]
        institution.serve(f"/{name}", {"type": "Collection", "items": members})

    job = run_import(curator, url=f"{institution.url}/a")

    assert [item["kind"] for item in list_job_items(curator, job)] == ["list", "record", "list"]
    assert sorted(request.path for request in institution.requests) == ["/a", "/b", "/book"]
