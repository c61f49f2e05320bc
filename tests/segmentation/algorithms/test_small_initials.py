import cv2
import numpy as np

from drollery_segmentation.algorithms.classic.engine import ClassicEngine
from drollery_segmentation.algorithms.metrics import count_errors
from drollery_segmentation.algorithms.types import PageInput, Region, TrainingExample

BLUE, RED = (40, 60, 170), (190, 40, 30)


def create_example(seed):
    """Lines of text. Some begin with a small blue initial, and some hold a red mark."""
    random, initials = np.random.default_rng(seed), []
    pixels = np.full((1200, 900, 3), (225, 215, 190), np.uint8)
    for y in range(100, 1100, 40):
        cv2.putText(pixels, "in principio erat verbum et verbum", (130, y + 20), 0, 1, (40,) * 3, 2)
        if (draw := random.random()) < 0.3:
            initials.append(Region.from_box("initial", (100, y, 22, 24)))
            pixels[y : y + 24, 100:122] = BLUE
        elif draw < 0.5:
            pixels[y : y + 24, 760:782] = RED
    return TrainingExample(PageInput(pixels), tuple(initials), (), is_complete=True)


def test_small_initials_that_a_curator_drew_are_found_on_another_page():
    engine, unseen = ClassicEngine(), create_example(2)

    adaptation = engine.train([create_example(0), create_example(1)])

    assert count_errors(engine.segment(unseen.page), unseen) >= len(unseen.regions) > 3
    assert count_errors(engine.segment(unseen.page, adaptation), unseen) == 0
