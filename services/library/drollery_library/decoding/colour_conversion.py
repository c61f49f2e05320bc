"""Converts a decoded image to upright 8-bit sRGB."""

from collections.abc import Callable

import pyvips

ABSOLUTE_SPACES = ("lab", "labq", "labs", "xyz")
"""Colour spaces whose values are absolute, so that no range has to be inferred."""
WHITE_LEVELS = (1, 2**8 - 1, 2**10 - 1, 2**12 - 1, 2**16 - 1, 2**32 - 1)


def get_orientation(image: pyvips.Image) -> int:
    return int(image.get("orientation")) if image.get_typeof("orientation") else 1


def normalize_to_srgb(read: Callable[[str], pyvips.Image]) -> pyvips.Image:
    image = read("sequential")
    is_high_depth = image.format != "uchar" and image.interpretation not in ABSOLUTE_SPACES
    if is_high_depth or image.hasalpha() or get_orientation(image) != 1:
        image = read("random").autorot()
    if image.hasalpha() and not image[-1].max():  # An all-zero alpha channel is a mistake.
        image = image[:-1]
    if is_high_depth:
        image = _convert_to_16_bits(image)
    if image.get_typeof("icc-profile-data"):
        image = image.icc_transform("srgb", embedded=True, intent="perceptual", depth=8)
    image = image.colourspace("srgb")
    if image.hasalpha():
        image = image.flatten(background=255)
    return image[:3].cast("uchar")


def _convert_to_16_bits(image: pyvips.Image) -> pyvips.Image:
    """Infer the white level from the maximum sample, and scale it to 65535.

    No header says that a scanner put 10 or 12 bits in 16, or that floats range to 1 or to
    255.
    """
    space = "cmyk" if image.interpretation == "cmyk" else "rgb16" if image.bands > 2 else "grey16"
    peaks = [(image[:-1] if image.hasalpha() else image).max()] * image.bands
    if image.hasalpha():
        peaks[-1] = image[-1].max()
    overshoot = 2 if image.format in ("float", "double") else 1
    whites = [next((w for w in WHITE_LEVELS if peak <= w * overshoot), peak) for peak in peaks]
    if space != "cmyk" or image.format != "ushort":  # Low ink does not imply a low depth.
        image = image * [65535 / white for white in whites]
    return image.cast("ushort").copy(interpretation=space)
