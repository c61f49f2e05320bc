"""Image sets with known copies, and with non-copies that share a frame or a blank background."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

import cv2
import numpy as np

from benchmarks.labelled import PICTURES, LabelledSet
from benchmarks.reprints import create_tile_panel
from drollery.evaluation.labels import read_labels
from drollery.sample import draw_book
from drollery_core.numerics.types import BoolArray, ImageArray
from training.dataset import DATASETS, read_image, resize_image

_FRAME_COUNT = 8
_BACKGROUND_SIZE = 384


@dataclass(frozen=True, eq=False)
class CopySet:
    """n images. `is_copy` and `is_scored` are (n, n), by query and hit. `is_tuning` is (n,)."""

    images: list[ImageArray]
    is_copy: BoolArray
    is_scored: BoolArray
    is_tuning: BoolArray


def load_reprints() -> CopySet:
    """The two editions of each woodcut."""
    return _load_copies("reprints")


def load_ballads() -> CopySet:
    """Impressions and recuts of ten designs."""
    return _load_copies("ballads")


def load_altered_reprints() -> CopySet:
    """One edition of each woodcut is cropped, mirrored, recoloured and tiled."""
    reprints, random = load_reprints(), np.random.default_rng(0)
    for pair in np.argwhere(np.triu(reprints.is_copy, 1)):
        index = random.permutation(pair)[1]
        reprints.images[index] = create_tile_panel(reprints.images[index], random)[0]
    return reprints


def load_details() -> CopySet:
    """Every third miniature, and a crop of 40 to 70% of each of its sides."""
    random, images, labels = np.random.default_rng(0), [], []
    for row in read_labels(PICTURES / "miniatures")[::3]:
        image = read_image(row.file)
        size = (random.uniform(0.4, 0.7, 2) * image.shape[:2]).astype(int)
        top, left = random.integers(image.shape[:2] - size)
        images += [image, image[top : top + size[0], left : left + size[1]]]
        labels += [row.label] * 2
    negatives, sources = _build_negatives(images, labels), np.arange(len(images)) // 2
    is_copy = (sources[:, None] == sources) & ~np.eye(len(images), dtype=bool)
    return CopySet(images, is_copy, negatives.is_scored | is_copy, negatives.is_tuning)


def load_miniatures() -> CopySet:
    rows = read_labels(PICTURES / "miniatures")
    return _build_negatives([read_image(row.file) for row in rows], [row.label for row in rows])


def load_crests() -> CopySet:
    """Every third crest. Many have the same ring around them."""
    rows = read_labels(PICTURES / "crests")[::3]
    return _build_negatives([read_image(row.file) for row in rows], [row.label for row in rows])


def load_sample_book() -> CopySet:
    """The miniatures of `drollery sample`, which share their frames and backgrounds."""
    images, motifs = [], []
    for page in draw_book():
        pixels = cv2.imdecode(np.frombuffer(page.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)
        for figure in page.figures:
            if figure.kind == "picture":
                x, y, width, height = figure.box
                images.append(np.asarray(pixels[y : y + height, x : x + width], np.uint8))
                motifs.append(figure.motif)
    return _build_negatives(images, motifs)


def load_shared_borders() -> CopySet:
    """Different pictures in the same real borders, which take 35 to 65% of the area."""
    random, images, labels = np.random.default_rng(0), [], []
    frames = cycle(list(_read_borders())[:_FRAME_COUNT])
    for (picture, label), frame in zip(_read_inserts(), frames, strict=False):
        images.append(_insert_picture(picture, frame, random.uniform(0.6, 0.8), (0.5, 0.5)))
        labels.append(label)
    return _build_negatives(images, labels)


def load_blank_backgrounds() -> CopySet:
    """Different pictures on blank paper, which takes 65 to 95% of the area."""
    random, images, labels = np.random.default_rng(0), [], []
    for picture, label in _read_inserts():
        noise = random.normal(0, random.uniform(0, 4), (_BACKGROUND_SIZE, _BACKGROUND_SIZE, 1))
        paper = (noise + np.array([232, 222, 200])).clip(0, 255).astype(np.uint8)
        images.append(_insert_picture(picture, paper, random.uniform(0.22, 0.6), random.random(2)))
        labels.append(label)
    return _build_negatives(images, labels)


SETS: dict[str, Callable[[], CopySet]] = {
    "`reprints`": load_reprints,
    "`reprints`, altered": load_altered_reprints,
    "`ballads`": load_ballads,
    "Details of `miniatures`": load_details,
    "`miniatures`": load_miniatures,
    "`crests`": load_crests,
    "The sample book": load_sample_book,
    "Shared borders": load_shared_borders,
    "Blank backgrounds": load_blank_backgrounds,
}


def _load_copies(name: str) -> CopySet:
    labelled = LabelledSet.read(PICTURES / name)
    images = [read_image(file) for file in labelled.files]
    return CopySet(images, labelled.same_label, labelled.different_group, labelled.tuning)


def _build_negatives(images: list[ImageArray], labels: Sequence[str]) -> CopySet:
    """Two images with the same label may be copies, so that pair is not scored."""
    classes = np.unique(labels, return_inverse=True)[1]
    same_class = classes[:, None] == classes
    return CopySet(images, same_class, ~same_class, classes % 2 == 0)


def _read_inserts() -> Iterator[tuple[ImageArray, str]]:
    """Every third miniature without its own frame, and its label."""
    for row in read_labels(PICTURES / "miniatures")[::3]:
        image = read_image(row.file)
        top, left = (length // 8 for length in image.shape[:2])
        yield image[top:-top, left:-left], row.label


def _read_borders() -> Iterator[ImageArray]:
    """The largest miniature of each bordered page, with a margin of 20% of its size."""
    directory = DATASETS / "pages" / "bordered"
    coco = json.loads((directory / "annotations.json").read_text())
    for image in coco["images"]:
        regions = [a for a in coco["annotations"] if a["image_id"] == image["id"]]
        pictures = [region for region in regions if region["category_id"] == 1]
        x, y, width, height = max(pictures, key=lambda region: region["area"])["bbox"]
        left, top = max(x - width // 5, 0), max(y - height // 5, 0)
        page = read_image(directory / image["file_name"])
        yield page[top : y + height * 6 // 5, left : x + width * 6 // 5]


def _insert_picture(
    picture: ImageArray,
    background: ImageArray,
    scale: float,
    position: Sequence[float] | np.ndarray,
) -> ImageArray:
    """`scale` is a fraction of each side, and `position` a fraction of the remaining margin."""
    height, width = background.shape[:2]
    insert = resize_image(picture, scale * width, scale * height)
    top = round(position[0] * (height - insert.shape[0]))
    left = round(position[1] * (width - insert.shape[1]))
    image = background.copy()
    image[top : top + insert.shape[0], left : left + insert.shape[1]] = insert
    return image
