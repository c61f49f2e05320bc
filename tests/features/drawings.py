"""Images drawn with integer arithmetic alone, so that they are the same on every machine."""

import numpy as np


def create_drawing(height, width, seed=0):
    """Coloured discs with dark outlines, over lines of dashes, on grainy paper."""
    random = np.random.RandomState(seed)
    y, x = np.mgrid[:height, :width]
    image = np.full((height, width, 3), (226, 212, 180))
    image[(y % 16 < 6) & ((x + 5 * (y // 16)) % 11 < 4)] = (70, 50, 40)
    for _ in range(5):
        radius = random.randint(1, 2 + min(height, width) // 3)
        squared = (y - random.randint(height)) ** 2 + (x - random.randint(width)) ** 2
        image[squared < (radius + 2) ** 2] = (30, 25, 20)
        image[squared < radius**2] = random.randint(20, 236, 3)
    return (image + random.randint(-8, 9, (height, width, 1))).astype(np.uint8)
