"""The size limits of the IIIF Image service, and the sizes that it returns within them."""

import math

MAX_AREA = 40_000_000
MAX_SIDE = 16_000


def compute_confined_size(width: int, height: int, scale: float = 1) -> tuple[int, int]:
    """Return the size at `scale`, reduced to the limits. The default is the IIIF size `max`."""
    scaled_width, scaled_height = compute_scaled_size(
        width, height, min(scale, MAX_SIDE / max(width, height, 1))
    )
    excess = math.sqrt(scaled_width * scaled_height / MAX_AREA)
    return (
        (int(scaled_width / excess), int(scaled_height / excess))
        if excess > 1
        else (scaled_width, scaled_height)
    )


def compute_scaled_size(width: int, height: int, scale: float) -> tuple[int, int]:
    """Return the size at `scale`. Halves are rounded up, as in the pyramid."""
    return max(1, int(width * scale + 0.5)), max(1, int(height * scale + 0.5))
