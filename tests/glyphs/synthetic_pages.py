"""Pages of made-up characters, and of words in a typeface that no network was trained on."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from drollery_glyphs.algorithms.segmentation import Box

PAPER, INK, RED = (232, 215, 180), (45, 40, 35), (225, 90, 80)
# The strokes of 木, 日, 王, 女, 言, 月, 水 and 中, in a square of 10.
RADICALS = (
    "0,3 10,3|5,0 5,10|5,3 0,9|5,3 10,9",
    "1,0 1,10|1,0 9,0 9,10|1,5 9,5|1,9 9,9",
    "1,1 9,0|1,5 9,4|0,10 10,9|5,1 5,9",
    "0,4 10,3|4,0 2,6 9,10|7,3 6,7 1,10",
    "4,0 6,1|0,2 10,2|2,4 8,4|2,6 8,6 8,10 2,10 2,6",
    "2,0 2,7 0,10|2,0 9,0 9,10 7,9|2,3 9,3|2,6 9,6",
    "5,0 5,10 3,9|0,3 3,3 0,8|9,2 6,4 10,9",
    "0,3 1,7 9,7 10,3 0,3|5,0 5,10",
)
WORDS = [
    "the",
    "hare",
    "sounds",
    "a",
    "horn",
    "and",
    "hunts",
    "men",
    "through",
    "every",
    "margin",
    "of",
    "this",
    "old",
    "book",
]


@dataclass
class SyntheticPage:
    """`boxes` and `texts` are in reading order."""

    pixels: np.ndarray
    boxes: list[Box] = field(default_factory=list)
    texts: list = field(default_factory=list)

    def draw_character(self, number, x, y, size, rng):
        """Two radicals, side by side or one on the other, around a centre, in an unsteady hand."""
        strokes = []
        for half, radical in enumerate(divmod(number, len(RADICALS))):
            for stroke in RADICALS[radical].split("|"):
                points = np.array([point.split(",") for point in stroke.split()], float) / 10
                points[:, number % 2] = points[:, number % 2] * 0.44 + 0.56 * half
                points = (points - 0.5 + rng.normal(0, 0.012, points.shape)) * size + (x, y)
                strokes.append(points.round().astype(np.int32))
        cv2.polylines(self.pixels, strokes, False, INK, max(2, size // 15), cv2.LINE_AA)
        left, top, width, height = cv2.boundingRect(np.vstack(strokes))
        self.boxes.append(Box(left - 2, top - 2, width + 4, height + 4))
        self.texts.append(number)

    def draw_line(self, words, x, y):
        for word in words:
            (end, _), _ = cv2.putText(self.pixels, word, (x, y), INK, cv2.FontFace("sans"), 30, 450)
            self.boxes.append(Box(x - 1, y - 25, end - x + 2, 31))
            self.texts.append(word)
            x = end + 14

    def rescan(self, scale, degrees):
        height, width = self.pixels.shape[:2]
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1) * scale
        size = round(width * scale), round(height * scale)
        boxes = []
        for box in self.boxes:
            half = np.array(box[2:]) / 2
            corner = matrix @ [*(box[:2] + half), 1] - half * scale
            boxes.append(Box(*map(round, [*corner, *(2 * half * scale)])))
        return SyntheticPage(
            cv2.warpAffine(self.pixels, matrix, size, borderValue=PAPER), boxes, self.texts
        )


def create_vertical_page(seed=0):
    """Five ruled columns in a frame, the third with a note, under a seal and beside a stain."""
    rng, scan = np.random.default_rng(seed), SyntheticPage(np.full((640, 500, 3), PAPER, np.uint8))
    cv2.circle(scan.pixels, (120, 480), 90, (190, 165, 120), -1)
    for inset in range(0, 60, 14):
        cv2.rectangle(scan.pixels, (250 + inset, 380 + inset), (400 - inset, 530 - inset), RED, 5)
    cv2.rectangle(scan.pixels, (50, 40), (450, 600), INK, 5)
    for x in range(410, 50, -80):
        cv2.line(scan.pixels, (x - 40, 40), (x - 40, 600), INK, 2)
        indices = [(x, y, 48) for y in range(80, 590, 60)]
        if x == 250:
            indices[3:6] = [(x + side, y, 29) for side in (19, -19) for y in (260, 320, 380)]
        for index in indices:
            scan.draw_character(int(rng.integers(20)) * 3, *index, rng)
    return scan


def create_two_column_page(seed=0):
    rng, scan = np.random.default_rng(seed), SyntheticPage(np.full((640, 800, 3), PAPER, np.uint8))
    scan.draw_line(["through", "every", "margin"], 230, 60)
    for x in (50, 430):
        for y in range(120, 600, 44):
            scan.draw_line(rng.choice(WORDS, 3).tolist(), x, y)
    return scan
