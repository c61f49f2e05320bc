"""`python -m training.glyphs FONTS WRITING` writes the shipped networks of one writing."""

import argparse
from pathlib import Path
from typing import get_args

import numpy as np
import torch

from drollery_glyphs.algorithms.descriptors import learned
from drollery_glyphs.algorithms.descriptors.normalization import FRAME_SHAPES
from drollery_glyphs.algorithms.segmentation import Writing
from drollery_glyphs.algorithms.segmentation.detector import NETWORKS as DETECTOR_NETWORKS
from training.dataset import DATASETS
from training.glyphs import detector, embedder
from training.glyphs.columns import ColumnGenerator
from training.glyphs.lines import LineGenerator
from training.glyphs.networks import export_onnx
from training.glyphs.sheets import load_real_books, simulate_wear

SHEETS = 1800
FINDER_STEPS = {"vertical-rl": 5000, "horizontal-lr": 9000}
DESCRIBER_STEPS = 3000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a directory that holds the fonts, at any depth")
    parser.add_argument("writing", choices=get_args(Writing))
    parser.add_argument("--books", type=Path, default=DATASETS / "glyphs")
    arguments = parser.parse_args()
    writing, rng = arguments.writing, np.random.default_rng(0)
    torch.manual_seed(0)

    books = load_real_books(arguments.books, writing)
    real_texts = [text for book in books for sheet in book for text in sheet.texts if text]
    generator = (ColumnGenerator if writing == "vertical-rl" else LineGenerator)(
        arguments.fonts, real_texts, rng
    )
    drawn = [simulate_wear(generator.draw_sheet(), rng) for _ in range(SHEETS)]

    network = detector.train_detector(books, drawn, writing, FINDER_STEPS[writing], rng)
    export_onnx(
        network, (detector.PATCH, detector.PATCH), [2, 3], DETECTOR_NETWORKS.get_path(writing)
    )
    network = embedder.train_embedder(books, drawn, writing, DESCRIBER_STEPS, rng)
    export_onnx(network, FRAME_SHAPES[writing], [0], learned.NETWORKS.get_path(writing))


if __name__ == "__main__":
    main()
