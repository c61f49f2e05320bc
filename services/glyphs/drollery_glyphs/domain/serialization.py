"""Packs and unpacks a stored page's boxes and descriptors."""

from collections.abc import Iterable

import numpy as np

from drollery_core.numerics.types import FloatArray, IntArray
from drollery_core.stubs import records_pb2
from drollery_core.stubs.glyphs_pb2 import GLYPH_DESCRIPTOR_CHEN, GLYPH_DESCRIPTOR_LEARNED, CutPage
from drollery_glyphs.algorithms import descriptors, segmentation
from drollery_glyphs.algorithms.segmentation import Box

DESCRIPTORS = {
    GLYPH_DESCRIPTOR_LEARNED: descriptors.DESCRIPTORS[descriptors.DEFAULT],
    GLYPH_DESCRIPTOR_CHEN: descriptors.DESCRIPTORS["chen"],
}
"""The descriptors of every glyph, in the order of `CutPage.descriptors`."""
MODEL = " ".join([segmentation.MODEL, *(descriptor.model for descriptor in DESCRIPTORS.values())])

type DescriptorsByBox = dict[Box, tuple[bytes, ...]]


def unpack_box_array(page: CutPage) -> IntArray:
    return np.frombuffer(page.boxes, "<i4").reshape(-1, 4)


def unpack_boxes(page: CutPage) -> list[Box]:
    return [Box(*row) for row in unpack_box_array(page).tolist()]


def unpack_descriptors(page: CutPage) -> DescriptorsByBox:
    if not (boxes := unpack_boxes(page)):
        return {}
    arrays = (np.frombuffer(codes, np.int8).reshape(len(boxes), -1) for codes in page.descriptors)
    return dict(zip(boxes, zip(*(map(bytes, rows) for rows in arrays), strict=True), strict=True))


def pack_boxes(boxes: Iterable[Box]) -> bytes:
    return np.array(list(boxes), "<i4").tobytes()


def quantize_descriptors(vectors: FloatArray) -> IntArray:
    """Scale each unit vector to fill int8. Normalizing restores it, so no scale is stored."""
    max_magnitudes = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    codes: IntArray = np.rint(vectors * (127 / max_magnitudes)).astype(np.int8)
    return codes


def box_from_proto(box: records_pb2.Box) -> Box:
    return Box(box.x, box.y, box.width, box.height)


def box_to_proto(box: Box) -> records_pb2.Box:
    return records_pb2.Box(x=box.x, y=box.y, width=box.width, height=box.height)
