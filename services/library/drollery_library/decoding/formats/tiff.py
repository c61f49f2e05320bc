"""TIFF. Each image is a page, except thumbnails, masks and pyramid levels."""

import logging
from collections.abc import Iterator
from pathlib import Path
from tempfile import gettempdir
from typing import Any

import pyvips
from tifffile import EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffPage, imwrite

from drollery_core.storage.disk_space import require_temporary_space
from drollery_library.decoding.frames import Frame, create_upright_frame


def read_frame_headers(path: Path) -> Iterator[Frame]:
    with TiffFile(path) as file:
        previous = None
        for number, entry in enumerate(file.pages):
            page = entry.aspage()
            is_auxiliary = (
                page.is_reduced or page.is_mask or (previous and _is_pyramid_level(page, previous))
            )
            if not is_auxiliary or len(file.pages) == 1:
                yield create_upright_frame(
                    number, page.imagewidth, page.imagelength, _get_orientation(page)
                )
            previous = page


def _is_pyramid_level(page: TiffPage, previous: TiffPage) -> bool:
    """Detect an unmarked level: same aspect ratio, at most half the size, no page flag."""
    scale = page.imagewidth / previous.imagewidth
    return (
        not page.is_multipage
        and page.imagewidth <= previous.imagewidth // 2 + 1
        and abs(previous.imagelength * scale - page.imagelength) <= 2
    )


def _get_orientation(page: TiffPage) -> int:
    return int(page.tags.valueof("Orientation", 1))


def _read_frame(path: Path, frame: int, access: str) -> pyvips.Image:
    # A codec that libvips lacks is only a warning to it, and gives a black image.
    image = pyvips.Image.tiffload(path, page=frame, access=access, fail_on="warning")
    with TiffFile(path) as file:
        extra = file.pages[frame].aspage().extrasamples
    # Such as a scanner's infrared channel, which libvips would take for transparency.
    return image[: -len(extra)] if extra and extra[0] == EXTRASAMPLE.UNSPECIFIED else image


def _read_with_tifffile(path: Path, frame: int, access: str) -> pyvips.Image:
    """Decompress to a copy for libvips. tifffile supports more codecs and invalid tags."""
    copy_path = Path(gettempdir(), "plain.tif")  # Each decoder has its own TMPDIR.
    with TiffFile(path) as file:
        page = file.pages[frame].aspage()
        if not all(page.databytecounts) and not page.is_tiled:
            raise ValueError("strips are missing")
        require_temporary_space(2 * page.nbytes)  # The memory map, and `copy_path`.
        samples: Any = page.asarray(out="memmap", maxworkers=1)
        if page.bitspersample % 8 and samples.dtype.kind == "u" and page.colormap is None:
            samples *= (256**samples.itemsize - 1) // (2**page.bitspersample - 1)
        if page.photometric == PHOTOMETRIC.CIELAB and page.bitspersample == 8:
            samples = samples.astype("uint16") << 8  # libvips reads Lab only in 16 bits.
        imwrite(
            copy_path,
            samples,
            photometric="rgb" if page.photometric == PHOTOMETRIC.YCBCR else page.photometric,
            planarconfig=page.planarconfig if page.samplesperpixel > 1 else None,
            extrasamples=page.extrasamples or None,
            colormap=page.colormap,
            iccprofile=page.iccprofile,
            extratags=[("Orientation", "H", 1, _get_orientation(page), True)],
            rowsperstrip=64,
        )
    return _read_frame(copy_path, 0, access)


def _reject_padding(record: logging.LogRecord) -> bool:
    """Raise if tifffile pads missing pixels with black, which it only logs."""
    if record.getMessage().endswith("padded"):
        raise ValueError("its pixels end prematurely")
    return True


logging.getLogger("tifffile").addFilter(_reject_padding)

READERS = (_read_frame, _read_with_tifffile)
