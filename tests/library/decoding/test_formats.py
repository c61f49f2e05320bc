"""Every way of saving a page gives the same upright sRGB page, or an error that names the cause."""

import io

import imagecodecs
import numpy as np
import pypdfium2
import pytest
import pyvips
import tifffile
from PIL import Image

from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.imaging.pyramid_reader import read_pixels
from drollery_core.storage.blob_store import BlobStore
from drollery_core.stubs.records_pb2 import Page
from drollery_core.text.filenames import build_natural_sort_key
from drollery_library.decoding import worker
from tests.images import create_pdf, create_random_image

CLEAN = create_random_image(1, 600, 400)
RGB = CLEAN.numpy()
GREY = CLEAN.colourspace("b-w").numpy()
WIDE = CLEAN.icc_transform("p3", input_profile="srgb")
INKS = CLEAN.icc_transform("cmyk", input_profile="srgb")
JPEG = CLEAN.write_to_buffer(".jpg[Q=95]")


@pytest.fixture(autouse=True)
def _isolated_temp_directory(monkeypatch, tmp_path_factory):
    """As each decoder has."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("decoder")))


def encode_rotated(suffix):
    image = CLEAN.rot270().copy()
    image.set_type(pyvips.GValue.gint_type, "orientation", 6)
    return image.write_to_buffer(suffix)


def convert_to_16_bits(image):
    return (image * 257).cast("ushort").copy(interpretation="rgb16")


def encode_tiff(*images, **options):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        for samples in images:
            writer.write(samples, **{"photometric": "rgb", "metadata": None, **options})
    return file.getvalue()


def encode_jp2(samples, **options):
    return imagecodecs.jpeg2k_encode(samples, **{"codecformat": "jp2", **options})


def encode_jp2_with_profile(image):
    plain, profile = encode_jp2(image.numpy()), image.get("icc-profile-data")
    header, colour = plain.index(b"jp2h") - 4, plain.index(b"colr") - 4
    box = (11 + len(profile)).to_bytes(4) + b"colr\2\0\0" + profile
    length = int.from_bytes(plain[header : header + 4]) + len(box) - 15
    before = plain[:header] + length.to_bytes(4) + plain[header + 4 : colour]
    return before + box + plain[colour + 15 :]


def transform_pdf(image, edit):
    document, file = pypdfium2.PdfDocument(create_pdf(image)), io.BytesIO()
    edit(document).save(file)
    return file.getvalue()


def rotate_page(document):
    document[0].set_rotation(90)
    return document


def embed_as_form(source):
    """As a form on a page of half the size."""
    document = pypdfium2.PdfDocument.new()
    page = document.new_page(*(side / 2 for side in source[0].get_size()))
    form = source.page_as_xobject(0, document).as_pageobject()
    form.transform(pypdfium2.PdfMatrix().scale(0.5, 0.5))
    page.insert_obj(form)
    page.gen_content()
    return document


def encode_palette_tiff():
    image = Image.fromarray(RGB).quantize(256)
    colours = np.array(image.getpalette(), np.uint16).reshape(-1, 3).T * 257
    return encode_tiff(np.array(image), photometric="palette", colormap=colours, compression="zstd")


CODECS = (None, "lzw", "zlib", "packbits", "jpeg", "zstd", "lzma", "webp", "jpeg2000", "jpegxl")
COLOUR = {
    "JPEG": lambda: JPEG,
    "JPEG, progressive": lambda: CLEAN.write_to_buffer(".jpg[Q=95,interlace]"),
    "JPEG, turned": lambda: encode_rotated(".jpg[Q=95]"),
    "JPEG, no end marker": lambda: JPEG[:-2],
    "JPEG, trailing bytes": lambda: JPEG + b"scanned by",
    "JPEG, CMYK": lambda: INKS.write_to_buffer(".jpg[Q=95]"),
    "JPEG, CMYK, no profile": lambda: INKS.write_to_buffer(".jpg[Q=95,keep=none]"),
    "PNG, wide gamut": lambda: WIDE.write_to_buffer(".png"),
    "PNG, deep": lambda: convert_to_16_bits(CLEAN).write_to_buffer(".png"),
    "PNG, deep and wide": lambda: convert_to_16_bits(WIDE).write_to_buffer(".png"),
    "PNG, palette": lambda: CLEAN.write_to_buffer(".png[palette]"),
    "PNG, alpha": lambda: CLEAN.bandjoin(255).write_to_buffer(".png"),
    "PNG, alpha of nought": lambda: CLEAN.bandjoin(0).write_to_buffer(".png"),
    "PNG, turned": lambda: encode_rotated(".png"),
    "WebP": lambda: CLEAN.write_to_buffer(".webp[lossless]"),
    "WebP, turned": lambda: encode_rotated(".webp[Q=95]"),
    **{f"TIFF, {c}": lambda c=c: encode_tiff(RGB, compression=c) for c in CODECS},
    **{
        f"TIFF, tiled {c}": lambda c=c: encode_tiff(RGB, compression=c, tile=(256, 256))
        for c in CODECS
    },
    "TIFF, big": lambda: CLEAN.write_to_buffer(".tif[bigtiff]"),
    "TIFF, turned": lambda: encode_rotated(".tif"),
    "TIFF, turned zstd": lambda: encode_tiff(
        np.rot90(RGB), compression="zstd", extratags=[(274, "H", 1, 6, True)]
    ),
    "TIFF, private tag": lambda: encode_tiff(RGB, extratags=[(65001, "s", 0, "camera", True)]),
    "TIFF, pyramid": lambda: CLEAN.write_to_buffer(".tif[tile,pyramid,compression=lzw]"),
    "TIFF, unmarked pyramid": lambda: encode_tiff(RGB, RGB[::2, ::2], RGB[::4, ::4]),
    "TIFF, planes": lambda: encode_tiff(RGB.transpose(2, 0, 1), planarconfig="separate"),
    "TIFF, zstd planes": lambda: encode_tiff(
        RGB.transpose(2, 0, 1), planarconfig="separate", compression="zstd"
    ),
    "TIFF, zstd palette": encode_palette_tiff,
    "TIFF, zstd wide gamut": lambda: encode_tiff(
        WIDE.numpy(), compression="zstd", iccprofile=WIDE.get("icc-profile-data")
    ),
    "TIFF, deep alpha": lambda: convert_to_16_bits(CLEAN.bandjoin(255)).write_to_buffer(".tif"),
    "TIFF, deep zstd": lambda: encode_tiff(RGB.astype(np.uint16) * 257, compression="zstd"),
    "TIFF, 12 bits": lambda: encode_tiff(RGB.astype(np.uint16) * 16, bitspersample=12),
    "TIFF, 12 bits in 16": lambda: encode_tiff(RGB.astype(np.uint16) * 16),
    "TIFF, float": lambda: encode_tiff(RGB.astype(np.float32) / 255),
    "TIFF, infrared": lambda: encode_tiff(
        np.dstack([RGB, GREY // 9]), extrasamples=["unspecified"]
    ),
    "TIFF, Lab": lambda: CLEAN.colourspace("labq").write_to_buffer(".tif"),
    "TIFF, CMYK": lambda: INKS.write_to_buffer(".tif"),
    "TIFF, deep CMYK": lambda: encode_tiff(
        INKS.numpy().astype(np.uint16) * 257, photometric="separated"
    ),
    "JP2": lambda: encode_jp2(RGB),
    "JP2, codestream": lambda: encode_jp2(RGB, codecformat="j2k"),
    "JP2, deep": lambda: encode_jp2(RGB.astype(np.uint16) * 257),
    "JP2, alpha": lambda: encode_jp2(CLEAN.bandjoin(255).numpy()),
    "JP2, wide gamut": lambda: encode_jp2_with_profile(WIDE),
    "PDF": lambda: create_pdf(CLEAN),
    "PDF, turned": lambda: transform_pdf(CLEAN.rot270(), rotate_page),
    "PDF, imposed": lambda: transform_pdf(CLEAN, embed_as_form),
}
GREYS = {
    "JPEG": lambda: CLEAN.colourspace("b-w").write_to_buffer(".jpg[Q=95]"),
    "PNG, deep": lambda: imagecodecs.png_encode(GREY.astype(np.uint16) * 257),
    "PNG, as ink": lambda: imagecodecs.png_encode(np.dstack([GREY * 0, 255 - GREY])),
    "TIFF, inverted": lambda: encode_tiff(255 - GREY, photometric="miniswhite"),
    "TIFF, inverted zstd": lambda: encode_tiff(
        255 - GREY, photometric="miniswhite", compression="zstd"
    ),
    "TIFF, float": lambda: encode_tiff(GREY.astype(np.float32) / 255, photometric="minisblack"),
    "JP2, 12 bits": lambda: encode_jp2(GREY.astype(np.uint16) * 16, bitspersample=12),
}


@pytest.fixture
def read_frames(tmp_path):
    def read_frames(content):
        (tmp_path / "scan").write_bytes(content)
        return worker.read_frame_headers(str(tmp_path / "scan"))

    return read_frames


@pytest.fixture
def decode_page(tmp_path, read_frames):
    def decode_page(content):
        (frame,) = read_frames(content)
        decoded = worker.write_pyramid(
            str(tmp_path / "scan"), frame.number, str(tmp_path / "pyramid")
        )
        assert decoded == frame
        page = Page(pyramid="pyramid", width=frame.width, height=frame.height)
        return read_pixels(BlobStore(tmp_path.as_uri()), page, 10_000).astype(float)

    return decode_page


@pytest.mark.parametrize("variant", COLOUR)
def test_a_page_in_colour(decode_page, variant):
    tolerance = (
        22 if "CMYK" in variant else 6 if "palette" in variant else 2.5
    )  # Inks miss some colours.

    assert np.abs(decode_page(COLOUR[variant]()) - RGB).mean() < tolerance


@pytest.mark.parametrize("variant", GREYS)
def test_a_page_in_grey(decode_page, variant):
    assert np.abs(decode_page(GREYS[variant]()) - GREY[..., None]).mean() < 2


@pytest.mark.parametrize(
    "variant",
    ["JPEG", "JPEG, progressive", "PNG, deep", "TIFF, lzw", "TIFF, tiled zstd", "JP2", "PDF"],
)
def test_a_file_cut_short_gives_no_page(decode_page, variant):
    whole = COLOUR[variant]()

    with pytest.raises(
        Exception, match=r"(?i)premature|read|broken|load|corrupt|incorrect|no image"
    ):
        decode_page(whole[: len(whole) // 2])


def test_a_pdf_whose_scan_is_damaged_gives_no_white_page(decode_page):
    with pytest.raises(pypdfium2.PdfiumError):
        decode_page(create_pdf(CLEAN).replace(b"\xff\xd8\xff", b"\0\0\0"))


def test_a_thumbnail_is_no_page_but_a_smaller_leaf_is(read_frames):
    assert read_frames(encode_tiff(RGB, RGB[::8, ::8], RGB[:, :200])) == [
        (0, 600, 400),
        (2, 200, 400),
    ]


def test_a_pdf_page_that_is_no_scan_is_drawn_at_300_dots_an_inch(read_frames):
    def add_blank(document):
        document.new_page(144, 72)
        return document

    assert read_frames(transform_pdf(CLEAN, add_blank)) == [(0, 600, 400), (1, 600, 300)]


@pytest.mark.parametrize(
    ("content", "name"), [(b"\0\0\0\x18ftypheic", "HEIC"), (b"<!DOCTYPE html>", "web page")]
)
def test_other_formats_are_refused_by_name(read_frames, content, name):
    with pytest.raises(InvalidError, match=name):
        read_frames(content)


def test_too_many_pixels_are_refused_from_the_header(read_frames):
    huge = bytearray(encode_jp2(RGB, codecformat="j2k"))
    huge[8:16] = (60_000).to_bytes(4) * 2

    with pytest.raises(TooLargeError, match="megapixels"):
        read_frames(huge)


def test_names_sort_in_natural_order():
    names = ["f1", "f1r", "F1v", "f1bis", "f02r", "f\N{FULLWIDTH DIGIT THREE}r", "f10r"]

    assert sorted(set(names), key=build_natural_sort_key) == names
