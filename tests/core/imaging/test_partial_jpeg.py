import io

import numpy as np
import pytest
from PIL import Image

from drollery_core.imaging import pyramid_layout
from drollery_core.imaging.partial_jpeg import decode_jpeg_region


@pytest.mark.parametrize("size", [(512, 512), (131, 512), (512, 200), (17, 128), (1, 1)])
def test_a_region_has_the_same_pixels_as_in_the_whole_tile(size, capfd):
    random, file = np.random.default_rng(0), io.BytesIO()
    noise = Image.fromarray(random.integers(0, 256, (*size, 3), np.uint8))
    noise.save(
        file,
        "JPEG",
        quality=pyramid_layout.JPEG_QUALITY,
        restart_marker_blocks=pyramid_layout.RESTART_INTERVAL,
    )
    whole = np.array(Image.open(file))

    for step in [1, 16, 64] * 20:
        edges = [np.unique([*range(0, side, step), side]) for side in size]
        region = [
            slice(*sorted(random.choice(axis_edges, 2, replace=False).tolist()))
            for axis_edges in edges
        ]

        np.testing.assert_array_equal(decode_jpeg_region(file.getvalue(), *region), whole[*region])
    assert capfd.readouterr().err == ""
