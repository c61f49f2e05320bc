"""A small document with tags at every level, in a museum of its own."""

import json
from dataclasses import dataclass

import jsonschema
import pytest

from tests.images import create_random_image
from tests.installation import Member

SCANS = {
    f"{label}.png": create_random_image(seed, 400, 300).write_to_buffer(".png")
    for seed, label in enumerate(["1r", "1v"])
}
TRIANGLE = [{"x": 20, "y": 130}, {"x": 70, "y": 30}, {"x": 120, "y": 130}]


@dataclass
class Album:
    curator: Member
    document: str
    pages: list
    initial: str
    tail: str

    def export(self, export_format, **selection):
        response = self.curator.http.get(
            "/api/v1/export", params={"format": export_format, **selection}
        )
        assert response.status_code == 200, response.text
        return response

    def publish(self, **fields):
        self.curator.request_json("PATCH", f"/documents/{self.document}", published=True, **fields)

    def import_untagged_copy(self, curator):
        return curator.import_files(SCANS, title="Bestiary")[0]


@pytest.fixture
def album(curator):
    document, pages = curator.import_files(SCANS, title="Bestiary")
    first = pages[0].id

    def draw_region(x, y, width, height, **fields):
        box = {"x": x, "y": y, "width": width, "height": height}
        return curator.request_json("POST", f"/pages/{first}/pictures", box=box, **fields)[
            "pictures"
        ][0]

    initial = draw_region(20, 30, 100, 100, kind="initial", outline=TRIANGLE)
    tail = draw_region(40, 90, 30, 20, parent=initial)
    tag_fields = {"description": "A winged serpent", "link": "https://iconclass.org/25FF411"}
    curator.request_json("POST", "/tags", name="dragon", group="creature", **tag_fields)
    curator.add_tags(initial, "dragon", "Gänse & 龍")
    curator.request_json("POST", f"/pictures/{tail}/tags", tags=["tail"], doubt="It may be a vine")
    curator.request_json("POST", f"/pages/{first}/tags", tags=["opening"])
    curator.request_json("POST", f"/documents/{document}/tags", tags=["Ferrara"])
    yield Album(curator, document, [page.id for page in pages], initial, tail)
    curator.delete_document(document)  # Once published, it would show in other tests.


@pytest.fixture(scope="session")
def iiif_schema(datasets):
    schema = json.loads((datasets / "interchange/schema/iiif_3_0.json").read_text())
    return jsonschema.Draft7Validator(schema)
