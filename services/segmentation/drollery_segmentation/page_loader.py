"""Loads a page's pixels and patch features as an engine's input."""

import asyncio
import io

import numpy as np

from drollery_core.imaging.pyramid_reader import read_pixels
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs.features_pb2 import DescribeBlocksRequest
from drollery_core.stubs.records_pb2 import Page
from drollery_segmentation.algorithms.engines import Engine
from drollery_segmentation.algorithms.types import MAX_INPUT_SIZE, PageInput


async def load_page_input(context: ServiceContext, engine: Engine, page: Page) -> PageInput:
    patches = None
    if engine.needs_patches:
        blocks = await context.clients.features.DescribeBlocks(DescribeBlocksRequest(page=page.id))
        patches = np.load(io.BytesIO(await context.blob_store.get(blocks.blob)))
    pixels = await asyncio.to_thread(read_pixels, context.blob_store, page, MAX_INPUT_SIZE)
    return PageInput(pixels, patches)
