"""Small images for tests."""

import io
import math
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pyvips
from PIL import Image

from drollery_core.imaging.boxes import compute_iou
from drollery_core.stubs.records_pb2 import Box


def create_random_image(seed, width=96, height=64):
    """Return a smooth, colourful image that differs for each `seed`."""
    coarse = np.random.default_rng(seed).integers(30, 226, (4, 6, 3), np.uint8)
    image = pyvips.Image.new_from_array(coarse, interpretation="srgb")
    return image.resize(width / 6, vscale=height / 4)


def create_picture_files(count, first_seed=0):
    seeds = range(first_seed, first_seed + count)
    return {f"{seed}.png": create_random_image(seed).write_to_buffer(".png") for seed in seeds}


def create_pdf(*images):
    """Return a PDF as a scanner writes it: one image a page, at 200 dpi."""
    first, *rest = (Image.fromarray(image.numpy()) for image in images)
    file = io.BytesIO()
    first.save(file, "PDF", resolution=200, quality=95, save_all=True, append_images=rest)
    return file.getvalue()


def create_zip(files):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def iterate_viewer_tiles(width, height, tile, factors):
    """The region and size of each tile, by the Image API's implementation notes."""
    for factor in factors:
        span = tile * factor
        for y in range(0, height, span):
            for x in range(0, width, span):
                w, h = min(span, width - x), min(span, height - y)
                yield (x, y, w, h), (math.ceil(w / factor), math.ceil(h / factor))


def match_motifs(drawn, pages):
    """Map the id of each detected picture to the motif of the sample miniature that it overlaps."""
    return {
        picture.id: figure.motif
        for truth, page in zip(drawn, pages, strict=False)
        for figure in truth.figures
        for picture in page.pictures
        if figure.kind == "picture" and compute_iou(as_box(figure.box), picture.box) >= 0.5
    }


def as_box(numbers):
    return Box(**dict(zip(("x", "y", "width", "height"), numbers, strict=True)))
