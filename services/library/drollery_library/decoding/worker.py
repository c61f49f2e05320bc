"""The decoder subprocess of `process_pool`. It reads one JSON job from each line of stdin."""

import errno
import json
import os
import re
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import pyvips

from drollery_core.errors import DrolleryError, InvalidError, StorageFullError
from drollery_core.imaging import pyramid_layout
from drollery_library.decoding.colour_conversion import normalize_to_srgb
from drollery_library.decoding.formats.registry import detect_format
from drollery_library.decoding.frames import Frame, validate_frames


def read_frame_headers(scan: str) -> list[Frame]:
    return validate_frames(detect_format(Path(scan)).read_frame_headers(Path(scan)))


def write_pyramid(scan: str, frame: int, target: str) -> Frame:
    return _decode_and_save(Path(scan), frame, partial(_save_pyramid, Path(target)))


def write_thumbnail(scan: str, frame: int, target: str, max_side: int) -> Frame:
    def save_thumbnail(image: pyvips.Image) -> None:
        thumbnail = image.thumbnail_image(max_side, size="down", no_rotate=True)
        thumbnail.jpegsave(target, Q=95, keep="none")

    return _decode_and_save(Path(scan), frame, save_thumbnail)


def _decode_and_save(scan: Path, frame: int, save: Callable[[pyvips.Image], None]) -> Frame:
    *readers, last = detect_format(scan).READERS
    for read in (*readers, last):
        try:
            image = normalize_to_srgb(partial(read, scan, frame))
            save(image)
            break
        except pyvips.Error:
            if read is last:
                raise
    return Frame(frame, image.width, image.height)


def _save_pyramid(target: Path, image: pyvips.Image) -> None:
    """libvips cuts all levels in one pass, into a Deep Zoom archive, which is then repacked."""

    def get_tile_order(name: str) -> tuple[int, int, int]:
        level, column, row = map(int, re.findall(r"\d+", name)[-3:])
        return -level, row, column

    with TemporaryDirectory() as directory:
        path = Path(directory, "tiles.zip")
        grid = {"tile_size": pyramid_layout.TILE_SIZE, "overlap": 0, "depth": "onetile"}
        quality, interval = pyramid_layout.JPEG_QUALITY, pyramid_layout.RESTART_INTERVAL
        jpeg = f".jpeg[Q={quality},restart_interval={interval},keep=none]"
        image.dzsave(path, container="zip", suffix=jpeg, keep="none", **grid)
        with ZipFile(path) as archive, target.open("wb") as file:
            names = sorted(
                (n for n in archive.namelist() if n.endswith("jpeg")), key=get_tile_order
            )
            if len(names) != pyramid_layout.compute_levels(image.width, image.height)[-1].end:
                raise ValueError("tiles are missing")
            file.write(
                pyramid_layout.build_offset_table(
                    [archive.getinfo(name).file_size for name in names]
                )
            )
            file.writelines(map(archive.read, names))


def _convert_error(error: Exception) -> DrolleryError:
    if isinstance(error, DrolleryError):
        return error
    if any(os.strerror(number) in str(error) for number in (errno.ENOSPC, errno.EDQUOT)):
        return StorageFullError("The disk for temporary files is full. Free some space on it.")
    text = (error.detail or error.message) if isinstance(error, pyvips.Error) else str(error)
    cause = text.strip().partition("\n")[0].rpartition(": ")[2] or type(error).__name__
    cause = re.sub(r"/\S+/\S+", "the file", cause)
    return InvalidError(f"The file is cut short, damaged or in an unsupported encoding ({cause}).")


def _serve_jobs() -> None:
    jobs: dict[str, Any] = {
        job.__name__: job for job in (read_frame_headers, write_pyramid, write_thumbnail)
    }
    # Allow only the loaders that libvips fuzz-tests against malicious files.
    pyvips.block_untrusted_set(True)
    pyvips.cache_set_max(0)  # Each image is read once, so the cache would only hold memory.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Keeps a decoder's own output out of the replies.
    for line in sys.stdin:
        job, timeout_seconds, arguments = json.loads(line)
        signal.alarm(timeout_seconds)  # It ends the process even if the library is gone.
        try:
            reply = [None, jobs[job](*arguments)]
        except Exception as error:
            reply = [_convert_error(error).http_status, str(_convert_error(error))]
        signal.alarm(0)
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    _serve_jobs()
