"""Converts between stored records, in full-size pixels, and engine types, in input pixels."""

from typing import cast

import numpy as np

from drollery_core.imaging.boxes import compute_iou
from drollery_core.numerics.types import FloatArray
from drollery_core.proto.reflection import get_enum_names, get_enum_values
from drollery_core.stubs import records_pb2 as pb
from drollery_core.stubs.segmentation_pb2 import StoredLayout
from drollery_segmentation.algorithms.types import (
    Box,
    Kind,
    Layout,
    PageInput,
    Region,
    TrainingExample,
)


def encode_page_region(region: Region, page_input: PageInput, page: pb.Page) -> pb.Region:
    return _encode_region(region, _compute_scale(page_input, page))


def encode_layout(layout: Layout, revision: int) -> StoredLayout:
    regions = [_encode_region(region, np.ones(2)) for region in layout.regions]
    return StoredLayout(revision=revision, regions=regions, certainty=layout.certainty)


def decode_layout(stored: StoredLayout) -> Layout:
    regions = tuple(_decode_region(region, np.ones(2)) for region in stored.regions)
    return Layout(regions, stored.certainty)


def _encode_region(region: Region, scale: FloatArray) -> pb.Region:
    x, y, width, height = _scale_box(region.box, scale)
    outline = np.rint(region.outline * scale).astype(int)
    return pb.Region(
        kind=cast(pb.RegionKind.ValueType, get_enum_values(pb.RegionKind.DESCRIPTOR)[region.kind]),
        box=pb.Box(x=x, y=y, width=width, height=height),
        outline=[pb.Point(x=x, y=y) for x, y in outline.tolist()],
        confidence=region.confidence,
    )


def _decode_region(record: pb.Region | pb.Picture, scale: FloatArray) -> Region:
    box, outline = record.box, [(point.x, point.y) for point in record.outline]
    return Region(
        cast(Kind, get_enum_names(pb.RegionKind.DESCRIPTOR)[record.kind]),
        _scale_box((box.x, box.y, box.width, box.height), scale),
        np.rint(np.reshape(outline, (-1, 2)) * scale).astype(int),
        record.confidence,
    )


def build_training_example(page: pb.Page, page_input: PageInput) -> TrainingExample:
    scale = 1 / _compute_scale(page_input, page)
    confirmed = [picture for picture in page.pictures if picture.confirmed]
    regions = tuple(_decode_region(picture, scale) for picture in confirmed)
    # A region that was deleted and redrawn was badly placed, and is not a false detection.
    rejected = tuple(
        _decode_region(region, scale).box
        for region in page.rejected
        if all(compute_iou(region.box, picture.box) < 0.5 for picture in confirmed)
    )
    return TrainingExample(page_input, regions, rejected, is_complete=page.reviewed)


def _compute_scale(page_input: PageInput, page: pb.Page) -> FloatArray:
    height, width = page_input.pixels.shape[:2]
    return np.array([page.width / width, page.height / height])


def _scale_box(box: Box, scale: FloatArray) -> Box:
    x, y, width, height = box
    left, top = np.floor(np.array([x, y]) * scale).astype(int).tolist()
    right, bottom = np.rint(np.array([x + width, y + height]) * scale).astype(int).tolist()
    return left, top, max(right - left, 1), max(bottom - top, 1)
