"""A decoder that dies fails only its own job, and an idle one goes away."""

import asyncio
import os
import signal

import psutil
import pytest

from drollery_core.errors import InvalidError
from drollery_library.decoding import process_pool
from tests.images import create_random_image
from tests.installation import wait_until


def list_workers():
    processes = psutil.Process().children()
    return [
        c for c in processes if c.status() != "zombie" and process_pool.COMMAND[-1] in c.cmdline()
    ]


@pytest.fixture
async def pool(tmp_path):
    create_random_image(1).write_to_file(tmp_path / "good.png")
    os.mkfifo(tmp_path / "endless")
    pool = process_pool.DecoderPool(1)
    await pool.read_frame_headers(tmp_path / "good.png")
    yield pool
    await pool.close()


async def test_a_crash_fails_only_its_own_job(pool, tmp_path):
    crashing, waiting = (
        asyncio.create_task(pool.read_frame_headers(tmp_path / n)) for n in ("endless", "good.png")
    )
    await asyncio.sleep(0.1)

    list_workers()[0].send_signal(signal.SIGKILL)

    with pytest.raises(InvalidError, match="crashed"):
        await crashing
    assert await waiting == [(0, 96, 64)]


async def test_a_hang_times_out(pool, tmp_path, monkeypatch):
    monkeypatch.setattr(process_pool, "MIN_TIMEOUT_SECONDS", 1)

    with pytest.raises(InvalidError, match="too long"):
        await pool.read_frame_headers(tmp_path / "endless")


async def test_an_idle_decoder_ends(pool, tmp_path, monkeypatch):
    monkeypatch.setattr(process_pool, "IDLE_TIMEOUT_SECONDS", 0.01)
    await pool.read_frame_headers(tmp_path / "good.png")

    await asyncio.to_thread(wait_until, lambda: not list_workers())

    assert await pool.read_frame_headers(tmp_path / "good.png") == [(0, 96, 64)]
