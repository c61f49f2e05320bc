"""A mock of another institution's catalogue server and IIIF Image service."""

import json
import re

import pyvips

from tests.catalog.servers import Reply, Server
from tests.images import create_random_image
from tests.installation import wait_until

_URL_PREFIX = re.compile(rb"""(?:https?:|(?<=["'>]))\\?/\\?/""", re.IGNORECASE)
_IMAGE_REQUEST = re.compile(r"/(full|[\d,]+)/(full|max|\d+,\d*)/0/(default|native)\.jpg$")


class ImageServer:
    """Serves any path. Above `cap` pixels a side, it downscales or returns the `refusal` status."""

    def __init__(self, width=120, height=90, version=2, cap=10_000, refusal=None, **info):
        self.image = create_random_image(1, width, height).gravity(
            "centre", width, height, extend="copy"
        )
        context = f"http://iiif.io/api/image/{version}/context.json"
        self.info = {"@context": context, "width": width, "height": height} | info
        self.version, self.cap, self.refusal = version, cap, refusal

    def __call__(self, request):
        if request.path.endswith("/info.json"):
            return json.dumps(self.info).encode()
        image = self.image
        if match := _IMAGE_REQUEST.search(request.path):
            region, size, quality = match.groups()
            unknown_size = "full" if self.version == 3 else "max"
            if size == unknown_size or (quality == "native") != (self.version == 1):
                return Reply(status=400)
            image = image if region == "full" else image.crop(*map(int, region.split(",")))
        if max(image.width, image.height) > self.cap:
            if self.refusal:
                return Reply(status=self.refusal)
            image = image.thumbnail_image(self.cap)
        return image.write_to_buffer(".jpg", Q=95)


class Institution(Server):
    def __init__(self):
        super().__init__()
        self.otherwise = ImageServer()

    def own(self, content):
        """Rewrite every URL in `content` to point to this server."""
        return _URL_PREFIX.sub(f"{self.url}/".encode(), content)

    def serve(self, path, content):
        self.routes[path] = content if isinstance(content, bytes) else json.dumps(content).encode()
        return self.url + path

    def manifest(self, name, pages, **fields):
        """A IIIF 3 manifest with a plain image at /name/label.jpg for each label."""
        url = f"{self.url}/{name}"

        def build_canvas(label):
            painting = {"body": {"type": "Image", "id": f"{url}/{label}.jpg"}}
            properties = {"id": f"{url}/{label}", "label": {"none": [label]}}
            return properties | {"items": [{"items": [painting]}]}

        head = {"id": url, "type": "Manifest", "label": {"en": [name]}}
        return self.serve(f"/{name}", head | {"items": list(map(build_canvas, pages))} | fields)

    def list_requests(self, ending):
        return [request for request in self.requests if request.path.endswith(ending)]


def compute_mean_difference(path, image):
    """The mean difference of a file's pixels from an image of the same size."""
    actual = pyvips.Image.new_from_file(str(path))
    assert (actual.width, actual.height) == (image.width, image.height)
    return (actual - image).abs().avg()


def wait_for_job(curator, job):
    def get_finished_job():
        response = curator.request_json("GET", f"/imports/{job}")
        return response["state"] != "running" and response

    return wait_until(get_finished_job)


def run_import(curator, **plan):
    """As loose pictures, which spares the search for pictures on each page."""
    return wait_for_job(
        curator, curator.request_json("POST", "/imports", **{"kind": "pictures"} | plan)["id"]
    )


def list_job_items(curator, job, kind=None):
    items = curator.request_json("GET", f"/imports/{job['id']}/items", page_size=1000)["items"]
    return [item for item in items if kind in (None, item["kind"])]


def upload_catalogue(curator, content, name="catalogue.csv"):
    response = curator.http.post("/api/v1/catalogues", files={"file": (name, content)})
    assert response.status_code == 200, response.text
    return response.json()["id"]
