"""PDF. A page is rendered at the resolution of its embedded scan, or else at 300 dpi."""

import math
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2
import pyvips
from pypdfium2 import raw

from drollery_core.errors import InvalidError
from drollery_library.decoding.frames import Frame, check_page_count

DEFAULT_SCALE, MAX_DEFAULT_SIDE = 300 / 72, 10_000
"""Pixels per point, and the maximum side in pixels, of a page without a scan."""
MIN_SCAN_COVERAGE = 0.4
"""An image that covers this much of a page is its scan."""


def read_frame_headers(path: Path) -> Iterator[Frame]:
    with closing(_open_document(path)) as document:
        check_page_count(len(document))
        for number in range(len(document)):
            with closing(document[number]) as page:
                yield Frame(number, *_compute_pixel_size(page))


def _read_frame(path: Path, frame: int, _access: str) -> pyvips.Image:
    with closing(_open_document(path)) as document:
        page = document[frame]
        width, height = _compute_pixel_size(page)
        bitmap = pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, True)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
        flags = raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags)
        pixels = bitmap.to_numpy()
        if pixels.min() == 255:  # PDFium draws nothing, silently, for an image that it cannot read.
            for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
                image.get_bitmap()
        return pyvips.Image.new_from_array(pixels, interpretation="srgb")


def _open_document(path: Path) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InvalidError("The PDF needs a password. Save it without one.") from error
        raise


def _compute_pixel_size(page: pypdfium2.PdfPage) -> tuple[int, int]:
    width, height = page.get_size()
    default = min(DEFAULT_SCALE, MAX_DEFAULT_SIDE / max(width, height))
    scale_x, scale_y = max(
        _iterate_scan_scales(page, MIN_SCAN_COVERAGE * width * height), default=(default, default)
    )
    if not math.isclose(scale_x, scale_y, rel_tol=0.01):  # As in a fax, whose dots are not square.
        scale_x = scale_y = max(scale_x, scale_y)
    return max(1, round(width * scale_x)), max(1, round(height * scale_y))


def _iterate_scan_scales(page: pypdfium2.PdfPage, min_area: float) -> Iterator[tuple[float, float]]:
    """Yield the pixels per point, in x and y, of each image of at least `min_area`."""
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        matrix, container = image.get_matrix(), image.container
        while container:
            matrix, container = matrix.multiply(container.get_matrix()), container.container
        a, b, c, d, _, _ = matrix.get()
        if abs(a * d - b * c) >= min_area:
            columns, rows = image.get_px_size()
            scales = columns / math.hypot(a, b), rows / math.hypot(c, d)
            is_transposed = (abs(b) > abs(a)) != (page.get_rotation() in (90, 270))
            yield (scales[1], scales[0]) if is_transposed else scales


READERS = (_read_frame,)
