"""Segments a stored page's image, and extracts the descriptors of its boxes."""

from collections.abc import Callable, Iterable, Sequence
from typing import cast

from drollery_core.imaging.pyramid_reader import read_pixels
from drollery_core.numerics.types import FloatArray
from drollery_core.proto.reflection import get_enum_names
from drollery_core.storage.blob_store import BlobStore
from drollery_core.stubs.glyphs_pb2 import CutPage, CutTerms
from drollery_core.stubs.records_pb2 import Page, Writing
from drollery_glyphs.algorithms import segmentation
from drollery_glyphs.algorithms.descriptors import Descriptor
from drollery_glyphs.algorithms.descriptors.normalization import crop_glyphs
from drollery_glyphs.algorithms.segmentation import Box
from drollery_glyphs.domain.manual_edits import reapply_edits
from drollery_glyphs.domain.serialization import (
    DESCRIPTORS,
    DescriptorsByBox,
    box_from_proto,
    pack_boxes,
    quantize_descriptors,
    unpack_boxes,
)


class PageImage:
    """A preprocessed page. All boxes, in and out, are in pixels of the full-size page."""

    def __init__(self, blobs: BlobStore, terms: CutTerms) -> None:
        page = Page(pyramid=terms.pyramid, width=terms.width, height=terms.height)
        pixels = read_pixels(blobs, page, segmentation.MAX_IMAGE_SIZE)
        writing = cast(segmentation.Writing, get_enum_names(Writing.DESCRIPTOR)[terms.writing])
        self._ink = segmentation.preprocess_page(pixels, writing)
        self._full, self._working = (page.width, page.height), (pixels.shape[1], pixels.shape[0])

    def segment(self, pictures: Iterable[Box], proposals: Iterable[Box]) -> list[Box]:
        glyphs = segmentation.segment_page(
            self._ink, self._to_working_boxes(pictures), self._to_working_boxes(proposals)
        )
        return [_scale_box(glyph.box, self._working, self._full) for glyph in glyphs]

    def describe(self, descriptors: Iterable[Descriptor], boxes: Sequence[Box]) -> list[FloatArray]:
        inks = crop_glyphs(self._ink, self._to_working_boxes(boxes))
        return [descriptor.describe_inks(inks, self._ink.writing) for descriptor in descriptors]

    def _to_working_boxes(self, boxes: Iterable[Box]) -> list[Box]:
        return [_scale_box(box, self._full, self._working) for box in boxes]


def segment_stored_page(blobs: BlobStore, page: CutPage) -> None:
    page_image = PageImage(blobs, page.terms)
    detected = page_image.segment(
        map(box_from_proto, page.terms.pictures), map(box_from_proto, page.terms.proposals)
    )
    page.boxes = pack_boxes(reapply_edits(detected, page))
    update_descriptors(page, {}, lambda: page_image)


def update_descriptors(
    page: CutPage, existing: DescriptorsByBox, load_page_image: Callable[[], PageImage]
) -> None:
    """Set the page's descriptors for its boxes. The image is loaded only for new boxes."""
    boxes = unpack_boxes(page)
    if new := [box for box in boxes if box not in existing]:
        described = load_page_image().describe(DESCRIPTORS.values(), new)
        codes = [map(bytes, quantize_descriptors(vectors)) for vectors in described]
        existing = existing | dict(zip(new, zip(*codes, strict=True), strict=True))
    page.descriptors[:] = [
        b"".join(existing[box][n] for box in boxes) for n in range(len(DESCRIPTORS))
    ]


def _scale_box(box: Box, size: tuple[int, int], new_size: tuple[int, int]) -> Box:
    (width, height), (new_width, new_height) = size, new_size
    left, top = box.x * new_width // width, box.y * new_height // height
    right = -(-(box.x + box.width) * new_width // width)
    bottom = -(-(box.y + box.height) * new_height // height)
    return Box(left, top, right - left, bottom - top)
