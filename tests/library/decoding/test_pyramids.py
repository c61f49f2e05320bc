"""Any part of a stored page, at any size, is what Pillow makes of the whole scan."""

import io
import math

import numpy as np
import pytest
from PIL import Image

from drollery_core.imaging import pyramid_layout
from drollery_core.imaging.pyramid_reader import find_tile_index, read_region, read_tile_offsets
from drollery_core.storage.blob_store import BlobStore
from drollery_core.stubs.records_pb2 import Page
from drollery_library.decoding import worker
from tests.images import as_box, create_random_image, iterate_viewer_tiles


@pytest.fixture(params=[(1025, 2051), (1024, 512), (3001, 5), (513, 513)])
def stored(request, tmp_path):
    scan = create_random_image(1, *request.param)
    scan.write_to_file(tmp_path / "scan.tif")
    worker.write_pyramid(str(tmp_path / "scan.tif"), 0, str(tmp_path / "pyramid"))
    page = Page(pyramid="pyramid", width=scan.width, height=scan.height)
    return BlobStore(tmp_path.as_uri()), page, Image.fromarray(scan.numpy())


def test_any_part_is_read_at_any_size(stored):
    blobs, page, scan = stored
    random = np.random.default_rng(1)
    for _ in range(8):
        left, right = sorted(random.choice(page.width + 1, 2, replace=False).tolist())
        top, bottom = sorted(random.choice(page.height + 1, 2, replace=False).tolist())
        box = as_box((left, top, right - left, bottom - top))
        size = [math.ceil(side * random.uniform(0.3, 1.5)) for side in (box.width, box.height)]

        part = np.array(read_region(blobs, page, box, *size), float)

        expected = scan.resize(size, Image.Resampling.LANCZOS, (left, top, right, bottom))
        assert np.abs(part - expected).mean() < (3 if page.height > 5 else 25)


def test_every_tile_that_a_viewer_asks_for_is_stored_whole(stored):
    blobs, page, _ = stored
    offsets = read_tile_offsets(blobs, page.pyramid, page.width, page.height)
    factors = [level.factor for level in pyramid_layout.compute_levels(page.width, page.height)]

    for region, size in iterate_viewer_tiles(
        page.width, page.height, pyramid_layout.TILE_SIZE, factors
    ):
        tile = find_tile_index(page, as_box(region), *size)

        assert (
            Image.open(io.BytesIO(blobs.read_range("pyramid", *offsets[tile : tile + 2]))).size
            == size
        )
