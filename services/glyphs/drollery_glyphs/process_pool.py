"""Segments pages in low-priority worker processes, so that queries stay fast."""

import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache

import cv2

from drollery_core.errors import UnavailableError
from drollery_core.runtime.concurrency import WORKER_COUNT
from drollery_core.runtime.retry import is_transient_error
from drollery_core.storage.blob_store import BlobStore
from drollery_core.stubs.glyphs_pb2 import CutPage
from drollery_glyphs import page_image

NICENESS = 5
"""The workers' priority: below queries, and above picture segmentation."""


class SegmentationPool:
    """The workers start on first use."""

    def __init__(self, blobs_url: str) -> None:
        self._blobs_url = blobs_url
        self._pool: ProcessPoolExecutor | None = None

    async def segment(self, page: CutPage) -> None:
        pool = self._pool = self._pool or ProcessPoolExecutor(
            WORKER_COUNT, multiprocessing.get_context("spawn"), _initialize_worker
        )
        try:
            work = pool.submit(_segment_in_worker, self._blobs_url, page.SerializeToString())
            page.ParseFromString(await asyncio.wrap_future(work))
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = None
            raise

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)


def _initialize_worker() -> None:
    os.nice(NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cv2.setNumThreads(1)
    threading.Thread(target=_terminate_with_parent, daemon=True).start()


def _terminate_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


_blobs = cache(BlobStore)


def _segment_in_worker(blobs_url: str, record: bytes) -> bytes:
    page = CutPage.FromString(record)
    try:
        page_image.segment_stored_page(_blobs(blobs_url), page)
    except Exception as error:  # Not every library's errors can be pickled.
        raise (UnavailableError if is_transient_error(error) else RuntimeError)(
            str(error)
        ) from error
    return page.SerializeToString()
