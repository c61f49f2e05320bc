"""Loads the pixels of a query: a box on a page, or an upload."""

import io
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from drollery_core.domain.page_bounds import clip_box
from drollery_core.errors import NotFoundError
from drollery_core.imaging.pyramid_reader import read_pixels
from drollery_core.numerics.types import ImageArray
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs.features_pb2 import DescribeQueryRequest
from drollery_core.stubs.library_pb2 import GetPageRequest
from drollery_core.stubs.records_pb2 import Box, Page
from drollery_core.stubs.uploads_pb2 import GetUploadRequest

CROP_SIZE = 512
"""Maximum pixels on the long side of the image that an extractor receives."""


@dataclass(frozen=True)
class QueryImage:
    """`read` does blocking I/O. `box` is in full-size pixels of the page or the upload."""

    read: Callable[[], ImageArray]
    box: Box
    pyramid: str = ""


async def resolve_query_image(context: ServiceContext, request: DescribeQueryRequest) -> QueryImage:
    """Return the request's image. Raises unless the caller may use the page or the upload."""
    if request.upload:
        upload = await context.clients.uploads.GetUpload(GetUploadRequest(upload=request.upload))
        return QueryImage(
            lambda: np.array(Image.open(io.BytesIO(upload.jpeg))),
            Box(width=upload.width, height=upload.height),
        )
    page = await context.clients.library.GetPage(GetPageRequest(page=request.page))
    return create_page_image(context, page, request.box)


def create_page_image(context: ServiceContext, page: Page, box: Box) -> QueryImage:
    if not page.pyramid:
        raise NotFoundError("This page's scan has not been read.")
    box = clip_box(box, page)
    return QueryImage(
        lambda: read_pixels(context.blob_store, page, CROP_SIZE, box), box, page.pyramid
    )
